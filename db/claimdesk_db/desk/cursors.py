"""A program's way through the queue, by stories or by claims. Ranks move, so a cursor names a place in a stored order.

What passed the filters from the first page on is listed exactly once. What arrives later is not listed.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import Column, ColumnElement, Connection, delete, func, insert, select, update

from claimdesk.errors import BadInput
from claimdesk_db.accounts.users import User
from claimdesk_db.bulk import one_of
from claimdesk_db.desk import queue
from claimdesk_db.desk.filters import Filters
from claimdesk_db.desk.queue import Selection
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.readings import reading
from claimdesk_db.schema.stories import story

KEPT_UNUSED = timedelta(days=1)
# An order doubles as it is read, up to this many at a time, so that few pages have to pass over all that came before.
MAX_ADDED = 50_000

_CURSOR = re.compile(r"(\d{1,18})_(\d{1,9})", re.ASCII)

# Takes a condition on the ids, and a limit.
Best = Callable[[ColumnElement[bool], int], list[int]]


@dataclass(frozen=True, slots=True)
class Portion:
    """`next` is the cursor of the page that follows, if one does."""

    ids: list[int]
    next: str | None


def stories(connection: Connection, user: User, filters: Filters, after: str | None, limit: int) -> Portion:
    selection = Selection.of_stories(filters)

    def best(which: ColumnElement[bool], limit: int) -> list[int]:
        return queue.best(connection, selection.bounded(which), limit)

    return _Order(connection, story.c.id, best).portion(user, after, limit)


def claims(connection: Connection, user: User, filters: Filters, after: str | None, limit: int) -> Portion:
    selection = Selection.of_claims(filters)

    def best(which: ColumnElement[bool], limit: int) -> list[int]:
        return queue.best_claims(connection, selection.testing(which), limit)

    return _Order(connection, claim.c.id, best).portion(user, after, limit)


@dataclass(frozen=True, slots=True)
class _Order:
    connection: Connection
    id: Column[Any]
    best: Best

    def portion(self, user: User, after: str | None, limit: int) -> Portion:
        return self._next(after, limit) if after else self._first(user, limit)

    def _first(self, user: User, limit: int) -> Portion:
        newest = self.connection.scalar(select(func.max(self.id))) or 0
        ids = self.best(self.id <= newest, limit + 1)
        if len(ids) <= limit:
            return Portion(ids, None)
        expired = select(reading.c.id).where(reading.c.expires_at < func.now()).with_for_update(skip_locked=True)
        self.connection.execute(delete(reading).where(reading.c.id.in_(expired)))
        values = {"desk_user_id": user.id, "filters": str(self.id), "newest_id": newest, "ids": ids}
        adding = insert(reading).values(**values, expires_at=func.now() + KEPT_UNUSED)
        return Portion(ids[:limit], f"{self.connection.scalar(adding.returning(reading.c.id))}_{limit}")

    def _next(self, after: str, limit: int) -> Portion:
        parts = _CURSOR.fullmatch(after)
        reading_id, start = map(int, parts.groups()) if parts else (0, 0)
        own = (reading.c.id == reading_id) & (reading.c.filters == str(self.id))
        renewing = update(reading).where(own).values(expires_at=func.now() + KEPT_UNUSED)
        held = self.connection.execute(renewing.returning(reading.c.newest_id, func.cardinality(reading.c.ids))).first()
        if held is None or start > held[1]:
            raise BadInput("`after` must be the `next` of an earlier page, from the past day.")
        newest, stored = held
        end = start + limit
        if stored <= end:  # one more than the page shows whether another follows
            listed = self.connection.execute(select(reading.c.ids).where(own)).scalar_one()
            wanted = max(end + 1 - stored, min(stored, MAX_ADDED))
            more = self.best((self.id <= newest) & ~one_of(self.id, listed), wanted)
            self.connection.execute(update(reading).where(own).values(ids=listed + more))
            stored += len(more)
        ids = self.connection.execute(select(reading.c.ids[start + 1 : end]).where(own)).scalar_one()
        return Portion(ids, f"{reading_id}_{end}" if stored > end else None)
