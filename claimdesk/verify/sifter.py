"""Where the page is clear and the sentence is not, a relevance model reads each sentence of the shortlist."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from claimdesk.evidence.corpus.shortlist import Candidate
from claimdesk.inference.backends import Logits
from claimdesk.inference.model import Model
from claimdesk.verify.inquiry import Inquiry
from claimdesk.verify.layout import lay_out
from claimdesk.verify.reader import softmax

# The shortlist is unsure when its best few have less than this of the likelihood.
BEST_FEW, SURE = 5, 0.7
# A claim that is off the corpus's subject is unsure too. It is spread over pages, and has little of any sentence.
ONE_PAGE = 0.8
MIN_COVERAGE = 0.35


def sift(model: Model, inquiries: Sequence[Inquiry]) -> None:
    unclear = [inquiry for inquiry in inquiries if _worth_sifting(inquiry.candidates)]
    cases = [(inquiry.claim, [c.sentence]) for inquiry in unclear for c in inquiry.candidates]
    outputs = iter(model.run([layout.tokens for layout in lay_out(model.vocabulary, cases, claim_first=True)]))
    for inquiry in unclear:
        inquiry.begin_with(_reordered(inquiry.candidates, np.array([next(outputs)[0][0] for _ in inquiry.candidates])))


def _reordered(candidates: Sequence[Candidate], relevance: Logits) -> list[Candidate]:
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
