"""Sentence retrieval: K sentences that share a frame with the claim, and M from the lead."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from typing import Generic, TypeVar

import numpy as np
from scipy.optimize import linear_sum_assignment

from claimdesk.language.terms import fold, words
from claimdesk.papers.surface.pages import AnnotatedPage, Line

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Ranking(Generic[Item]):
    """A claim's sentences of both kinds, best first."""

    framed: list[Item]
    lead: list[Item]

    def take(self, k: int, m: int) -> list[Item]:
        framed = self.framed[:k]
        return framed + [item for item in self.lead[: k + m] if item not in framed][:m]


def retrieve(
    claim: str, frames: frozenset[str], pages: Sequence[AnnotatedPage], *, mapped: bool = True
) -> tuple[Ranking[Line], dict[Line, frozenset[str]]]:
    """The ranking, and the frames through which each of its frame sentences was found."""
    shared: dict[Line, frozenset[str]] = {}
    for page in pages:
        outside = [line for line in page.body if line.frames & frames]
        stand_ins = into_lead(outside, page.lead) if mapped else {line: line for line in outside}
        for found, line in chain(zip(page.lead, page.lead, strict=True), stand_ins.items()):
            if common := found.frames & frames:
                shared[line] = shared.get(line, frozenset()) | common
    wanted = _tokens(claim)
    framed = sorted(shared, key=lambda line: (-len(shared[line]), -jaccard(wanted, _tokens(line.sentence.text))))
    by_turns = chain.from_iterable(zip_longest(*(page.lead for page in pages)))
    return Ranking(framed, [line for line in by_turns if line]), shared


def subject(pages: Sequence[AnnotatedPage]) -> str:
    """The title of the page that a claim names first."""
    return next((line.sentence.title for page in pages for line in page.lead), "")


def into_lead(outside: Sequence[Line], lead: Sequence[Line]) -> dict[Line, Line]:
    """The one-to-one mapping with the most similarity in all. A sentence left without a like partner is dropped."""
    if not outside or not lead:
        return {}
    rows, columns = ([_tokens(line.sentence.text) for line in lines] for lines in (outside, lead))
    similarity = np.array([[jaccard(row, column) for column in columns] for row in rows])
    pairs = zip(*linear_sum_assignment(similarity, maximize=True), strict=True)
    return {outside[row]: lead[column] for row, column in pairs if similarity[row, column]}


def jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first | second), 1)


def _tokens(text: str) -> set[str]:
    return set(words(fold(text)))
