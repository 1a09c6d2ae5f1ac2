"""Why a claim ranks where it does."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.schema.claims import PRIORITY_POINTS, WATCHED_POINTS


@dataclass(frozen=True, slots=True)
class Points:
    """The parts of a claim's rank, counted from now. `age` is the days since it last appeared."""

    priority: float
    speaker: float
    spread: float
    age: float

    @classmethod
    def of(cls, stored: StoredClaim) -> Self:
        return cls(
            priority=PRIORITY_POINTS * stored.priority * stored.topic_weight,
            speaker=WATCHED_POINTS * stored.watched,
            spread=math.log10(max(stored.appearances, 1)),
            age=(datetime.now(UTC) - stored.seen_at) / timedelta(days=1),
        )

    @property
    def total(self) -> float:
        return self.priority + self.speaker + self.spread - self.age
