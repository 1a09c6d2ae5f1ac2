"""Earlier fact-checks for a text. Words and a quick model find candidates, and a careful model reads the close ones."""

import math
import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache

from claimdesk.inference.runtime import Runtime
from claimdesk.language.terms import terms
from claimdesk.match.embedding import (
    STORED_WIDTH,
    Embedded,
    Embedder,
    Vectors,
    cosines_with,
    highest,
    spelt_out,
    stacked,
)
from claimdesk.match.relations import RelationJudge
from claimdesk.match.words import WordIndex
from claimdesk.records.documents import FactCheck
from claimdesk.records.languages import ENGLISH, ENGLISH_ALONE
from claimdesk.records.matches import Relation, Space

if TYPE_CHECKING:
    from claimdesk.match.multilingual import Found, MultilingualIndex, Worded

MAX_MATCHES = 5
MAX_SHOWN = 3
CANDIDATES = 8
# A score is a cosine plus this much for each shared word that is as rare as can be.
RARE_WORD = 0.18
# Nothing is shown unless the best candidate reaches this. The careful model reads those that are near the best.
CLOSE, NEAR_BEST = 0.85, 0.25
# Where the order of matches that are not shown is wanted too, it reads from here up.
WORTH_ORDERING = 0.7
# A text on a much-checked subject is like many fact-checks, so a match must stand out from the runners-up.
SHOWN, CROWD = 0.785, 0.4
# A small collection has no runners-up to speak of, and its words all seem rare.
LEAST_CROWD, LARGE_COLLECTION = 0.8, 5000
# The careful model seldom adds more than this to a score, so it need not read a candidate that is further from the bar.
MAX_GAIN = 0.15
CAREFUL_VECTORS_KEPT = 10_000


@dataclass(frozen=True, slots=True)
class Match:
    """`shown` says whether it is close enough to put before a person. Only then is its `relation` judged."""

    id: int
    score: float
    shown: bool
    relation: Relation | None = None


@dataclass(frozen=True, slots=True)
class _Entry:
    id: int
    claim: str
    wording: str


@dataclass(slots=True)
class _Candidate:
    """Its score for shared words alone, and with each model's cosine."""

    row: int
    words: float
    quick: float
    careful: float | None = None


def wording(factcheck: FactCheck) -> str:
    title = factcheck.title or ""
    if title in ("", factcheck.claim):
        return factcheck.claim
    return f"{title}{'' if title[-1] in '.?!' else '.'} {factcheck.claim}"


