"""The ranked queue and its filters."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Grouping, and_, func, literal_column, select, true, tuple_
from sqlalchemy.dialects.postgresql import aggregate_order_by

from claimdesk.records.verdicts import Label
from claimdesk.text import storable
from claimdesk_db.desk import claims
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.triage import State
from claimdesk_db.schema.claims import RANK_ORIGIN, claim

# Up to this many claims with the words or the source are sorted. More are dense enough to meet by going down the ranks.
MAX_SORTED = 20_000
NOBODY = 0

Conditions = list[ColumnElement[bool]]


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
    wanted, searched = _indexed(filters), _searched(filters)
    if after:
        wanted.append(tuple_(claim.c.rank, claim.c.id) < after)
    ids = _best_of_few(connection, searched, wanted, limit) if searched else None
    if ids is None:
        _plan(connection, without=("seqscan", "bitmapscan", "sort"))
        ranked = select(claim.c.id).where(*wanted, *searched).order_by(claim.c.rank.desc(), claim.c.id.desc())
        ids = list(connection.scalars(ranked.limit(limit)))
    _plan(connection, without=())
    return claims.some(connection, ids)


def _best_of_few(connection: Connection, searched: Conditions, wanted: Conditions, limit: int) -> list[int] | None:
    """None if the search finds too many to sort."""
    _plan(connection, without=("seqscan", "indexscan"))
    columns = select(claim.c.id, claim.c.rank, and_(true(), *wanted).label("wanted"))
    found = columns.where(*searched).limit(MAX_SORTED + 1).subquery()
    in_order = func.array_agg(aggregate_order_by(found.c.id, found.c.rank.desc(), found.c.id.desc()))
    count, best = connection.execute(select(func.count(), Grouping(in_order.filter(found.c.wanted))[1:limit])).one()
    return (best or []) if count <= MAX_SORTED else None


def _indexed(filters: Filters) -> Conditions:
    equal = {claim.c.state: filters.state, claim.c.label: filters.label, claim.c.assignee_id: filters.assignee_id}
    wanted = [column == value for column, value in equal.items() if value]
    if filters.assignee_id == NOBODY:
        wanted.append(claim.c.assignee_id.is_(None))
    if filters.within:
        since = datetime.now(UTC) - filters.within
        # A rank is at least its recency, so the way down the ranks can end early.
        wanted += [claim.c.seen_at > since, claim.c.rank >= (since - RANK_ORIGIN) / timedelta(days=1)]
    return wanted


def _searched(filters: Filters) -> Conditions:
    query = func.websearch_to_tsquery(literal_column("'english'::regconfig"), storable(filters.words))
    words: Conditions = [claim.c.words.bool_op("@@")(query)] if filters.words else []
    return words + ([claim.c.sources.bool_op("@>")([storable(filters.source)])] if filters.source else [])


def _plan(connection: Connection, without: tuple[str, ...]) -> None:
    """The planner's guesses about words are too often wrong by a thousand times, so each step's way is chosen here."""
    ways = ("seqscan", "indexscan", "bitmapscan", "sort")
    connection.execute(select(*(func.set_config(f"enable_{way}", str(way not in without), True) for way in ways)))
