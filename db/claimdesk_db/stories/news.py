"""What has happened to stories in a span of transactions, for whoever keeps watch.

A span should end at `changes.SETTLED`, and the next begin there. A story is named again each time it grows.
One that awaits its place is not named yet, since it may prove to be part of another.
"""

from sqlalchemy import ColumnElement, Connection, select

from claimdesk.records.verdicts import Label
from claimdesk_db.bulk import one_of
from claimdesk_db.desk import queue
from claimdesk_db.desk.filters import Filters
from claimdesk_db.desk.queue import Selection
from claimdesk_db.desk.triage import State
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.reviews import review
from claimdesk_db.schema.stories import story
from claimdesk_db.stories import repetitions, trends
from claimdesk_db.stories.facets import Facet
from claimdesk_db.stories.repetitions import Repetition

# A story is rising fast if it has this many recent authors, and this many times those of the period before.
FAST_AUTHORS, FAST_GROWTH = 10, 3


def matching(connection: Connection, filters: Filters, span: range) -> list[int]:
    """The stories that changed and now pass these filters, the highest ranked first."""
    return queue.some(connection, Selection.of_stories(filters).bounded(_changed_in(span)))


def rising_fast(connection: Connection, span: range) -> list[int]:
    """The fastest first."""
    fast = (story.c.recent_authors >= FAST_AUTHORS) & (story.c.recent_authors >= FAST_GROWTH * story.c.earlier_authors)
    query = select(story.c.id).where(_changed_in(span), trends.IS_RISING, fast)
    return list(connection.scalars(query.order_by(trends.GAINED_AUTHORS.desc(), story.c.id)))


def repeating_false(connection: Connection, span: range) -> list[Repetition]:
    """Of claims for which this desk has published a rating that means REFUTED."""
    checked = story.c.facets.bool_op("&&")([Facet.CHECKED.value, Facet.STATE.of(State.PUBLISHED)])
    changed = select(story.c.id, checked.label("checked")).where(_changed_in(span)).offset(0).subquery()
    found = repetitions.in_stories(connection, connection.scalars(select(changed.c.id).where(changed.c.checked)).all())
    published = select(claim.c.id).join(review, review.c.id == claim.c.published_id)
    reviewed = one_of(claim.c.id, (one.reviewed_id for one in found if one.reviewed_id))
    false = set(connection.scalars(published.where(reviewed, review.c.label == Label.REFUTED)))
    return [one for one in found if one.reviewed_id in false]


def _changed_in(span: range) -> ColumnElement[bool]:
    return (story.c.changed >= span.start) & (story.c.changed < span.stop) & story.c.placed
