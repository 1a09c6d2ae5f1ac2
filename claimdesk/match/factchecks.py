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
from tantivy import Document, Index, Occur, Query, SchemaBuilder

from claimdesk.inference.runtime import Runtime
from claimdesk.language.terms import terms
from claimdesk.match.embedding import STORED_WIDTH, Embedder, Vectors, cosines_with, highest, spelt_out
from claimdesk.match.relations import RelationJudge
from claimdesk.records.documents import FactCheck
from claimdesk.records.languages import ENGLISH, ENGLISH_ALONE
from claimdesk.records.matches import Relation

if TYPE_CHECKING:
    from claimdesk.match.multilingual import Found, MultilingualIndex, Worded

MAX_MATCHES = 5
MAX_SHOWN = 3
CANDIDATES = 8
WORD_HITS = 500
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
CAREFUL_VECTORS_KEPT = 10_000

_SCHEMA = (
    SchemaBuilder()
    .add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    .add_unsigned_field("row", indexed=True, fast=True)
    .build()
)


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
        self._words = Index(_SCHEMA)
        self._rows: dict[int, int] = {}
        self._entries: list[_Entry] = []
        self._vectors = np.empty((0, STORED_WIDTH), np.float32)
        self._careful_vectors: LRUCache[str, Vectors] = LRUCache(CAREFUL_VECTORS_KEPT)
        self._using_kept = threading.Lock()

    def add(self, ids: Sequence[int], factchecks: Sequence[FactCheck], vectors: Vectors) -> None:
        """A known id is replaced."""
        writer = self._words.writer(num_threads=1)
        rows, texts = [self._rows.setdefault(id, len(self._rows)) for id in ids], list(map(wording, factchecks))
        english = np.ones(len(texts), bool)
        if self._multilingual:
            worded = list(map(self._multilingual.worded, texts))
            self._multilingual.put(rows, worded)
            english[:] = [one.language == ENGLISH for one in worded]
        for id, factcheck, row, text, is_english in zip(ids, factchecks, rows, texts, english, strict=True):
            if row < len(self._entries):
                writer.delete_documents_by_query(Query.term_query(_SCHEMA, "row", row))
            self._entries[row : row + 1] = [_Entry(id, factcheck.claim, text)]
            if is_english:
                writer.add_document(Document.from_dict({"terms": " ".join(terms(text)), "row": row}, _SCHEMA))
        writer.commit()
        writer.wait_merging_threads()
        self._words.reload()
        self._vectors.resize((len(self._rows), STORED_WIDTH), refcheck=False)
        self._vectors[rows] = vectors * english[:, None]  # the English models' likeness to other languages is noise

    def match(self, texts: Sequence[str], vectors: Vectors, close: float = CLOSE) -> list[list[Match]]:
        """For each text, the nearest fact-checks, best first. `vectors` are the quick model's."""
        if not self._entries:
            return [[] for _ in texts]
        if not (index := self._multilingual):
            return self._in_english(texts, vectors, close)
        worded = list(map(index.worded, texts))
        english = [place for place, one in enumerate(worded) if one.language == ENGLISH]
        nearest = dict(
            zip(english, self._in_english([texts[at] for at in english], vectors[english], close), strict=True)
        )
        found = index.find(worded, order_all=close < CLOSE)
        return [self._joined(index, worded[at], nearest.get(at, []), found[at]) for at in range(len(texts))]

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

    def _in_english(self, texts: Sequence[str], vectors: Vectors, close: float) -> list[list[Match]]:
        rows = cosines_with(self._vectors, vectors)
        found = {text: self._candidates(text, row) for text, row in zip(texts, rows, strict=True)}
        self._read_carefully({text: _near_best(some) for text, some in found.items() if some[0].quick >= close})
        matches = self._with_relations({text: self._matches(some) for text, some in found.items()})
        return [matches[text] for text in texts]

    def _candidates(self, text: str, cosines: Vectors) -> list[_Candidate]:
        searcher, words = self._words.searcher(), np.zeros_like(cosines)
        any_term = [(Occur.Should, Query.term_query(_SCHEMA, "terms", t, "freq")) for t in set(terms(spelt_out(text)))]
        hits = searcher.search(Query.boolean_query(any_term), WORD_HITS, count=False).hits
        rarest = math.log(1 + (len(cosines) - 0.5) / 1.5)
        rows = np.array(searcher.fast_field_values("row", [address for _, address in hits]), np.intp)
        words[rows] = [RARE_WORD * score / rarest for score, _ in hits]
        best = highest(cosines + words, CANDIDATES)
        return [_Candidate(row, float(words[row]), float(cosines[row] + words[row])) for row in best]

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
        least = LEAST_CROWD if len(self._entries) < LARGE_COLLECTION else 0
        crowd = max(fmean([candidate.quick for candidate in candidates[2:]] or [0]), least)
        bar = SHOWN + CROWD * crowd if candidates[0].quick >= CLOSE else math.inf
        ranked = sorted(candidates, key=lambda c: (c.careful is not None, c.careful or c.quick), reverse=True)
        return [
            Match(
                self._entries[candidate.row].id,
                round(candidate.careful or candidate.quick, 4),
                shown=rank < MAX_SHOWN and (candidate.careful or 0) >= bar,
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


def _near_best(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    return [candidate for candidate in candidates if candidate.quick >= candidates[0].quick - NEAR_BEST]
