"""One reader's way through the queue, whose order holds while stories arrive, rise and sink.

A page keeps the stories that it first listed. The next takes the best of the rest, so none is skipped or listed twice.
Stories that arrive meanwhile are only counted.
"""

from dataclasses import dataclass
from itertools import count
from typing import Any

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from claimdesk_db.accounts.users import User
from claimdesk_db.bulk import one_of
from claimdesk_db.desk import queue
from claimdesk_db.desk.filters import Filters
from claimdesk_db.desk.queue import Selection
from claimdesk_db.schema.readings import reading
from claimdesk_db.schema.stories import story
from claimdesk_db.stories import listing
from claimdesk_db.stories.listing import StoredStory

# Far more than a person has tabs and steps back.
KEPT_FOR_EACH_USER = 200
MANY_NEW = 100


@dataclass(frozen=True, slots=True)
class Page:
    """`stories` includes those that have since left the state that was asked for. `new` stops at MANY_NEW."""

    reading_id: int
    number: int
    stories: list[StoredStory]
    has_next: bool
    new: int


def first_page(connection: Connection, user: User, filters: Filters, size: int) -> Page:
    """Begin a reading."""
    own = (reading.c.desk_user_id == user.id) & reading.c.expires_at.is_(None)
    outdated = select(reading.c.id).where(own).order_by(reading.c.id.desc()).offset(KEPT_FOR_EACH_USER - 1)
    connection.execute(delete(reading).where(reading.c.id.in_(outdated.with_for_update(skip_locked=True))))
    newest = select(func.coalesce(func.max(story.c.id), 0)).scalar_subquery()
    adding = insert(reading).values(desk_user_id=user.id, filters=repr(filters), newest_id=newest)
    return _page(connection, connection.execute(adding.returning(reading)).one(), filters, 1, size)


def page(connection: Connection, reading_id: int, filters: Filters, number: int, size: int) -> Page | None:
    """That page of a reading, or the next that has work left. None if there is no such reading with these filters."""
    wanted = select(reading).where(reading.c.id == reading_id, reading.c.filters == repr(filters))
    held = connection.execute(wanted.with_for_update()).first()
    return _page(connection, held, filters, number, size) if held else None


def _page(connection: Connection, held: Row[Any], filters: Filters, number: int, size: int) -> Page:
    ids, arrived = list(held.ids), story.c.id > held.newest_id
    selection = Selection.of_stories(filters)
    reached = max(len(ids) - 1, 0) // size + 1
    for current in count(min(number, reached)):
        end = current * size
        if len(ids) <= end:  # one more than the page shows whether another follows
            ids += queue.best(connection, selection.bounded(~arrived, ~one_of(story.c.id, ids)), end + 1 - len(ids))
        listed = listing.some(connection, ids[end - size : end])
        if len(ids) <= end or any(filters.has_state(one.facets) for one in listed):
            break
    if ids != held.ids:
        connection.execute(update(reading).where(reading.c.id == held.id).values(ids=ids))
    new = len(queue.some(connection, selection.bounded(arrived), MANY_NEW))
    return Page(held.id, current, listed, has_next=len(ids) > end, new=new)
