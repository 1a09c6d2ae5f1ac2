"""When, by whom and where a story has been said."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, Row, func, select

from claimdesk.records.claims import Stance
from claimdesk_db.desk import claims
from claimdesk_db.ingest.documents import is_current
from claimdesk_db.schema.claims import appearance
from claimdesk_db.schema.documents import revision
from claimdesk_db.schema.stories import story_claim
from claimdesk_db.stories.listing import StoredStory
from claimdesk_db.stories.summaries import APPEARANCES, SAID_AT

# A story with more appearances is read from an even sample of about this many, so that its page stays quick.
MAX_READ = 3000
MOST_NAMED = 10
MIN_BARS, MAX_BARS = 12, 48
STEPS = {
    timedelta(hours=1): "an hour",
    timedelta(hours=6): "six hours",
    timedelta(days=1): "a day",
    timedelta(weeks=1): "a week",
    timedelta(weeks=4): "four weeks",
}

_A_MONDAY = datetime(2001, 1, 1, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Period:
    """How often the story was said from `start`, and how often it was denied."""

    start: datetime
    said: int
    denied: int

    @property
    def total(self) -> int:
        return self.said + self.denied


@dataclass(frozen=True, slots=True)
class Spread:
    """`authors` counts only assertions of the story. All counts are estimates if they come from one in `sampling`."""

    timeline: list[Period]
    step: timedelta
    step_name: str
    authors: list[tuple[str, int]]
    sources: list[tuple[str, int]]
    sampling: int


def of(connection: Connection, stored: StoredStory) -> Spread:
    sampling = max(stored.appearances // MAX_READ, 1)
    # To deny a denial is to say the story.
    denies = (story_claim.c.opposite != stored.lead.opposite) != (appearance.c.stance == Stance.DENIES)
    columns = select(
        SAID_AT.label("time"), denies.label("denies"), appearance.c.stance, *revision.c["author", "source"]
    )
    in_sample = func.hashint8(appearance.c.revision_id) % sampling == 0
    query = columns.select_from(APPEARANCES).where(story_claim.c.story_id == stored.id, in_sample, is_current)
    rows = connection.execute(query).all()

    def most_named(names: list[str]) -> list[tuple[str, int]]:
        return [(name, count * sampling) for name, count in Counter(names).most_common(MOST_NAMED)]

    first = min((row.time for row in rows), default=stored.seen_at)
    last = max((row.time for row in rows), default=stored.seen_at)
    step = next((step for step in STEPS if last - first < (MAX_BARS - 1) * step), (last - first) / (MAX_BARS - 1))
    step_name = STEPS.get(step, f"{step.days:,} days")
    counts = Counter(((row.time - _A_MONDAY) // step, row.denies) for row in rows)
    end = (last - _A_MONDAY) // step + 1
    timeline = [
        Period(_A_MONDAY + number * step, counts[number, False] * sampling, counts[number, True] * sampling)
        for number in range(min((first - _A_MONDAY) // step, end - MIN_BARS), end)
    ]
    authors = [row.author for row in rows if row.author and row.stance == Stance.ASSERTS and not row.denies]
    return Spread(timeline, step, step_name, most_named(authors), most_named([row.source for row in rows]), sampling)


def earliest(connection: Connection, stored: StoredStory, margin: int) -> Row[Any] | None:
    """The appearance with the earliest date that the desk has seen, as `claims.appearances` gives it."""
    if stored.first_revision_id is None:
        return None
    own = select(appearance.c.claim_id).select_from(APPEARANCES).where(story_claim.c.story_id == stored.id)
    claim_id = connection.scalar(own.where(revision.c.id == stored.first_revision_id).limit(1))
    found = claims.appearances(connection, claim_id, 1, margin, after=stored.first_revision_id - 1) if claim_id else []
    return next(iter(found), None)
