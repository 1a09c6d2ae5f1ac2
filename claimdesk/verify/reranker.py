"""Where the page is clear and the sentence is not, a relevance model reads each sentence of the shortlist."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.inference.backends import Logits
from claimdesk.inference.model import Model
from claimdesk.records.evidence import Candidate
from claimdesk.verify.calibration import softmax
from claimdesk.verify.cases import Case
from claimdesk.verify.layout import lay_out

# The shortlist is unsure when its best few have less than this of the likelihood.
BEST_FEW, SURE = 5, 0.7
# A claim that is off the corpus's subject is unsure too. It is spread over pages, and has little of any sentence.
ONE_PAGE = 0.8
MIN_COVERAGE = 0.35


@dataclass(frozen=True)
class Reranker:
    model: Model

    def rerank(self, cases: Sequence[Case]) -> list[Case]:
        unclear = {i: case for i, case in enumerate(cases) if _worth_reranking(case.candidates)}
        pairs = [(case.claim.text, [c.sentence]) for case in unclear.values() for c in case.candidates]
        layouts = lay_out(self.model.vocabulary, pairs, claim_first=True)
        relevance = (logits[0] for logits, *_ in self.model.run([layout.tokens for layout in layouts]))
        return [
            _reordered(case, np.array([next(relevance) for _ in case.candidates])) if index in unclear else case
            for index, case in enumerate(cases)
        ]


def _reordered(case: Case, relevance: Logits) -> Case:
    likelihoods = softmax((relevance + np.log([candidate.likelihood + 1e-9 for candidate in case.candidates])) / 2)
    order = np.argsort(-likelihoods, kind="stable")
    return replace(case, candidates=tuple(replace(case.candidates[i], likelihood=float(likelihoods[i])) for i in order))


def _worth_reranking(candidates: Sequence[Candidate]) -> bool:
    if len(candidates) <= BEST_FEW or sum(c.likelihood for c in candidates[:BEST_FEW]) >= SURE:
        return False
    by_page: dict[str, float] = defaultdict(float)
    for candidate in candidates:
        by_page[candidate.page] += candidate.likelihood
    on_subject = max(candidate.coverage for candidate in candidates) >= MIN_COVERAGE
    return on_subject and max(by_page.values()) >= ONE_PAGE * sum(by_page.values())
