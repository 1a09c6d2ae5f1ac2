"""Claims that seem to say the same. They are suggestions: only a person makes one a repeat of another."""

from collections.abc import Sequence

import numpy as np

from claimdesk.match.embedding import STORED_WIDTH, Vectors, cosines_with, highest

RECENT_CLAIMS = 50_000
MAX_SUGGESTIONS = 5
ALIKE = 0.8


class RecentClaims:
    """The newest take the places of the oldest."""

    def __init__(self, size: int = RECENT_CLAIMS) -> None:
        self._vectors = np.zeros((size, STORED_WIDTH), np.float32)
        self._ids = np.zeros(size, np.int64)
        self._held: set[int] = set()
        self._added = 0

    def add(self, ids: Sequence[int], vectors: Vectors) -> None:
        for id, vector in zip(ids, vectors, strict=True):
            if id not in self._held:
                row = self._added % len(self._ids)
                self._held.discard(int(self._ids[row]))
                self._held.add(id)
                self._ids[row], self._vectors[row] = id, vector
                self._added += 1

    def alike(self, ids: Sequence[int], vectors: Vectors) -> list[dict[int, float]]:
        """For each of these claims, the others that are like it, with their cosines."""
        found = []
        for id, cosines in zip(ids, cosines_with(self._vectors[: self._added], vectors), strict=True):
            rows = np.flatnonzero(cosines >= ALIKE)
            rows = rows[self._ids[rows] != id]
            best = rows[highest(cosines[rows], MAX_SUGGESTIONS)]
            found.append({int(self._ids[row]): float(cosines[row]) for row in best})
        return found
