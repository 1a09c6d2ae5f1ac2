"""What is rising, and what is being repeated although it has been checked."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from sqlalchemy import Connection, func, literal_column, select

from claimdesk_db.desk import queue
from claimdesk_db.desk.filters import Filters
from claimdesk_db.desk.queue import Selection
from claimdesk_db.desk.triage import State
from claimdesk_db.schema.stories import MIN_RISING_AUTHORS, story
from claimdesk_db.stories import listing, repetitions
from claimdesk_db.stories.listing import StoredStory
from claimdesk_db.stories.repetitions import Repetition
from claimdesk_db.stories.summaries import GROWTH_PERIOD

RISING_FOR_EACH_TOPIC = 5
# So many of the highest ranked stories with a fact-check are read for repetitions, and as many with a published review.
CHECKED_STORIES_READ = 40

GAINED_AUTHORS = story.c.recent_authors - story.c.earlier_authors
# The constant is written out, so that Postgres knows that its partial index applies.
IS_RISING = (
    (story.c.recent_authors >= literal_column(str(MIN_RISING_AUTHORS)))
    & (GAINED_AUTHORS > 0)
    & (story.c.seen_at > func.now() - GROWTH_PERIOD)
    & (story.c.state != State.DISMISSED)
)


def rising(connection: Connection) -> dict[str | None, list[StoredStory]]:
    """By topic, the stories that have gained most authors. The topic of the fastest comes first."""
    place = func.row_number().over(partition_by=story.c.topic, order_by=(GAINED_AUTHORS.desc(), story.c.id))
    ranked = select(story.c.id, GAINED_AUTHORS.label("gained"), place.label("place")).where(IS_RISING).subquery()
    best = (
        select(ranked.c.id).where(ranked.c.place <= RISING_FOR_EACH_TOPIC).order_by(ranked.c.gained.desc(), ranked.c.id)
    )
    by_topic = defaultdict(list)
    for stored in listing.some(connection, connection.scalars(best).all()):
        by_topic[stored.topic].append(stored)
    return by_topic


def repeated(connection: Connection, within: timedelta) -> list[Repetition]:
    checked = (Filters(fact_checked=True, within=within), Filters(state=State.PUBLISHED, within=within))
    selections = (Selection.of_stories(filters) for filters in checked)
    ids = {id for selection in selections for id in queue.best(connection, selection, CHECKED_STORIES_READ)}
    return repetitions.in_stories(connection, ids, datetime.now(UTC) - within)
