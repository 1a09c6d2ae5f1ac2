"""Why a story ranks where it does."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from claimdesk_db.schema.stories import GROWTH_POINTS, PRIORITY_POINTS, WATCHED_POINTS
from claimdesk_db.stories.listing import StoredStory


@dataclass(frozen=True, slots=True)
class Points:
    """The parts of a story's rank, counted from now. `age` is the days since it last appeared."""

    priority: float
    speaker: float
    spread: float
    growth: float
    age: float

    @classmethod
    def of(cls, stored: StoredStory) -> Self:
        growth = stored.recent_authors / max(stored.earlier_authors, 1)
        return cls(
            priority=PRIORITY_POINTS * stored.priority * stored.topic_weight,
            speaker=WATCHED_POINTS * stored.watched,
            spread=math.log10(max(stored.authors, 1)),
            growth=min(math.log10(max(growth, 1)), GROWTH_POINTS),
            age=(datetime.now(UTC) - stored.seen_at) / timedelta(days=1),
        )

    @property
    def total(self) -> float:
        return self.priority + self.speaker + self.spread + self.growth - self.age
