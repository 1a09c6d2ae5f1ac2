"""A process's index of fact-checks, kept in step with Postgres."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Row

from claimdesk.inference.runtime import Runtime
from claimdesk.match.embedding import DeskEmbedder, Embedded, Embedder, each_unpacked, packed, shared_space, unpacked
from claimdesk.match.factchecks import FactCheckIndex, wording
from claimdesk.records.languages import ENGLISH_ALONE
from claimdesk_db.database import Database
from claimdesk_db.ingest import factchecks
from claimdesk_db.ingest.matches import Found, vectors_in

FACTCHECKS_PER_READ = 20_000


class StoredFactChecks:
    """`own` has the claim that each of the desk's own fact-checks reviews."""

    def __init__(self, runtime: Runtime, database: Database, languages: Collection[str] = ENGLISH_ALONE) -> None:
        self.index = FactCheckIndex(runtime, languages)
        self.own: dict[int, int] = {}
        self.version = 0
        self._last_id = 0
        self._embedder = Embedder("quick", runtime)
        self._database = database

    def catch_up(self) -> None:
        while True:
            with self._database.transaction() as connection:
                rows = factchecks.since(connection, self.version, self._last_id, FACTCHECKS_PER_READ)
            if not rows:
                return
            records = {row.id: factchecks.as_record(row) for row in rows}
            bare = [row.id for row in rows if row.vector is None]
            vectors = self._embedder.embed([wording(records[id]) for id in bare])
            fresh = dict(zip(bare, map(packed, vectors), strict=True))
            with self._database.transaction() as connection:
                factchecks.set_vectors(connection, fresh)
            self.index.add(list(records), list(records.values()), unpacked(r.vector or fresh[r.id] for r in rows))
            self.own |= {row.id: row.claim_id for row in rows if row.claim_id}
            self.version, self._last_id = rows[-1].version, rows[-1].id


class Matcher:
    def __init__(self, runtime: Runtime, database: Database, languages: Collection[str] = ENGLISH_ALONE) -> None:
        self._factchecks = StoredFactChecks(runtime, database, languages)
        self._embedder = DeskEmbedder(runtime, languages)
        self._space = shared_space(languages)

    @property
    def version(self) -> int:
        return self._factchecks.version

    def catch_up(self, factchecks_version: int) -> None:
        if factchecks_version > self.version:
            self._factchecks.catch_up()

    def find(self, claims: Sequence[Row[Any]]) -> dict[int, Found]:
        """A claim's stored vectors are used if it has all that this desk needs."""
        vectors = {claim.id: vectors_in(claim) for claim in claims}
        new = [claim for claim in claims if self._space not in vectors[claim.id]]
        embedded = self._embedder.embed([claim.text for claim in new], [claim.language for claim in new])
        for claim, one in zip(new, embedded, strict=True):
            vectors[claim.id] = {space: packed(vector) for space, vector in one.vectors.items()}
        texts = [Embedded(claim.text, claim.language, each_unpacked(vectors[claim.id])) for claim in claims]
        own, found = self._factchecks.own, {}
        for claim, near in zip(claims, self._factchecks.index.match(texts), strict=True):
            shown = {m.id: (m.score, m.relation) for m in near if m.relation and own.get(m.id) != claim.id}
            found[claim.id] = Found(vectors[claim.id], shown)
        return found
