"""Claims' vectors, and what was found with them: suggested repeats and earlier fact-checks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, delete, func, select, union

from claimdesk.records.matches import Relation
from claimdesk_db.bulk import bytea, insert_all, one_of
from claimdesk_db.reports.changes import SETTLED
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.matches import embedding, factcheck, match, suggested_repeat

MAX_ALIKE_SHOWN = 6


@dataclass(frozen=True, slots=True)
class Found:
    """`alike` has a score by the other claim's id, and `factchecks` a score and a relation by the fact-check's."""

    vector: bytes
    alike: dict[int, float]
    factchecks: dict[int, tuple[float, Relation]]


def unmatched(connection: Connection, ids: Iterable[int], factchecks_version: int) -> list[Row[Any]]:
    """The id, text and vector, if it has one, of those claims that have not met these fact-checks."""
    query = select(claim.c.id, claim.c.text, embedding.c.vector).outerjoin(embedding).where(one_of(claim.c.id, ids))
    return list(connection.execute(query.where(func.coalesce(embedding.c.factchecks_version, -1) < factchecks_version)))


def vectors_since(connection: Connection, mark: int, limit: int) -> tuple[list[Row[Any]], int]:
    """The latest vectors written since `mark`, oldest first, and the next mark. Some may come twice."""
    settled = connection.execute(select(SETTLED)).scalar_one()
    query = select(*embedding.c["claim_id", "vector"]).where(embedding.c.written >= mark)
    return list(connection.execute(query.order_by(embedding.c.written.desc()).limit(limit)))[::-1], settled


def store(connection: Connection, found: Mapping[int, Found], factchecks_version: int) -> None:
    if not found:
        return
    version = {"factchecks_version": factchecks_version}
    vectors = insert_all(embedding, [{"claim_id": id, "vector": bytea(f.vector), **version} for id, f in found.items()])
    connection.execute(vectors.on_conflict_do_update(index_elements=["claim_id"], set_=version))
    if rows := [{"claim_id": id, "other_id": o, "score": s} for id, f in found.items() for o, s in f.alike.items()]:
        connection.execute(insert_all(suggested_repeat, rows).on_conflict_do_nothing())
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


def alike(connection: Connection, claim_id: int) -> list[int]:
    """Suggested repeats, best first. One that is marked as a repeat is stood for by its original."""
    pairs = _pairs(claim_id).subquery()
    other = claim.alias()
    originals = pairs.join(other, other.c.id == pairs.c.other_id).join(
        claim, claim.c.id == func.coalesce(other.c.repeat_of, other.c.id)
    )
    query = select(claim.c.id).select_from(originals).where(claim.c.id != claim_id)
    best = query.group_by(claim.c.id).order_by(func.max(pairs.c.score).desc(), claim.c.id)
    return list(connection.scalars(best.limit(MAX_ALIKE_SHOWN)))


def alike_ids(connection: Connection, claim_id: int) -> list[int]:
    pairs = _pairs(claim_id).subquery()
    return list(connection.scalars(select(claim.c.id).join(pairs, claim.c.id == pairs.c.other_id)))


def _pairs(claim_id: int) -> Any:
    return union(
        select(suggested_repeat.c.other_id, suggested_repeat.c.score).where(suggested_repeat.c.claim_id == claim_id),
        select(suggested_repeat.c.claim_id, suggested_repeat.c.score).where(suggested_repeat.c.other_id == claim_id),
    )
