"""Vectors cut down to 32 bytes, so that a million fit in each worker and are searched in a millisecond.

Each bit says on which side of a fixed plane a vector lies, so the wider an angle, the more bits differ.
"""

from collections.abc import Sequence
from functools import cache
from hashlib import shake_256

import numpy as np
from numpy.typing import NDArray

from claimdesk.match.embedding import STORED_WIDTH, Vectors

BITS = 256
BYTES = BITS // 8
# Claims are alike in meaning if at all, so few neighbours will do. These bits are about a cosine of 0.45.
NEIGHBOURS, MAX_DIFFERING_BITS = 12, 90

Sketches = NDArray[np.uint8]


def sketched(vectors: Vectors) -> Sketches:
    return np.packbits(vectors @ _planes() > 0, axis=1)


@cache
def _planes() -> Vectors:
    """Stored sketches rest on these, so they come from a hash, which no version of NumPy changes."""
    noise = np.frombuffer(shake_256(b"sketch").digest(STORED_WIDTH * BITS), np.int8).reshape(STORED_WIDTH, BITS)
    return np.asarray(noise + 0.5, np.float32)


class SketchIndex:
    """Ids with their sketches, in the order in which they were added."""

    def __init__(self, neighbours: int = NEIGHBOURS, max_differing_bits: int = MAX_DIFFERING_BITS) -> None:
        self._neighbours = neighbours
        self._max_differing_bits = max_differing_bits
        self._ids = np.empty(0, np.int64)
        self._sketches = np.empty((0, BYTES), np.uint8)
        self._size = 0

    def __len__(self) -> int:
        return self._size

    def add(self, ids: Sequence[int], sketches: Sketches) -> None:
        end = self._size + len(ids)
        if end > len(self._ids):
            self._ids, self._sketches = np.resize(self._ids, 2 * end), np.resize(self._sketches, (2 * end, BYTES))
        self._ids[self._size : end] = ids
        self._sketches[self._size : end] = sketches
        self._size = end

    def meet(self, ids: Sequence[int], sketches: Sketches) -> list[list[int]]:
        """Add each in turn. Returns, for each, its nearest neighbours among those that came before it."""
        found = []
        for id, sketch in zip(ids, sketches[:, None], strict=True):
            found += self.nearest(sketch)
            self.add([id], sketch)
        return found

    def nearest(self, sketches: Sketches, start: int = 0) -> list[list[int]]:
        """For each sketch, the ids of its nearest neighbours among all but the first `start` that were added."""
        import faiss

        if start >= self._size or not len(sketches):
            return [[] for _ in sketches]
        faiss.omp_set_num_threads(1)  # the models have the other cores
        distances, rows = faiss.knn_hamming(sketches, self._sketches[start : self._size], self._neighbours)
        is_near = (rows >= 0) & (distances <= self._max_differing_bits)
        return [self._ids[start + some[near]].tolist() for some, near in zip(rows, is_near, strict=True)]
