"""Fact-checks in any of a desk's languages. N-grams and vectors find some, and a reranker reads the close ones."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from claimdesk.inference.encoder import MULTILINGUAL, WIDTH, Encoder
from claimdesk.inference.model import Model, load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.tokens import Tokens
from claimdesk.language.identification import language_of
from claimdesk.language.locales import locale
from claimdesk.match.differences import figures_clash
from claimdesk.match.embedding import MAX_CHARACTERS, Vectors, calmed, cosines_with, highest
from claimdesk.match.ngrams import NgramIndex, closest_passage
from claimdesk.records.evidence import Sentence
from claimdesk.records.languages import ENGLISH
from claimdesk.records.matches import Relation
from claimdesk.verify.cases import FOR
from claimdesk.verify.nli import predict


class Bar(NamedTuple):
    """What a match needs to be shown."""

    cosine: float
    relevance: float


CANDIDATES, FOREIGN_CANDIDATES, MAX_READ = 5, 2, 4
# A score is the root of the shared n-grams' weight, and so much for the cosine, one language, and the reranker's logit.
COSINE, SAME_LANGUAGE, RELEVANCE = 0.5, 0.2, 0.03
NEAR_BEST = 0.25
# Across languages no shared words vouch for a match, so it needs more.
SHOWN, SHOWN_ACROSS = Bar(cosine=0.5, relevance=1), Bar(cosine=0.65, relevance=4)
MAX_CLAIM_TOKENS, MAX_TEXT_TOKENS = 64, 128
# About as many as those tokens hold.
PASSAGE_WORDS = 70
# Two claims are the same if each supports the other this clearly. One that is far longer says more.
CLEAR, MAX_LENGTH_RATIO = 0.8, 2.5
TEXTS_PER_CHUNK = 8

_LINK = re.compile(r"https?://\S+")
# Four words or more with hyphens between them, as an article's address has its headline.
_HEADLINE = re.compile(r"(?<![^\W\d_])[^\W\d_]+(?:[-_][^\W_]+){3,}")


@dataclass(frozen=True, slots=True)
class Worded:
    text: str
    language: str


@dataclass(slots=True)
class Found:
    """`relevance` is the reranker's logit, if it has read the pair."""

    row: int
    score: float
    cosine: float
    is_foreign: bool
    relevance: float | None = None

    @property
    def may_be_shown(self) -> bool:
        return self.cosine >= (SHOWN_ACROSS if self.is_foreign else SHOWN).cosine

    @property
    def shown(self) -> bool:
        least = (SHOWN_ACROSS if self.is_foreign else SHOWN).relevance
        return self.may_be_shown and self.relevance is not None and self.relevance >= least


