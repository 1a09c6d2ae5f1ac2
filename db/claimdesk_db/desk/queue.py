"""The ranked queue and its filters."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Grouping, and_, func, select, true, tuple_
from sqlalchemy.dialects.postgresql import aggregate_order_by

from claimdesk.records.claims import Topic
from claimdesk.records.verdicts import Label
from claimdesk.text import storable
from claimdesk_db.bulk import one_of
from claimdesk_db.desk import claims, search
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.triage import State
from claimdesk_db.ingest import emphasis
from claimdesk_db.schema.claims import RANK_ORIGIN, claim

# Up to this many claims with the words or the source are sorted. More are dense enough to meet by going down the ranks.
MAX_SORTED = 20_000
# Up to this many fact-checked claims are listed by id. More are dense enough to look up claim by claim.
MAX_LISTED = 5000
NOBODY = 0

Conditions = list[ColumnElement[bool]]


class Place(NamedTuple):
    """A place in the order, after which a program asks for more."""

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
    topic: Topic | None = None
    claimant: str = ""
    fact_checked: bool | None = None

    def has_state_of(self, stored: StoredClaim) -> bool:
        """A review stays published while its correction is under way, so such a claim has two states."""
        return self.state in (None, stored.state) or (self.state == State.PUBLISHED and stored.published_id is not None)


@dataclass(frozen=True, slots=True)
class Selection:
    """Filters as conditions. `searched` have indexes of their own, and `tested` are tried on each claim in turn."""

    tested: Conditions
    searched: Conditions

    def narrowed(self, *conditions: ColumnElement[bool]) -> "Selection":
        return Selection([*self.tested, *conditions], self.searched)


def page(connection: Connection, filters: Filters, after: Place | None, limit: int) -> list[StoredClaim]:
    later = [tuple_(claim.c.rank, claim.c.id) < after] if after else []
    return claims.some(connection, best(connection, selection_of(connection, filters).narrowed(*later), limit))


def selection_of(connection: Connection, filters: Filters) -> Selection:
    """Filters on other tables become lists of ids, since joining those in the order of rank can take minutes."""
    tested, searched = _on_columns(filters), []
    if filters.words:
        searched.append(search.matching(filters.words))
    if filters.source:
        searched.append(claim.c.sources.bool_op("@>")([storable(filters.source)]))
    if filters.claimant:
        theirs = connection.scalars(select(claim.c.id).where(emphasis.said_by(filters.claimant)))
        searched.append(one_of(claim.c.id, theirs))
    if filters.fact_checked:
        known = connection.scalars(select(claim.c.id).where(claims.FACT_CHECKED).limit(MAX_LISTED + 1)).all()
        tested.append(one_of(claim.c.id, known) if len(known) <= MAX_LISTED else claims.FACT_CHECKED)
    elif filters.fact_checked is not None:
        tested.append(~claims.FACT_CHECKED)
    return Selection(tested, searched)


def best(connection: Connection, selection: Selection, limit: int) -> list[int]:
    """The ids of the highest ranked of these claims."""
    ids = _best_of_few(connection, selection, limit) if selection.searched else None
    if ids is None:
        _plan(connection, without=("seqscan", "bitmapscan", "sort"))
        wanted = select(claim.c.id).where(*selection.tested, *selection.searched)
        ids = list(connection.scalars(wanted.order_by(claim.c.rank.desc(), claim.c.id.desc()).limit(limit)))
    _plan(connection, without=())
    return ids


def count(connection: Connection, selection: Selection, limit: int) -> int:
    """How many of these claims there are, up to `limit`."""
    wanted = select(claim.c.id).where(*selection.tested, *selection.searched).limit(limit)
    return connection.execute(select(func.count()).select_from(wanted.subquery())).scalar_one()


def _best_of_few(connection: Connection, selection: Selection, limit: int) -> list[int] | None:
    """None if the search finds too many to sort."""
    _plan(connection, without=("seqscan", "indexscan"))
    columns = select(claim.c.id, claim.c.rank, and_(true(), *selection.tested).label("wanted"))
    found = columns.where(*selection.searched).limit(MAX_SORTED + 1).subquery()
    in_order = func.array_agg(aggregate_order_by(found.c.id, found.c.rank.desc(), found.c.id.desc()))
    total, ids = connection.execute(select(func.count(), Grouping(in_order.filter(found.c.wanted))[1:limit])).one()
    return (ids or []) if total <= MAX_SORTED else None


def _on_columns(filters: Filters) -> Conditions:
    equal = {claim.c.label: filters.label, claim.c.topic: filters.topic, claim.c.assignee_id: filters.assignee_id}
    wanted = [column == value for column, value in equal.items() if value]
    if filters.state == State.PUBLISHED:
        wanted.append(claim.c.published_id.is_not(None))
    elif filters.state:
        wanted.append(claim.c.state == filters.state)
    if filters.assignee_id == NOBODY:
        wanted.append(claim.c.assignee_id.is_(None))
    if filters.within:
        since = datetime.now(UTC) - filters.within
        # A rank is at least its recency, so the way down the ranks can end early.
        wanted += [claim.c.seen_at > since, claim.c.rank >= (since - RANK_ORIGIN) / timedelta(days=1)]
    return wanted


def _plan(connection: Connection, without: tuple[str, ...]) -> None:
    """The planner's guesses about words are too often wrong by a thousand times, so each step's way is chosen here."""
    ways = ("seqscan", "indexscan", "bitmapscan", "sort")
    connection.execute(select(*(func.set_config(f"enable_{way}", str(way not in without), True) for way in ways)))
