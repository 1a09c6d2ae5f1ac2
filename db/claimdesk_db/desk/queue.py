"""The ranked queue and its filters."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Grouping, and_, func, select, true, tuple_
from sqlalchemy.dialects.postgresql import aggregate_order_by

from claimdesk.records.verdicts import Label
from claimdesk.text import storable
from claimdesk_db.accounts.users import User
from claimdesk_db.bulk import one_of
from claimdesk_db.desk import claims, search
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.triage import State
from claimdesk_db.schema.claims import RANK_ORIGIN, claim

# Up to this many claims with the words or the source are sorted. More are dense enough to meet by going down the ranks.
MAX_SORTED = 20_000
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

    def has_state_of(self, stored: StoredClaim) -> bool:
        return self.state in (None, stored.state)


def page(connection: Connection, filters: Filters, after: Place | None, limit: int) -> list[StoredClaim]:
    later = [tuple_(claim.c.rank, claim.c.id) < after] if after else []
    return claims.some(connection, best(connection, filters, limit, *later))


def best(connection: Connection, filters: Filters, limit: int, *conditions: ColumnElement[bool]) -> list[int]:
    """The ids of the highest ranked claims that pass the filters and these conditions."""
    wanted, searched = [*_indexed(filters), *conditions], _searched(filters)
    ids = _best_of_few(connection, searched, wanted, limit) if searched else None
    if ids is None:
        _plan(connection, without=("seqscan", "bitmapscan", "sort"))
        ranked = select(claim.c.id).where(*wanted, *searched).order_by(claim.c.rank.desc(), claim.c.id.desc())
        ids = list(connection.scalars(ranked.limit(limit)))
    _plan(connection, without=())
    return ids


def count_after(connection: Connection, filters: Filters, claim_id: int, limit: int) -> int:
    """How many claims that came after this one pass the filters, up to `limit`."""
    later = select(claim.c.id).where(claim.c.id > claim_id, *_indexed(filters), *_searched(filters))
    return connection.execute(select(func.count()).select_from(later.limit(limit).subquery())).scalar_one()


def taken_by_others(connection: Connection, ids: Iterable[int], user: User) -> set[int]:
    """Those of these claims that a colleague has. Nobody can take the others until this transaction ends."""
    held = select(*claim.c["id", "assignee_id"]).where(one_of(claim.c.id, ids)).order_by(claim.c.id)
    rows = connection.execute(held.with_for_update(key_share=True))
    return {id for id, assignee_id in rows if assignee_id not in (None, user.id)}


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
    words = [search.matching(filters.words)] if filters.words else []
    return words + ([claim.c.sources.bool_op("@>")([storable(filters.source)])] if filters.source else [])


def _plan(connection: Connection, without: tuple[str, ...]) -> None:
    """The planner's guesses about words are too often wrong by a thousand times, so each step's way is chosen here."""
    ways = ("seqscan", "indexscan", "bitmapscan", "sort")
    connection.execute(select(*(func.set_config(f"enable_{way}", str(way not in without), True) for way in ways)))
