"""The ranked queue and its filters, in the same time however many claims there are."""

from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Grouping, and_, func, literal_column, select, true, tuple_
from sqlalchemy.dialects.postgresql import aggregate_order_by

from claimdesk.records import Label
from claimdesk.text import storable
from claimdesk_db import claims
from claimdesk_db.claims import StoredClaim
from claimdesk_db.tables import claim
from claimdesk_db.triage import State

# Up to this many claims with the words or the source are sorted. More are dense enough to meet by going down the ranks.
MAX_SORTED = 20_000
NOBODY = 0


class Place(NamedTuple):
    """A page begins after a place in the order, so it stays put while claims arrive and rise."""

    rank: float
    id: int


@dataclass(frozen=True, slots=True)
class Filters:
    words: str = ""
    label: Label | None = None
    state: State | None = None
    source: str | None = None
    within: timedelta | None = None
    assignee_id: int | None = None


def page(connection: Connection, filters: Filters, after: Place | None, limit: int) -> list[StoredClaim]:
    # The planner's guesses about words are too often wrong by a thousand times, so each step's plan is chosen here.
    wanted, order = _indexed(filters), (claim.c.rank.desc(), claim.c.id.desc())
    wanted += [tuple_(claim.c.rank, claim.c.id) < after] if after else []
    ids = None
    if searched := _searched(filters):
        _plan(connection, without=("seqscan", "indexscan"))
        few = select(claim.c.id, claim.c.rank, func.coalesce(and_(true(), *wanted), False).label("wanted")).where(
            *searched
        )
        found = few.limit(MAX_SORTED + 1).subquery()
        best = func.array_agg(aggregate_order_by(found.c.id, found.c.rank.desc(), found.c.id.desc())).filter(
            found.c.wanted
        )
        count, ranked = connection.execute(select(func.count(), Grouping(best)[1:limit])).one()
        ids = (ranked or []) if count <= MAX_SORTED else None
    if ids is None:
        _plan(connection, without=("seqscan", "bitmapscan", "sort"))
        ids = connection.scalars(select(claim.c.id).where(*wanted, *searched).order_by(*order).limit(limit)).all()
    _plan(connection, without=())
    return claims.some(connection, ids)


def _indexed(filters: Filters) -> list[ColumnElement[bool]]:
    conditions = {
        claim.c.state: filters.state,
        claim.c.label: filters.label,
        claim.c.assignee_id: filters.assignee_id or None,
    }
    wanted = [column == value for column, value in conditions.items() if value is not None]
    wanted += [claim.c.assignee_id.is_(None)] if filters.assignee_id == NOBODY else []
    return wanted + ([claim.c.seen_at > func.now() - filters.within] if filters.within else [])


def _searched(filters: Filters) -> list[ColumnElement[bool]]:
    query = func.websearch_to_tsquery(literal_column("'english'::regconfig"), storable(filters.words))
    words: list[ColumnElement[bool]] = [claim.c.words.bool_op("@@")(query)] if filters.words else []
    return words + ([claim.c.sources.bool_op("@>")([storable(filters.source)])] if filters.source else [])


def _plan(connection: Connection, without: tuple[str, ...]) -> None:
    ways = ("seqscan", "indexscan", "bitmapscan", "sort")
    connection.execute(select(*(func.set_config(f"enable_{way}", str(way not in without), True) for way in ways)))
