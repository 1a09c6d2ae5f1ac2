"""Claims' vectors, and the earlier fact-checks that were found with them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, delete, select

from claimdesk.records.matches import Relation, Space
from claimdesk_db.bulk import bytea, insert_all, one_of
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.matches import VECTORS, embedding, factcheck, match


@dataclass(frozen=True, slots=True)
class Found:
    """`factchecks` has a score and a relation by the fact-check's id."""

    vectors: dict[Space, bytes]
    factchecks: dict[int, tuple[float, Relation]]


def unmatched(connection: Connection, ids: Iterable[int], factchecks_version: int, space: Space) -> list[Row[Any]]:
    """The id, text, language and vectors of those claims that have not met these fact-checks in this space."""
    is_behind = (embedding.c.factchecks_version < factchecks_version) | VECTORS[space].is_(None)
    query = select(*claim.c["id", "text", "language"], *VECTORS.values()).outerjoin(embedding)
    return list(connection.execute(query.where(one_of(claim.c.id, ids), is_behind)))


def vectors_of(connection: Connection, ids: Collection[int]) -> dict[int, dict[Space, bytes]]:
    query = select(embedding.c.claim_id, *VECTORS.values()).where(one_of(embedding.c.claim_id, ids))
    return {row.claim_id: vectors_in(row) for row in connection.execute(query).all()} if ids else {}


def vectors_in(row: Row[Any]) -> dict[Space, bytes]:
    return {space: stored for space, column in VECTORS.items() if (stored := getattr(row, column.name))}


def store(connection: Connection, found: Mapping[int, Found], factchecks_version: int) -> None:
    if not found:
        return
    rows = [
        {"claim_id": id, "factchecks_version": factchecks_version, **_as_columns(one.vectors)}
        for id, one in found.items()
    ]
    adding = insert_all(embedding, rows)
    anew = {name: adding.excluded[name] for name in rows[0] if name != "claim_id"}
    connection.execute(adding.on_conflict_do_update(index_elements=["claim_id"], set_=anew))
    if factchecks_version:
        connection.execute(delete(match).where(one_of(match.c.claim_id, found)))
    matched = [
        {"claim_id": id, "factcheck_id": other, "score": score, "relation": relation}
        for id, one in found.items()
        for other, (score, relation) in one.factchecks.items()
    ]
    if matched:
        connection.execute(insert_all(match, matched))


def _as_columns(vectors: Mapping[Space, bytes]) -> dict[str, str | None]:
    return {str(column.name): bytea(vectors[space]) if space in vectors else None for space, column in VECTORS.items()}


def factchecks_for(connection: Connection, claim_id: int) -> list[Row[Any]]:
    """Those whose rating counts come first, then the best. The desk's own have a `claim_id`."""
    columns = factcheck.c["claim", "title", "url", "rating", "publisher", "claimant", "date", "claim_id"]
    query = (
        select(*columns, *match.c["score", "relation"]).join_from(match, factcheck).where(match.c.claim_id == claim_id)
    )
    return list(connection.execute(query.order_by(match.c.relation == Relation.RELATED, match.c.score.desc())))
