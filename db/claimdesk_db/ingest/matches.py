"""Claims' vectors, and the earlier fact-checks that were found with them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, delete, func, select

from claimdesk.records.matches import Relation
from claimdesk_db.bulk import bytea, insert_all, one_of
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.matches import embedding, factcheck, match


@dataclass(frozen=True, slots=True)
class Found:
    """`factchecks` has a score and a relation by the fact-check's id."""

    vector: bytes
    factchecks: dict[int, tuple[float, Relation]]


def unmatched(connection: Connection, ids: Iterable[int], factchecks_version: int) -> list[Row[Any]]:
    """The id, text and vector, if it has one, of those claims that have not met these fact-checks."""
    query = select(claim.c.id, claim.c.text, embedding.c.vector).outerjoin(embedding).where(one_of(claim.c.id, ids))
    return list(connection.execute(query.where(func.coalesce(embedding.c.factchecks_version, -1) < factchecks_version)))


def store(connection: Connection, found: Mapping[int, Found], factchecks_version: int) -> None:
    if not found:
        return
    version = {"factchecks_version": factchecks_version}
    vectors = insert_all(embedding, [{"claim_id": id, "vector": bytea(f.vector), **version} for id, f in found.items()])
    connection.execute(vectors.on_conflict_do_update(index_elements=["claim_id"], set_=version))
    if factchecks_version:
        connection.execute(delete(match).where(one_of(match.c.claim_id, found)))
    matched = [
        {"claim_id": id, "factcheck_id": other, "score": score, "relation": relation}
        for id, one in found.items()
        for other, (score, relation) in one.factchecks.items()
    ]
    if matched:
        connection.execute(insert_all(match, matched))


def factchecks_for(connection: Connection, claim_id: int) -> list[Row[Any]]:
    """Those whose rating counts come first, then the best. The desk's own have a `claim_id`."""
    columns = factcheck.c["claim", "title", "url", "rating", "publisher", "claimant", "date", "claim_id"]
    query = (
        select(*columns, *match.c["score", "relation"]).join_from(match, factcheck).where(match.c.claim_id == claim_id)
    )
    return list(connection.execute(query.order_by(match.c.relation == Relation.RELATED, match.c.score.desc())))
