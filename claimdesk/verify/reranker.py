"""Where the page is clear and the sentence is not, a relevance model reads each sentence of the shortlist."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.inference.backends import Logits
from claimdesk.inference.model import Model
from claimdesk.records.evidence import Candidate
from claimdesk.records.verdicts import Reason
from claimdesk.verify.calibration import softmax
from claimdesk.verify.cases import Case
from claimdesk.verify.layout import lay_out

# The shortlist is unsure when its best few have less than this of the likelihood.
BEST_FEW, SURE = 5, 0.7
# A claim that is off the corpus's subject is unsure too. It is spread over pages, and has little of any sentence.
ONE_PAGE = 0.8
MIN_COVERAGE = 0.35
# Where no sentence has this logit, the page only shares words with the claim.
MIN_RELEVANCE = 0


@dataclass(frozen=True)
class Reranker:
    model: Model

    def rerank(self, cases: Sequence[Case]) -> list[Case]:
        """The cases, with those that are worth it put in order."""
        unclear = {index: case for index, case in enumerate(cases) if _worth_reranking(case.candidates)}
        ordered = dict(zip(unclear, self.order(list(unclear.values())), strict=True))
        return [ordered.get(index, case) for index, case in enumerate(cases)]

    def order(self, cases: Sequence[Case]) -> list[Case]:
        """Each case with its most relevant candidates first. If none is relevant, all are set aside."""
        pairs = [(case.claim.text, [c.sentence]) for case in cases for c in case.candidates]
        layouts = lay_out(self.model.vocabulary, pairs, claim_first=True)
        relevance = (logits[0] for logits, *_ in self.model.run([layout.tokens for layout in layouts]))
        return [_reordered(case, np.array([next(relevance) for _ in case.candidates])) for case in cases]


def _reordered(case: Case, relevance: Logits) -> Case:
    if relevance.max() < MIN_RELEVANCE:
        return Case(case.claim, (), case.candidates + case.set_aside, case.reason or Reason.NO_EVIDENCE, reranked=True)
    likelihoods = softmax((relevance + np.log([candidate.likelihood + 1e-9 for candidate in case.candidates])) / 2)
    order = np.argsort(-likelihoods, kind="stable")
    candidates = tuple(replace(case.candidates[index], likelihood=float(likelihoods[index])) for index in order)
    return replace(case, candidates=candidates, reranked=True)


def _worth_reranking(candidates: Sequence[Candidate]) -> bool:
    if len(candidates) <= BEST_FEW or sum(c.likelihood for c in candidates[:BEST_FEW]) >= SURE:
        return False
    by_page: dict[str, float] = defaultdict(float)
    for candidate in candidates:
        by_page[candidate.page] += candidate.likelihood
    on_subject = max(candidate.coverage for candidate in candidates) >= MIN_COVERAGE
    return on_subject and max(by_page.values()) >= ONE_PAGE * sum(by_page.values())
