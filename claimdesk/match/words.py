"""BM25 over short texts in memory. Scoring every row is many times faster than asking a search engine for the best."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

# The usual values.
K1, B = 1.2, 0.75

Postings = tuple[NDArray[np.intp], NDArray[np.float32]]


class WordIndex:
    def __init__(self) -> None:
        self._ids: dict[str, int] = {}
        self._rows: list[NDArray[np.int32]] = []

    def put(self, row: int, terms: Sequence[str]) -> None:
        """`row` is a known one, or the next."""
        counts = Counter(self._ids.setdefault(term, len(self._ids)) for term in terms)
        self._rows[row : row + 1] = [np.array(list(counts.items()), np.int32).reshape(-1, 2)]
        self.__dict__.pop("_postings", None)

    def scores(self, terms: Sequence[str]) -> NDArray[np.float32]:
        """For each row. A shared term that is as rare as can be counts for about 1."""
        scores = np.zeros(len(self._rows), np.float32)
        for id in sorted({self._ids[term] for term in terms if term in self._ids}):
            rows, weights = self._postings[id]
            scores[rows] += weights
        return scores

    @cached_property
    def _postings(self) -> list[Postings]:
        """For each term, the rows that have it and what it adds to their scores."""
        rows = np.repeat(np.arange(len(self._rows)), list(map(len, self._rows)))
        ids, counts = np.concatenate(self._rows).T
        lengths = np.bincount(rows, counts)
        texts, frequencies = np.count_nonzero(lengths), np.bincount(ids, minlength=len(self._ids))
        rarity = np.log1p((texts - frequencies + 0.5) / (frequencies + 0.5)) / math.log1p((len(self._rows) - 0.5) / 1.5)
        saturation = K1 * (1 - B + B * lengths[rows] * texts / max(lengths.sum(), 1))
        weights = rarity[ids] * counts * (K1 + 1) / (counts + saturation)
        by_term = np.argsort(ids, kind="stable")
        rows, weights = rows[by_term], weights[by_term].astype(np.float32)
        return [(rows[start:end], weights[start:end]) for start, end in pairwise([0, *frequencies.cumsum()])]
