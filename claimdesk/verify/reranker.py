"""Where the page is clear and the sentence is not, a relevance model reads each sentence of the shortlist."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.inference.model import Model
from claimdesk.records.evidence import Candidate
from claimdesk.records.verdicts import Reason
from claimdesk.verify.calibration import softmax
from claimdesk.verify.cases import Case
from claimdesk.verify.layout import lay_out
from claimdesk.verify.retelling import leading_page, likelihood_of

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
        scored = dict(zip(unclear, self.scored(list(unclear.values())), strict=True))
        return [_reordered(scored[index]) if index in scored else case for index, case in enumerate(cases)]

    def scored(self, cases: Sequence[Case]) -> list[Case]:
        """Each case with the relevance of all its candidates. No sentence is read twice."""
        unread = [[c.sentence for c in case.candidates if c.sentence not in case.relevance] for case in cases]
        pairs = [(case.claim.text, [sentence]) for case, some in zip(cases, unread, strict=True) for sentence in some]
        layouts = lay_out(self.model.vocabulary, pairs, claim_first=True)
        logits = (float(logits[0]) for logits, *_ in self.model.run([layout.tokens for layout in layouts]))
        return [
            replace(case, relevance={**case.relevance, **{sentence: next(logits) for sentence in some}})
            for case, some in zip(cases, unread, strict=True)
        ]


def has_a_relevant_sentence(case: Case, least: float = MIN_RELEVANCE) -> bool:
    return any(case.relevance[candidate.sentence] >= least for candidate in case.candidates)


def _reordered(case: Case) -> Case:
    """With its most relevant candidates first. If none is relevant, all are set aside."""
    if not has_a_relevant_sentence(case):
        set_aside = case.candidates + case.set_aside
        return replace(case, candidates=(), set_aside=set_aside, reason=case.reason or Reason.NO_EVIDENCE)
    relevance = np.array([case.relevance[candidate.sentence] for candidate in case.candidates])
    likelihoods = softmax((relevance + np.log([candidate.likelihood + 1e-9 for candidate in case.candidates])) / 2)
    order = np.argsort(-likelihoods, kind="stable")
    candidates = tuple(replace(case.candidates[index], likelihood=float(likelihoods[index])) for index in order)
    return replace(case, candidates=candidates)


def _worth_reranking(candidates: Sequence[Candidate]) -> bool:
    if len(candidates) <= BEST_FEW or likelihood_of(candidates[:BEST_FEW]) >= SURE:
        return False
    _, likelihood = leading_page(candidates)
    return likelihood >= ONE_PAGE and max(candidate.coverage for candidate in candidates) >= MIN_COVERAGE
