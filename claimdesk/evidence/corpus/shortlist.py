"""From a claim to the few corpus sentences that are worth a transformer's time."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from claimdesk.evidence.corpus.features import Matrix, Query, Related
from claimdesk.evidence.corpus.passages import Passage
from claimdesk.evidence.corpus.search import Corpus, Hit
from claimdesk.evidence.corpus.turns import TURNS
from claimdesk.evidence.origins import Origins
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate
from claimdesk.records.languages import ENGLISH

WEIGHTS_FILE = "shortlist.json"
RELATED_FILE = "related.json"

# The rarest terms decide a search, and the commonest take most of its time.
SEARCHED_TERMS = 12
PASSAGES = 6
SECOND_HOP_PASSAGES = 2
SHORTLIST = 20
# A sentence with less of the claim than this is not the first half of its evidence.
MIN_FIRST_HOP_COVERAGE = 0.5

Allow = Callable[[Passage], bool]


@dataclass(frozen=True, slots=True)
class FoundSentences:
    """The passages found for a claim. Each feature has a row for each of their sentences."""

    passages: list[Passage]
    features: dict[str, Matrix]

    def place(self, row: int) -> tuple[Passage, int]:
        """The row's passage, and its sentence's index there."""
        for passage in self.passages:
            if row < len(passage.sentences):
                return passage, row
            row -= len(passage.sentences)
        raise IndexError(row)

    @property
    def places(self) -> list[tuple[Passage, int]]:
        return [(passage, index) for passage in self.passages for index in range(len(passage.sentences))]


def gather(corpus: Corpus, claim: str, related: Related, allow: Allow | None = None) -> FoundSentences:
    """Search for the claim, then once more among the pages that its best sentence names."""
    query = Query(corpus, claim, related)
    searched = corpus.search(query.terms[:SEARCHED_TERMS], query.mentions, PASSAGES)
    hits = [hit for hit in searched if not allow or allow(hit.passage)]
    if not hits:
        return FoundSentences([], {})
    columns = query.measure(hits)
    best = int(np.argmax(columns["covers_claim"] + 0.3 * columns["named_first"] + 0.2 * columns["page_score"]))
    best_passage, best_index = FoundSentences([hit.passage for hit in hits], columns).place(best)
    missing = (1 - columns["present"][best]) * query.weights
    # A step is taken only from a page that the claim names. One from a chance find leads further astray.
    leads_on = columns["named"][best] and columns["covers_claim"][best] >= MIN_FIRST_HOP_COVERAGE
    mentions = corpus.mentions(best_passage.sentences[best_index]) if leads_on else []
    named = {mention.name for mention in mentions if mention.capitalised}.difference(best_passage.names)

    if named and missing.any():
        missing_terms = [term for term, weight in zip(query.terms, missing, strict=True) if weight]
        seen = {(hit.passage.page, hit.passage.offset) for hit in hits}
        further = [
            Hit(hit.passage, 0)
            for hit in corpus.search_named(missing_terms, sorted(named), SECOND_HOP_PASSAGES)
            if (hit.passage.page, hit.passage.offset) not in seen and (not allow or allow(hit.passage))
        ]
        if further:
            more = query.measure(further)
            columns = {name: np.concatenate([columns[name], more[name]]) for name in columns}
            hits += further

    is_named = np.array([not named.isdisjoint(hit.passage.names) for hit in hits], np.float32)
    second_hop = is_named.repeat([len(hit.passage.sentences) for hit in hits])
    columns["opens_second_hop"] = second_hop * columns.pop("opens")
    columns["completes_best"] = second_hop * (columns.pop("present") @ missing) / max(missing.sum(), 1e-6)
    return FoundSentences([hit.passage for hit in hits], columns)


@dataclass(frozen=True)
class Shortlister:
    """A linear model over word overlap, titles and links."""

    weights: Mapping[str, float]
    related: Related

    @classmethod
    def load(cls, folder: Path) -> "Shortlister":
        return cls(*(orjson.loads((folder / name).read_bytes()) for name in (WEIGHTS_FILE, RELATED_FILE)))

    def find(self, corpus: Corpus, claim: str, allow: Allow | None = None, length: int = SHORTLIST) -> list[Candidate]:
        """The likeliest first."""
        found = gather(corpus, claim, self.related, allow)
        if not found.passages:
            return []
        scores = np.array(list(self.weights.values())) @ np.array([found.features[name] for name in self.weights])
        likelihoods = np.exp(scores - scores.max())
        likelihoods /= likelihoods.sum()
        rows = np.argsort(-scores, kind="stable")[:length]
        coverages = found.features["covers_claim"]
        best = zip(rows.tolist(), likelihoods[rows].tolist(), coverages[rows].tolist(), strict=True)
        candidates: dict[tuple[str, str], Candidate] = {}
        for row, likelihood, coverage in best:
            passage, index = found.place(row)
            candidate = Candidate(passage.sentence(index), likelihood, coverage, passage.page)
            candidates.setdefault((passage.title, passage.sentences[index]), candidate)
        return list(candidates.values())


@dataclass(frozen=True)
class CorpusRetriever:
    """Finds candidates in one version of the corpus."""

    corpus: Corpus
    shortlister: Shortlister
    length: int = SHORTLIST

    def retrieve(self, claims: Sequence[Claim]) -> list[list[Candidate]]:
        """A document that a claim was taken from is no evidence for it."""
        with TURNS.taken():
            return list(map(self._find, claims))

    def _find(self, claim: Claim) -> list[Candidate]:
        corpus = self.corpus.in_language(claim.language or ENGLISH)
        return self.shortlister.find(corpus, claim.text, Origins(claim).allow, self.length)
