"""Where the page is clear and the sentence is not, a relevance model reads each sentence of the shortlist."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from claimdesk.inference.model import Model
from claimdesk.verify.layout import lay_out
from claimdesk.verify.reader import softmax
from claimdesk.verify.shortlist import Candidate

# The shortlist is unsure when its best few have less than this of the likelihood.
BEST_FEW, SURE = 5, 0.7
# A claim that is off the corpus's subject is unsure too. It is spread over pages, and has little of any sentence.
ONE_PAGE = 0.8
MIN_COVERAGE = 0.35


def sifted(model: Model, claim: str, candidates: list[Candidate]) -> list[Candidate]:
    if not _worth_sifting(candidates):
        return candidates
    inputs = [lay_out(model.vocabulary, claim, [c.sentence], claim_first=True).tokens for c in candidates]
    relevance = np.array([logits[0] for logits, *_ in model.run(inputs)])
    likelihoods = softmax((relevance + np.log([candidate.likelihood + 1e-9 for candidate in candidates])) / 2)
    order = np.argsort(-likelihoods, kind="stable")
    return [replace(candidates[index], likelihood=float(likelihoods[index])) for index in order]


def _worth_sifting(candidates: Sequence[Candidate]) -> bool:
    if len(candidates) <= BEST_FEW or sum(c.likelihood for c in candidates[:BEST_FEW]) >= SURE:
        return False
    by_page: dict[str, float] = defaultdict(float)
    for candidate in candidates:
        by_page[candidate.page] += candidate.likelihood
    on_subject = max(candidate.coverage for candidate in candidates) >= MIN_COVERAGE
    return on_subject and max(by_page.values()) >= ONE_PAGE * sum(by_page.values())
