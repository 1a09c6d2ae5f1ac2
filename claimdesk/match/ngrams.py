"""Search by runs of letters, which needs no stemmer and sees through compounds, endings and slips."""

import math
import re
import unicodedata
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from claimdesk.language.locales.glossary import LETTER
from claimdesk.language.terms import fold

LETTERS = 4
# These two were chosen on posts and their fact-checks. A length counts for less than it would in a cosine.
RARITY_POWER, LENGTH_POWER = 1.5, 0.65
# Rarity is reckoned as if each language had this many more texts, so that it means something among a few.
UNSEEN_TEXTS = 20

_WORD = re.compile(rf"(?:{LETTER}|\d)+")


def ngrams(text: str) -> dict[str, float]:
    """Each with a weight, by which a long word counts for little more than a short one."""
    weights: dict[str, float] = {}
    for word in _WORD.findall(fold(unicodedata.normalize("NFKC", text))):
        count = max(len(word) + 3 - LETTERS, 1)
        for start in range(count):
            ngram = f" {word} "[start : start + LETTERS]
            weights[ngram] = max(weights.get(ngram, 0), 1 / math.sqrt(count))
    return weights


class NgramIndex:
    """An n-gram is as rare as it is in the language of the text that has it."""

    def __init__(self) -> None:
        self._columns: dict[str, int] = {}
        self._rows: list[tuple[str, NDArray[np.int32], NDArray[np.float32]]] = []

    def put(self, row: int, text: str, language: str) -> None:
        """`row` is a known one, or the next."""
        weights = ngrams(text)
        columns = [self._columns.setdefault(ngram, len(self._columns)) for ngram in weights]
        self._rows[row : row + 1] = [(language, np.array(columns, np.int32), np.fromiter(weights.values(), np.float32))]
        self.__dict__.pop("_postings", None)

    def overlaps(self, text: str) -> NDArray[np.float32]:
        """How much of each row the text has. It is about 1 for a few rare words."""
        columns = [self._columns[ngram] for ngram in ngrams(text) if ngram in self._columns]
        return np.asarray(self._postings[np.array(columns, np.intp)].sum(0), np.float32)

    @cached_property
    def _postings(self) -> csr_array:
        languages, by_row, weights_by_row = zip(*self._rows, strict=True)
        rows = np.repeat(np.arange(len(by_row), dtype=np.int32), list(map(len, by_row)))
        columns, weights = np.concatenate(by_row), np.concatenate(weights_by_row)
        for language in set(languages):
            in_language = np.array(languages) == language
            own, texts = in_language[rows], in_language.sum() + UNSEEN_TEXTS
            frequencies = np.bincount(columns[own])[columns[own]]
            weights[own] *= (np.log(texts / (frequencies + 1)) / np.log(texts)) ** RARITY_POWER
        weights /= ((np.bincount(rows, weights, len(by_row)) + 0.5) ** LENGTH_POWER)[rows]
        return csr_array((weights, (columns, rows)), shape=(len(self._columns), len(by_row)))
