"""From a claim to the few corpus sentences that are worth a transformer's time."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

from claimdesk.corpus.passages import Passage
from claimdesk.corpus.search import Corpus, Hit, Mention
from claimdesk.corpus.terms import page_names, terms
from claimdesk.detect.sentences import fitting_pieces
from claimdesk.records import Sentence
from claimdesk.text import storable

PASSAGES = 6
SECOND_HOP_PASSAGES = 2
SHORTLIST = 10
# The rarest terms decide a search. More than this only slow it.
MAX_QUERY_TERMS = 32

FEATURES = (
    "covers_claim",
    "covers_without_title",
    "covers_beyond_title",
    "covers_rare_here",
    "word_pairs",
    "has_number",
    "length",
    "opens_page",
    "opens_named_page",
    "title_covers_claim",
    "claim_covers_title",
    "named",
    "named_first",
    "page_score",
    "second_hop",
    "opens_second_hop",
    "completes_best",
)

Matrix = NDArray[np.float32]
_NUMBER = re.compile(r" \d")


@dataclass(frozen=True, slots=True)
class Candidate:
    """`likelihood` sums to one over a claim's sentences. `coverage` is the share of the claim it has, by rarity."""

    sentence: Sentence
    page: str
    likelihood: float
    coverage: float


@dataclass(frozen=True, slots=True)
class Pool:
    """Every sentence of the passages found for a claim, a row of `features` each."""

    places: list[tuple[Passage, int]]
    features: Matrix


class _Query:
    """A claim's terms, weighted by rarity, and how sentences measure against them."""

    def __init__(self, corpus: Corpus, claim: str) -> None:
        claim = corpus.respelt(claim)
        ordered = terms(claim)
        self.terms = sorted(dict.fromkeys(ordered), key=corpus.rarity, reverse=True)[:MAX_QUERY_TERMS]
        self.mentions = corpus.mentions(claim)
        self._needles = [f" {term} " for term in self.terms]
        self._pairs = [f" {first} {second} " for first, second in pairwise(ordered[: 2 * MAX_QUERY_TERMS])]
        self._has_number = any(term[0].isdigit() for term in self.terms)
        rarity = np.array([corpus.rarity(term) for term in self.terms], np.float32)
        self.weights = rarity / max(rarity.sum(), 1e-6)
        longest = [m for m in self.mentions if not any(m.within(other) for other in self.mentions)]
        self._named = {m.name: m for m in reversed(longest)}

    def present(self, texts: Sequence[str]) -> Matrix:
        return _contains(texts, self._needles)

    def mention_of(self, passage: Passage) -> Mention | None:
        return next((self._named[name] for name in passage.names if name in self._named), None)

    def features(self, hits: Sequence[Hit]) -> dict[str, Matrix]:
        passages = [hit.passage for hit in hits]
        sizes = [len(passage.terms) for passage in passages]
        texts = [text for passage in passages for text in passage.terms]
        mentions = [self.mention_of(passage) for passage in passages]
        titles = [terms(_known_as(passage, mention)) for passage, mention in zip(passages, mentions, strict=True)]

        def by_passage(values: object) -> Matrix:
            return np.repeat(np.asarray(values, np.float32), sizes, axis=0)

        in_sentence = self.present(texts)
        in_title = by_passage(self.present([f" {' '.join(title)} " for title in titles]))
        beyond_title = (1 - in_title) * self.weights
        rare_here = np.log((len(texts) + 1) / (in_sentence.sum(0) + 0.5)) * in_sentence.any(0)
        opens = np.array([p.offset + i == 0 for p in passages for i in range(len(p.terms))], np.float32)
        named = by_passage([m is not None and m.capitalised for m in mentions])
        best_score = max(max(hit.score for hit in hits), 1e-6)
        return {
            "present": np.maximum(in_sentence, in_title),
            "covers_claim": np.maximum(in_sentence, in_title) @ self.weights,
            "covers_without_title": in_sentence @ self.weights,
            "covers_beyond_title": (in_sentence * beyond_title).sum(1) / (beyond_title.sum(1) + 0.05),
            "covers_rare_here": in_sentence @ rare_here / max(rare_here.sum(), 1e-6),
            "word_pairs": _contains(texts, self._pairs).sum(1) / max(len(self._pairs), 1),
            "has_number": np.array([self._has_number and bool(_NUMBER.search(t)) for t in texts], np.float32),
            "length": np.log1p(np.array([text.count(" ") for text in texts], np.float32)),
            "opens_page": opens,
            "opens_named_page": opens * named,
            "title_covers_claim": in_title @ self.weights,
            "claim_covers_title": in_title.sum(1) / by_passage([max(len(set(title)), 1) for title in titles]),
            "named": named,
            "named_first": by_passage([m is not None and m.first <= 1 for m in mentions]),
            "page_score": by_passage([hit.score / best_score for hit in hits]),
        }


