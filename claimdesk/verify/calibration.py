"""From the models' outputs to probabilities that hold on claims that they were not trained on."""

from pathlib import Path

import numpy as np
from pydantic import BaseModel

from claimdesk.verify.inquiry import Inquiry
from claimdesk.verify.reader import Probabilities, softmax

_FLOOR = 1e-4


class Linear(BaseModel, frozen=True):
    weights: list[list[float]]
    bias: list[float]

    def probabilities(self, features: Probabilities) -> Probabilities:
        return softmax(features @ np.array(self.weights).T + self.bias)


class Calibration(BaseModel, frozen=True):
    """`verdicts` has a model for each depth of the cascade. `unread` is the confidence where no model ran."""

    evidence: Linear
    verdicts: list[Linear]
    unread: float

    @classmethod
    def load(cls, file: Path) -> "Calibration":
        return cls.model_validate_json(file.read_bytes())

    def scores(self, inquiry: Inquiry) -> Probabilities:
        return self.evidence.probabilities(evidence_features(inquiry))[:, 1]

    def verdict(self, inquiry: Inquiry) -> Probabilities:
        return self.verdicts[len(inquiry.readings) - 1].probabilities(verdict_features(inquiry))


def evidence_features(inquiry: Inquiry) -> Probabilities:
    likelihoods = [candidate.likelihood for candidate in inquiry.candidates]
    return np.asarray(np.log(np.stack([likelihoods, inquiry.utility, 1 - inquiry.utility], axis=1) + _FLOOR))


def verdict_features(inquiry: Inquiry) -> Probabilities:
    return np.log(np.concatenate(inquiry.readings) + _FLOOR)
