"""From the models' outputs to probabilities that hold on claims that they were not trained on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from claimdesk.language.terms import absent_terms, terms
from claimdesk.verify.cases import AGAINST, CONTEXT, FOR, Case, Judgement, Probabilities

# Keeps the logarithm of a probability finite.
FLOOR = 1e-4
# A model that gives SUPPORTED less than this is against it.
LEAST_SUPPORT = 0.3
# With this for SUPPORTED, no label reaches its bar, and a claim goes on to the next model if there is one.
DISPUTED = 0.45
# Two doubts that the cases for calibration are too tidy to show, in log-odds. Both were chosen on the dev sets.
# The more pages are read, the likelier it is that one of them only echoes the claim.
FREE_PAGES, MAX_PAGES, DOUBT_PER_PAGE = 2, 5, 1.0
# In a long claim that is read against many sentences, a model overlooks details.
FREE_TERMS, FREE_SENTENCES, DOUBT_PER_LOG_TERM = 12, 3, 2.0


def softmax(logits: NDArray[np.floating[Any]]) -> Probabilities:
    powers = np.exp(logits.astype(np.float64) - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)  # type: ignore[no-any-return]


class Linear(BaseModel, frozen=True):
    weights: list[list[float]]
    bias: list[float]

    def probabilities(self, features: Probabilities) -> Probabilities:
        return softmax(features @ np.array(self.weights).T + self.bias)


class Calibration(BaseModel, frozen=True):
    """`evidence` picks the sentences that later models read, and `shown` those that a person does.

    `verdicts` has an entry for each model whose outputs are calibrated. `unread` is the confidence where no model ran.
    """

    evidence: Linear
    shown: Linear
    verdicts: dict[str, Linear]
    unread: float

    def scores(self, case: Case, judgement: Judgement) -> Probabilities:
        return self.evidence.probabilities(evidence_features(case, judgement))[:, 1]


def calibrated(fitted: Linear | None, case: Case, judgement: Judgement) -> Probabilities:
    """Without a fit, the last model is taken at its word. A fit may leave out the last features."""
    assert judgement.uncalibrated is not None
    if not fitted:
        return judgement.uncalibrated
    return fitted.probabilities(verdict_features(case, judgement)[: len(fitted.weights[0])])


def discounted(probabilities: Probabilities, case: Case, judgement: Judgement) -> Probabilities:
    """What SUPPORTED and REFUTED lose goes to UNSURE."""
    pages = len({(case.candidates[i].page, case.candidates[i].sentence.title) for i in judgement.read})
    doubts = np.array([DOUBT_PER_PAGE * max(min(pages, MAX_PAGES) - FREE_PAGES, 0), 0])
    if len(judgement.read) > FREE_SENTENCES:
        doubts += DOUBT_PER_LOG_TERM * np.log(max((1 + len(set(terms(case.claim.text)))) / FREE_TERMS, 1))
    kept = probabilities[:CONTEXT] * np.exp(-doubts)
    decided = kept / (kept + 1 - probabilities[:CONTEXT])
    return np.append(decided, 1 - decided.sum())


def pooled(own: Probabilities, earlier: Probabilities, weight: float) -> Probabilities:
    """Their weighted geometric mean, in which a model that all but rules a verdict out is not outvoted.

    A smaller model is surest of SUPPORTED where the claim has just the evidence's words, whoever did what to whom.
    So the earlier ones cannot carry that verdict against this one. They only leave the claim in doubt.
    """
    product = own**weight * earlier ** (1 - weight)
    if product.argmax() == FOR and own[FOR] < max(own[AGAINST], LEAST_SUPPORT):
        return np.append(DISPUTED, own[AGAINST:] / own[AGAINST:].sum() * (1 - DISPUTED))
    return np.asarray(product / product.sum())


def evidence_features(case: Case, judgement: Judgement) -> Probabilities:
    likelihoods = [candidate.likelihood for candidate in case.candidates]
    return np.asarray(np.log(np.stack([likelihoods, judgement.utility, 1 - judgement.utility], axis=1) + FLOOR))


def missing_terms(case: Case, judgement: Judgement) -> set[str]:
    """Those of the claim that are in none of the sentences that were read."""
    return absent_terms(case.claim.text, *(text for s in case.sentences(judgement.read) for text in (s.title, s.text)))


def verdict_features(case: Case, judgement: Judgement) -> Probabilities:
    """The last model's output, and how hard the case is: a long claim, or one that its evidence words otherwise."""
    assert judgement.uncalibrated is not None
    wanted, missing = set(terms(case.claim.text)), missing_terms(case, judgement)
    hardness = [np.log1p(len(wanted)), len(missing) / max(len(wanted), 1), np.log1p(len(missing))]
    return np.concatenate([np.log(judgement.uncalibrated + FLOOR), hardness])
