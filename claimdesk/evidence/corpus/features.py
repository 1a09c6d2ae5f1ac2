"""How each sentence of some passages measures against a claim, by words alone."""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray

from claimdesk.evidence.corpus.passages import Passage
from claimdesk.evidence.corpus.search import Corpus, Hit, Mention, outermost
from claimdesk.language.terms import page_names

Matrix = NDArray[np.float32]
# For a term, those that mean nearly the same, with their similarity.
Related = Mapping[str, Mapping[str, float]]

# The rarest terms decide a search. More than this only slow it.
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
        # Each word that may stand for a term has a row here, with its nearness to every term. Row 0 is for the rest.
        alike = [
            (other, column, similarity)
            for column, term in enumerate(self.terms)
            for other, similarity in related.get(term, {}).items()
        ]
        self._kinds = {
            word: row for row, word in enumerate(dict.fromkeys([*self.terms, *(word for word, *_ in alike)]), 1)
        }
        self._nearness = np.zeros((len(self._kinds) + 1, len(self.terms)), np.float32)
        for other, column, similarity in alike:
            self._nearness[self._kinds[other], column] = (similarity - UNRELATED) / (SYNONYMOUS - UNRELATED)
        self._nearness[1 : len(self.terms) + 1] = np.diag(np.full(len(self.terms), np.inf))

    def measure(self, hits: Sequence[Hit]) -> dict[str, Matrix]:
        """A row for each sentence. `present` has a column for each term, and the others are features."""
        passages = [hit.passage for hit in hits]
        texts = [text for passage in passages for text in passage.terms]
        mentions = [next((self._named[name] for name in p.names if name in self._named), None) for p in passages]
        titles = list(map(self._terms_of, map(_known_as, passages, mentions)))
        owners = np.repeat(np.arange(len(passages)), [len(passage.terms) for passage in passages])

        def by_passage(values: object) -> Matrix:
            return np.asarray(values, np.float32)[owners]

        sentences = [text.split() for text in texts]
        exact, alike = self._matches(sentences)
        in_title = by_passage(self._matches(titles)[0])
        present, beyond = np.maximum(exact, in_title), 1 - in_title
        alike *= beyond
        weight_beyond = beyond @ self.weights + 0.05
        rare_here = np.log((len(texts) + 1) / ((exact + alike).sum(0) + 0.5)) * (exact + alike).any(0)
        same_passage = (owners[1:] == owners[:-1])[:, None]
        nearby = np.zeros_like(exact)
        nearby[1:] = exact[:-1] * same_passage
        nearby[:-1] = np.maximum(nearby[:-1], exact[1:] * same_passage)

        detail = np.minimum(beyond.sum(1) / DETAILED_TERMS, 1)
        opens = np.array([p.offset + i == 0 for p in passages for i in range(len(p.terms))], np.float32)
        named = by_passage([m is not None and m.capitalised for m in mentions])
        page_score = by_passage([hit.score for hit in hits]) / max(max(hit.score for hit in hits), 1e-6)
        length = np.array([len(sentence) + 2 for sentence in sentences], np.float32)
        return {
            "present": present,
            "opens": opens,
            "covers_claim": present @ self.weights,
            "covers_beyond_title": (exact * beyond) @ self.weights / weight_beyond,
            "covers_rare_here": exact @ rare_here / max(rare_here.sum(), 1e-6),
            "paraphrases": alike @ self.weights / weight_beyond,
            "rare_terms": (exact * beyond) @ rare_here / 10,
            "rare_terms_paraphrased": alike @ rare_here / 10,
            "rare_terms_nearby": (nearby * (1 - present)) @ rare_here / 10,
            "density": (exact * beyond + alike).sum(1) / length,
            "has_number": np.array([self._has_number and bool(_NUMBER.search(t)) for t in texts], np.float32),
            "length": np.log(length),
            "length_for_detail": np.log(length) * detail,
            "opens_page": opens * np.exp(-3 * detail),
            "opens_named_page": opens * named * np.exp(-3 * detail),
            "title_covers_claim": in_title @ self.weights,
            "claim_covers_title": in_title.sum(1) / by_passage([max(len(set(title)), 1) for title in titles]),
            "named": named,
            "named_for_detail": named * detail,
            "named_first": by_passage([m is not None and m.first <= 1 for m in mentions]),
            "page_score": page_score,
            "page_score_for_detail": page_score * detail,
        }

    def _matches(self, texts: Sequence[Sequence[str]]) -> tuple[Matrix, Matrix]:
        """Which of the claim's terms each text has, and how near it comes to each of the others."""
        rows = np.repeat(np.arange(len(texts)), list(map(len, texts)))
        kinds = np.fromiter(map(self._kinds.get, chain.from_iterable(texts), repeat(0)), np.intp, len(rows))
        found = np.flatnonzero(kinds)
        matches = np.zeros((len(texts), len(self.terms)), np.float32)
        np.maximum.at(matches, rows[found], self._nearness[kinds[found]])
        exact = np.isinf(matches)
        return exact.astype(np.float32), np.where(exact, np.float32(0), matches)


def _known_as(passage: Passage, mention: Mention | None) -> str:
    """A page that the claim calls by an alias is measured under that name."""
    return mention.name if mention and mention.name not in page_names(passage.title) else passage.title