def _known_as(passage: Passage, mention: Mention | None) -> str:
    """A page that the claim calls by an alias is measured under that name."""
    return mention.name if mention and mention.name not in page_names(passage.title) else passage.title


def _contains(texts: Sequence[str], needles: Sequence[str]) -> Matrix:
    found = bytes([needle in text for text in texts for needle in needles])
    return np.frombuffer(found, np.uint8).reshape(len(texts), len(needles)).astype(np.float32)


def gather(corpus: Corpus, claim: str, allow: Callable[[Passage], bool] = lambda _: True) -> Pool:
    """Search for the claim, then once more among the pages that its best sentence names."""
    query = _Query(corpus, claim)
    hits = [hit for hit in corpus.search(query.terms, query.mentions, PASSAGES) if allow(hit.passage)]
    if not hits:
        return Pool([], np.empty((0, len(FEATURES)), np.float32))
    places = _places(hits)
    columns = query.features(hits)
    best = int(np.argmax(columns["covers_claim"] + 0.3 * columns["named_first"] + 0.2 * columns["page_score"]))
    best_passage, best_index = places[best]
    missing = (1 - columns["present"][best]) * query.weights
    named = {m.name for m in corpus.mentions(best_passage.sentences[best_index]) if m.capitalised}
    named -= set(best_passage.names)

    if named and missing.any():
        missing_terms = [term for term, weight in zip(query.terms, missing, strict=True) if weight]
        seen = {(hit.passage.page, hit.passage.offset) for hit in hits}
        further = [
            Hit(hit.passage, 0)
            for hit in corpus.search_named(missing_terms, sorted(named), SECOND_HOP_PASSAGES)
            if (hit.passage.page, hit.passage.offset) not in seen and allow(hit.passage)
        ]
        if further:
            more = query.features(further)
            columns = {name: np.concatenate([columns[name], more[name]]) for name in columns}
            places += _places(further)

    second_hop = np.array([not named.isdisjoint(passage.names) for passage, _ in places], np.float32)
    columns["second_hop"] = second_hop
    columns["opens_second_hop"] = second_hop * columns["opens_page"]
    columns["completes_best"] = second_hop * (columns["present"] @ missing) / max(missing.sum(), 1e-6)
    return Pool(places, np.stack([columns[name] for name in FEATURES], axis=1).astype(np.float32))


def _places(hits: Sequence[Hit]) -> list[tuple[Passage, int]]:
    return [(hit.passage, index) for hit in hits for index in range(len(hit.passage.sentences))]


def shortlist_given(claim: str, sentences: Sequence[Sentence]) -> list[Candidate]:
    """A user's own sentences, those with most of the claim first. Their titles tell their pages apart."""
    wanted = set(terms(claim))
    pieces = [replace(s, text=piece) for s in sentences for piece in fitting_pieces(storable(s.text))]
    shares = {s: len(wanted.intersection(terms(f"{s.title} {s.text}"))) / max(len(wanted), 1) for s in pieces}
    best = sorted(shares, key=shares.__getitem__, reverse=True)[:SHORTLIST]
    return [Candidate(s, s.title or s.text, 1 / len(best), shares[s]) for s in best]


class Shortlister:
    """A linear model over word overlap, titles and links."""

    def __init__(self, weights: dict[str, float]) -> None:
        self._weights = np.array([weights[name] for name in FEATURES], np.float32)

    @classmethod
    def load(cls, file: Path) -> "Shortlister":
        return cls(orjson.loads(file.read_bytes()))

    def best(self, pool: Pool) -> list[Candidate]:
        if not pool.places:
            return []
        scores = pool.features @ self._weights
        likelihoods = np.exp(scores - scores.max())
        likelihoods /= likelihoods.sum()
        coverage = pool.features[:, FEATURES.index("covers_claim")]
        candidates: dict[tuple[str, str], Candidate] = {}
        for row in np.argsort(-scores, kind="stable")[:SHORTLIST]:
            passage, index = pool.places[row]
            candidate = Candidate(passage.sentence(index), passage.page, float(likelihoods[row]), float(coverage[row]))
            candidates.setdefault((passage.title, passage.sentences[index]), candidate)
        return list(candidates.values())