class MultilingualIndex:
    def __init__(self, runtime: Runtime, languages: Collection[str]) -> None:
        self._runtime = runtime
        self._expected = languages
        self._encoder = Encoder(runtime)
        self._ngrams = NgramIndex()
        self._wordings: list[Worded] = []
        self._languages = np.empty(0, "U3")
        self._vectors = np.empty((0, WIDTH), np.float32)

    def worded(self, text: str, language: str | None = None) -> Worded:
        return Worded(calmed(_LINK.sub(_headline_of, text)), language or language_of(text, self._expected))

    def put(self, rows: Sequence[int], wordings: Sequence[Worded]) -> None:
        """Each row is a known one, or the next."""
        for row, worded in zip(rows, wordings, strict=True):
            self._wordings[row : row + 1] = [worded]
            self._ngrams.put(row, worded.text, worded.language)
        self._languages = np.array([worded.language for worded in self._wordings])
        self._vectors.resize((len(self._wordings), WIDTH), refcheck=False)
        self._vectors[list(rows)] = self._encoder.embed_once([self._wordings[row].text for row in rows], "factchecks")

    def find(self, texts: Sequence[Worded], vectors: Vectors, *, order_all: bool) -> list[list[Found]]:
        """For each text, its candidates, best first. An English text gets only those in other languages.

        The reranker reads those that may be shown, and with `order_all` also those that are close to the best.
        """
        cosines = cosines_with(self._vectors, vectors)
        found = [(worded, self._candidates(worded, row)) for worded, row in zip(texts, cosines, strict=True)]
        return self._runtime.in_chunks(
            lambda chunk: [self._reranked(*one, order_all) for one in chunk], found, TEXTS_PER_CHUNK
        )

    def relation(self, claim: Worded, checked: Worded) -> Relation:
        """An opposite is only related, since telling it from a rival claim takes English's lists of words."""
        one, other = (_with_english_figures(worded) for worded in (claim, checked))
        if max(len(one), len(other)) > MAX_LENGTH_RATIO * min(len(one), len(other)) or figures_clash(one, other):
            return Relation.RELATED
        both_ways = predict(self._judge, [(one, [Sentence("", other)]), (other, [Sentence("", one)])])
        return Relation.SAME if all(read.labels[FOR] >= CLEAR for read in both_ways) else Relation.RELATED

    def _candidates(self, worded: Worded, cosines: Vectors) -> list[Found]:
        foreign = self._languages != worded.language
        scores = np.sqrt(self._ngrams.overlaps(worded.text)) + COSINE * cosines + SAME_LANGUAGE * ~foreign
        best = highest(scores, CANDIDATES) if worded.language != ENGLISH else ()
        nearest = (row for row in highest(np.where(foreign, cosines, -1), FOREIGN_CANDIDATES) if foreign[row])
        rows = sorted({*best, *nearest}, key=lambda row: (-scores[row], row))
        return [Found(int(row), float(scores[row]), float(cosines[row]), bool(foreign[row])) for row in rows]

    def _reranked(self, worded: Worded, found: list[Found], order_all: bool) -> list[Found]:
        near = [one for one in found[:MAX_READ] if one.score >= found[0].score - NEAR_BEST]
        is_close_call = len(near) > 1 and worded.language != ENGLISH
        ordered = near if any(one.may_be_shown for one in near) or (order_all and is_close_call) else []
        read = [*ordered, *(one for one in found if one.is_foreign and one.may_be_shown and one not in ordered)]
        for one, relevance in zip(read, self._relevance(worded.text, read), strict=True):
            one.relevance = relevance
        # The least relevant keeps its score, so that none falls behind those that were not read.
        least = min((one.relevance or 0 for one in ordered), default=0)
        for one in ordered:
            one.score += RELEVANCE * ((one.relevance or 0) - least)
        return sorted(found, key=lambda one: -one.score)

    def _relevance(self, text: str, found: Sequence[Found]) -> list[float]:
        if not found:
            return []
        vocabulary, claims = self._reranker.vocabulary, [self._wordings[one.row].text for one in found]
        passages = [closest_passage(text, claim, PASSAGE_WORDS) for claim in claims]
        ids, end = vocabulary.encode([*passages, *claims]), vocabulary.separator
        # XLM-RoBERTa has two separators between a query and its passage.
        pairs = [
            Tokens([vocabulary.start, *ids[claim][:MAX_CLAIM_TOKENS], end, end, *ids[passage][:MAX_TEXT_TOKENS], end])
            for claim, passage in zip(claims, passages, strict=True)
        ]
        return [float(logits[0]) for logits, *_ in self._reranker.run(pairs)]

    @cached_property
    def _reranker(self) -> Model:
        return load_model(MULTILINGUAL / "reranker", self._runtime)

    @cached_property
    def _judge(self) -> Model:
        return load_model(MULTILINGUAL / "judge", self._runtime)


def _headline_of(link: re.Match[str]) -> str:
    """A post that shares an article may say nothing of it in its own words."""
    address = unquote(link[0].partition("?")[0][:MAX_CHARACTERS])
    return re.sub("[-_]", " ", max(_HEADLINE.findall(address), key=len, default=""))


def _with_english_figures(worded: Worded) -> str:
    return worded.text if worded.language == ENGLISH else locale(worded.language).figures_in_english(worded.text)
