"""A process's indexes of fact-checks and recent claims, kept in step with Postgres."""

import threading
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row

from claimdesk.inference.runtime import Runtime
from claimdesk.match.embedding import Embedder, packed, unpacked
from claimdesk.match.factchecks import FactCheckIndex, wording
from claimdesk.match.repeats import RECENT_CLAIMS, RecentClaims
from claimdesk_db.database import Database
from claimdesk_db.ingest import factchecks, matches
from claimdesk_db.ingest.matches import Found

FACTCHECKS_PER_READ = 20_000


class StoredFactChecks:
    """`own` has the claim that each of the desk's own fact-checks reviews."""

    def __init__(self, runtime: Runtime, database: Database) -> None:
        self.embedder, self.index = Embedder("quick", runtime), FactCheckIndex(runtime)
        self.own: dict[int, int] = {}
        self.version = 0
        self._last_id = 0
        self._database = database

    def catch_up(self) -> None:
        while True:
            with self._database.transaction() as connection:
                rows = factchecks.since(connection, self.version, self._last_id, FACTCHECKS_PER_READ)
            if not rows:
                return
            records = {row.id: factchecks.as_record(row) for row in rows}
            bare = [row.id for row in rows if row.vector is None]
            vectors = self.embedder.embed([wording(records[id]) for id in bare])
            fresh = dict(zip(bare, map(packed, vectors), strict=True))
            with self._database.transaction() as connection:
                factchecks.set_vectors(connection, fresh)
            self.index.add(list(records), list(records.values()), unpacked(r.vector or fresh[r.id] for r in rows))
            self.own |= {row.id: row.claim_id for row in rows if row.claim_id}
            self.version, self._last_id = rows[-1].version, rows[-1].id


class Matcher:
    def __init__(self, runtime: Runtime, database: Database) -> None:
        self._factchecks, self._recent = StoredFactChecks(runtime, database), RecentClaims()
        self._database = database
        self._mark = 0
        self._using_recent = threading.Lock()  # an urgent batch may run beside another

    @property
    def version(self) -> int:
        return self._factchecks.version

    def catch_up(self, factchecks_version: int) -> None:
        if factchecks_version > self.version:
            self._factchecks.catch_up()
        with self._database.transaction() as connection:
            rows, self._mark = matches.vectors_since(connection, self._mark, RECENT_CLAIMS)
        self._recent.add([row.claim_id for row in rows], unpacked(row.vector for row in rows))

    def find(self, claims: Sequence[Row[Any]]) -> dict[int, Found]:
        """Repeats are looked for once, when a claim first comes."""
        new = {claim.id: claim.text for claim in claims if claim.vector is None}
        fresh = dict(zip(new, map(packed, self._factchecks.embedder.embed(list(new.values()))), strict=True))
        vectors = {claim.id: claim.vector or fresh[claim.id] for claim in claims}
        with self._using_recent:
            self._recent.add(list(new), unpacked(fresh.values()))
            alike = dict(zip(new, self._recent.alike(list(new), unpacked(fresh.values())), strict=True))
        nearest = self._factchecks.index.match([claim.text for claim in claims], unpacked(vectors.values()))
        own = self._factchecks.own
        found = {}
        for (id, vector), near in zip(vectors.items(), nearest, strict=True):
            shown = {m.id: (m.score, m.relation) for m in near if m.relation and own.get(m.id) != id}
            found[id] = Found(vector, alike.get(id, {}), shown)
        return found
