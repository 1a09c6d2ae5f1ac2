"""Search by runs of letters, which needs no stemmer and sees through compounds, endings and slips."""

import math
import re
import unicodedata
from collections.abc import Iterator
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
# A post makes its point early. A word counts for 0.7 after this many others, and for less from there on.
FADING_WORDS = 150

_WORD = re.compile(rf"(?:{LETTER}|\d)+")


def ngrams(text: str) -> dict[str, float]:
    """Each with a weight, by which a long word counts for little more than a short one."""
    weights: dict[str, float] = {}
    for of_word in _by_word(text):
        for ngram in of_word:
            weights[ngram] = max(weights.get(ngram, 0), 1 / math.sqrt(len(of_word)))
    return weights


def closest_passage(text: str, claim: str, length: int) -> str:
    """The run of so many words of the text that has most of the claim. Each run overlaps the next by half."""
    words, wanted = text.split(), ngrams(claim)
    starts = range(0, max(len(words) - length // 2, 1), length // 2)
    passages = (" ".join(words[start : start + length]) for start in starts)
    return max(passages, key=lambda passage: sum(wanted.get(ngram, 0) for ngram in ngrams(passage)))


def _by_word(text: str) -> Iterator[list[str]]:
    for word in _WORD.findall(fold(unicodedata.normalize("NFKC", text))):
        padded = f" {word} "
        yield [padded[start : start + LETTERS] for start in range(max(len(padded) + 1 - LETTERS, 1))]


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
        weights: dict[int, float] = {}
        for place, of_word in enumerate(_by_word(text)):
            for ngram in filter(self._columns.__contains__, of_word):
                weights.setdefault(self._columns[ngram], 1 / math.sqrt(1 + place / FADING_WORDS))
        postings = self._postings[np.fromiter(weights, np.intp)]
        return np.asarray(np.fromiter(weights.values(), np.float32) @ postings, np.float32)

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
