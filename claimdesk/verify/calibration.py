"""From the models' outputs to probabilities that hold on claims that they were not trained on."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from claimdesk.verify.cases import LABELS, Case, Judgement, Probabilities

# Keeps the logarithm of a probability finite.
FLOOR = 1e-4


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

    def probabilities(self, model: str, judgement: Judgement) -> Probabilities:
        """A model without an entry is taken at its word."""
        if not (fitted := self.verdicts.get(model)):
            return judgement.outputs[-1]
        return fitted.probabilities(verdict_features(judgement, len(fitted.weights[0]) // len(LABELS)))


def evidence_features(case: Case, judgement: Judgement) -> Probabilities:
    likelihoods = [candidate.likelihood for candidate in case.candidates]
    return np.asarray(np.log(np.stack([likelihoods, judgement.utility, 1 - judgement.utility], axis=1) + FLOOR))


def verdict_features(judgement: Judgement, last_outputs: int) -> Probabilities:
    return np.log(np.concatenate(judgement.outputs[-last_outputs:]) + FLOOR)
