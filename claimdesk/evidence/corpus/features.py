"""How each sentence of some passages measures against a claim, by words alone."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from claimdesk.evidence.corpus.passages import Passage
from claimdesk.evidence.corpus.search import Corpus, Hit, Mention, outermost
from claimdesk.evidence.corpus.sieve import Sieve, Sifted
from claimdesk.language.terms import page_names

Matrix = NDArray[np.float32]
# For a term, those that mean nearly the same, with their similarity.
Related = Mapping[str, Mapping[str, float]]

# Beyond so many of the rarest, a term changes no ranking.
MAX_QUERY_TERMS = 32
# A related term counts for nothing at the first similarity, and as the term itself at the second.
UNRELATED, SYNONYMOUS = 0.3, 0.8
# A claim with this many terms beyond a page's title is about a detail, which the page's opening seldom has.
DETAILED_TERMS = 12

_NUMBER = re.compile(r" \d")


class Query:
    """A claim's terms, weighted by rarity, and the pages that it names."""

    def __init__(self, corpus: Corpus, claim: str, related: Related) -> None:
        claim = corpus.respelt(claim)
        self._terms_of = corpus.terms
        self.terms = sorted(dict.fromkeys(corpus.terms(claim)), key=corpus.rarity, reverse=True)[:MAX_QUERY_TERMS]
        self.mentions = corpus.mentions(claim)
        rarity = np.array([corpus.rarity(term) for term in self.terms], np.float32)
        self.weights = rarity / max(rarity.sum(), 1e-6)
        self._named = {m.name: m for m in reversed(outermost(self.mentions))}
        self._has_number = any(term[0].isdigit() for term in self.terms)
        # Each word that may stand for a term has a row here, with its nearness to every term.
        alike = [related.get(term, {}) for term in self.terms]
        rows = {word: row for row, word in enumerate(dict.fromkeys(chain(self.terms, *alike)))}
        self._sieve = Sieve(rows)
        self._nearness = np.zeros((len(rows), len(self.terms)), np.float32)
        for column, others in enumerate(alike):
            for other, similarity in others.items():
                self._nearness[rows[other], column] = (similarity - UNRELATED) / (SYNONYMOUS - UNRELATED)
        self._nearness[: len(self.terms)] = np.diag(np.full(len(self.terms), np.inf))

    def measure(self, hits: Sequence[Hit]) -> dict[str, Matrix]:
        """A row for each sentence. `present` has a column for each term, and the others are features."""
        passages = [hit.passage for hit in hits]
        texts = list(chain.from_iterable(passage.terms for passage in passages))
        mentions = [next((self._named[name] for name in p.names if name in self._named), None) for p in passages]
        titles = list(map(self._terms_of, map(_known_as, passages, mentions)))
        owners = np.arange(len(passages)).repeat([len(passage.terms) for passage in passages])

        def by_passage(values: object) -> Matrix:
            return np.asarray(values, np.float32).take(owners, axis=0)

        sifted = self._sieve.sift([*texts, *map(" ".join, titles)])
        exact, alike = self._matches(sifted)
        exact, alike, in_title = exact[: len(texts)], alike[: len(texts)], by_passage(exact[len(texts) :])
        present, beyond = np.maximum(exact, in_title), 1 - in_title
        alike *= beyond
        exact_beyond = exact * beyond
        weight_beyond = beyond @ self.weights + 0.05
        found_here = (exact + alike).sum(0)
        rare_here = np.log((len(texts) + 1) / (found_here + 0.5)) * (found_here > 0)
        same_passage = owners[1:] == owners[:-1]
        nearby = np.zeros_like(exact)
        nearby[1:] = exact[:-1] * same_passage[:, None]
        nearby[:-1] = np.maximum(nearby[:-1], exact[1:] * same_passage[:, None])

        detail = np.minimum(beyond.sum(1) / DETAILED_TERMS, 1)
        opens = by_passage([passage.offset == 0 for passage in passages])
        opens[1:] *= ~same_passage
        opens_page = opens * np.exp(-3 * detail)
        named = by_passage([m is not None and m.capitalised for m in mentions])
        page_score = by_passage([hit.score for hit in hits]) / max(max(hit.score for hit in hits), 1e-6)
        length = sifted.lengths[: len(texts)].astype(np.float32) + 2
        return {
            "present": present,
            "opens": opens,
            "covers_claim": present @ self.weights,
            "covers_beyond_title": exact_beyond @ self.weights / weight_beyond,
            "covers_rare_here": exact @ rare_here / max(rare_here.sum(), 1e-6),
            "paraphrases": alike @ self.weights / weight_beyond,
            "rare_terms": exact_beyond @ rare_here / 10,
            "rare_terms_paraphrased": alike @ rare_here / 10,
            "rare_terms_nearby": (nearby * (1 - present)) @ rare_here / 10,
            "density": (exact_beyond + alike).sum(1) / length,
            "has_number": _with_numbers(texts) if self._has_number else np.zeros_like(length),
            "length": np.log(length),
            "length_for_detail": np.log(length) * detail,
            "opens_page": opens_page,
            "opens_named_page": opens_page * named,
            "title_covers_claim": in_title @ self.weights,
            "claim_covers_title": in_title.sum(1) / by_passage([max(len(set(title)), 1) for title in titles]),
            "named": named,
            "named_for_detail": named * detail,
            "named_first": by_passage([m is not None and m.first <= 1 for m in mentions]),
            "page_score": page_score,
            "page_score_for_detail": page_score * detail,
        }

    def _matches(self, sifted: Sifted) -> tuple[Matrix, Matrix]:
        """Which of the claim's terms each text has, and how near it comes to each of the others."""
        # NumPy is several times quicker at these with one index than with two.
        nearness = self._nearness.take(sifted.words, axis=0).ravel()
        (near,) = (nearness > 0).nonzero()
        found, columns = np.divmod(near, len(self.terms))
        matches = np.zeros((len(sifted.lengths), len(self.terms)), np.float32)
        np.maximum.at(matches.ravel(), sifted.texts[found] * len(self.terms) + columns, nearness[near])
        exact = np.isinf(matches)
        return exact.astype(np.float32), np.where(exact, np.float32(0), matches)


def _with_numbers(texts: Sequence[str]) -> Matrix:
    return np.array(list(map(bool, map(_NUMBER.search, texts))), np.float32)


def _known_as(passage: Passage, mention: Mention | None) -> str:
    """A page that the claim calls by an alias is measured under that name."""
    return mention.name if mention and mention.name not in page_names(passage.title) else passage.title