class FactCheckIndex:
    """Several threads may match at once, while none adds."""

    def __init__(self, runtime: Runtime, languages: Collection[str] = ENGLISH_ALONE) -> None:
        self._multilingual = None if tuple(languages) == ENGLISH_ALONE else _multilingual_index(runtime, languages)
        self._runtime = runtime
        self._words = WordIndex()
        self._rows: dict[int, int] = {}
        self._entries: list[_Entry] = []
        self._vectors = np.empty((0, STORED_WIDTH), np.float32)
        self._careful_vectors: LRUCache[str, Vectors] = LRUCache(CAREFUL_VECTORS_KEPT)
        self._using_kept = threading.Lock()

    def add(self, ids: Sequence[int], factchecks: Sequence[FactCheck], vectors: Vectors) -> None:
        """A known id is replaced."""
        rows, texts = [self._rows.setdefault(id, len(self._rows)) for id in ids], list(map(wording, factchecks))
        english = np.ones(len(texts), bool)
        if self._multilingual:
            worded = list(map(self._multilingual.worded, texts))
            self._multilingual.put(rows, worded)
            english[:] = [one.language == ENGLISH for one in worded]
        for id, factcheck, row, text, is_english in zip(ids, factchecks, rows, texts, english, strict=True):
            self._entries[row : row + 1] = [_Entry(id, factcheck.claim, text)]
            self._words.put(row, terms(text) if is_english else [])
        self._vectors.resize((len(self._rows), STORED_WIDTH), refcheck=False)
        self._vectors[rows] = vectors * english[:, None]  # the English models' likeness to other languages is noise

    def match(self, texts: Sequence[Embedded], *, order_all: bool = False) -> list[list[Match]]:
        """For each text, the fact-checks that may be shown, best first. `order_all` adds the nearest of the others."""
        if not self._entries:
            return [[] for _ in texts]
        english = self._in_english([text for text in texts if Space.QUICK in text.vectors], order_all)
        if not (index := self._multilingual):
            return [english[text.text] for text in texts]
        worded = [index.worded(text.text, text.language) for text in texts]
        found = index.find(worded, stacked(texts, Space.MULTILINGUAL), order_all=order_all)
        return [self._joined(index, worded[at], english.get(text.text, []), found[at]) for at, text in enumerate(texts)]

    def _joined(
        self, index: "MultilingualIndex", text: "Worded", english: Sequence[Match], found: Sequence["Found"]
    ) -> list[Match]:
        """What the English models matched, if anything, and then what the multilingual ones did."""
        matches = {match.id: match for match in english}
        for one in found:
            entry, room = self._entries[one.row], sum(match.shown for match in matches.values()) < MAX_SHOWN
            if one.shown and room:
                relation = index.relation(text, index.worded(entry.claim))
                matches[entry.id] = Match(entry.id, round(one.score, 4), shown=True, relation=relation)
            else:
                matches.setdefault(entry.id, Match(entry.id, round(one.score, 4), shown=False))
        return _best_with_all_shown(list(matches.values()))

    def _in_english(self, texts: Sequence[Embedded], order_all: bool) -> dict[str, list[Match]]:
        rows = cosines_with(self._vectors, stacked(texts, Space.QUICK))
        found = {one.text: self._candidates(one.text, row, order_all) for one, row in zip(texts, rows, strict=True)}
        worth_reading = {text: self._worth_reading(some, order_all) for text, some in found.items()}
        self._read_carefully({text: some for text, some in worth_reading.items() if some})
        return self._with_relations({text: self._matches(some) for text, some in found.items()})

    def _candidates(self, text: str, cosines: Vectors, order_all: bool) -> list[_Candidate]:
        words = RARE_WORD * self._words.scores(terms(spelt_out(text)))
        scores = cosines + words
        if scores.max() < CLOSE and not order_all:
            return []
        return [_Candidate(row, float(words[row]), float(scores[row])) for row in highest(scores, CANDIDATES)]

    def _worth_reading(self, candidates: list[_Candidate], order_all: bool) -> list[_Candidate]:
        if not candidates or candidates[0].quick < WORTH_ORDERING:
            return []
        least = max(candidates[0].quick - NEAR_BEST, 0 if order_all else self._bar(candidates) - MAX_GAIN)
        return [candidate for candidate in candidates if candidate.quick >= least]

    def _bar(self, candidates: list[_Candidate]) -> float:
        """The score that a match needs to be shown."""
        if not candidates or candidates[0].quick < CLOSE:
            return math.inf
        least = LEAST_CROWD if len(self._entries) < LARGE_COLLECTION else 0
        return SHOWN + CROWD * max(fmean([candidate.quick for candidate in candidates[2:]] or [0]), least)

    def _read_carefully(self, close: dict[str, list[_Candidate]]) -> None:
        wanted = {self._entries[candidate.row].wording for some in close.values() for candidate in some}
        with self._using_kept:
            known = {text: self._careful_vectors[text] for text in wanted if text in self._careful_vectors}
        if texts := [*close, *(wanted - known.keys())]:
            known |= zip(texts, self._careful.embed(texts), strict=True)
            with self._using_kept:
                self._careful_vectors.update({text: known[text].copy() for text in wanted})
        for text, some in close.items():
            for candidate in some:
                candidate.careful = candidate.words + float(known[text] @ known[self._entries[candidate.row].wording])

    def _matches(self, candidates: list[_Candidate]) -> list[Match]:
        bar = self._bar(candidates)
        ranked = sorted(candidates, key=lambda c: (c.careful is not None, c.careful or c.quick), reverse=True)
        return [
            Match(
                self._entries[candidate.row].id,
                round(candidate.careful or candidate.quick, 4),
                shown=rank < MAX_SHOWN and min(candidate.careful or 0, candidate.quick + MAX_GAIN) >= bar,
            )
            for rank, candidate in enumerate(ranked[:MAX_MATCHES])
        ]

    def _with_relations(self, nearest: dict[str, list[Match]]) -> dict[str, list[Match]]:
        shown = [(text, match.id) for text, some in nearest.items() for match in some if match.shown]
        pairs = [(text, self._entries[self._rows[id]].claim) for text, id in shown]
        relations = dict(zip(shown, self._judge.relate(pairs), strict=True)) if shown else {}
        return {
            text: [replace(m, relation=relations.get((text, m.id))) for m in some] for text, some in nearest.items()
        }

    @cached_property
    def _judge(self) -> RelationJudge:
        return RelationJudge(self._runtime)

    @cached_property
    def _careful(self) -> Embedder:
        return Embedder("careful", self._runtime)


def _multilingual_index(runtime: Runtime, languages: Collection[str]) -> "MultilingualIndex":
    from claimdesk.match.multilingual import MultilingualIndex  # it imports SciPy, which English does without

    return MultilingualIndex(runtime, languages)


def _best_with_all_shown(matches: Sequence[Match]) -> list[Match]:
    """In their order. A shown one in another language has few shared words, and may be far down it."""
    kept = sorted(matches, key=lambda match: not match.shown)[:MAX_MATCHES]
    return [match for match in matches if match in kept]
