"""From the models' outputs to probabilities that hold on claims that they were not trained on."""

from pathlib import Path

import numpy as np
from pydantic import BaseModel

from claimdesk.verify.inquiry import Inquiry, Link
from claimdesk.verify.reader import LABELS, Probabilities, softmax

_FLOOR = 1e-4


class Linear(BaseModel, frozen=True):
    weights: list[list[float]]
    bias: list[float]

    def probabilities(self, features: Probabilities) -> Probabilities:
        return softmax(features @ np.array(self.weights).T + self.bias)


class Calibration(BaseModel, frozen=True):
    """`evidence` picks the sentences that later models read, and `shown` those that a person does.

    `verdicts` has an entry for each model whose readings are calibrated. `unread` is the confidence where no model ran.
    """

    evidence: Linear
    shown: Linear
    verdicts: dict[str, Linear]
    unread: float

    @classmethod
    def load(cls, file: Path) -> "Calibration":
        return cls.model_validate_json(file.read_bytes())

    def scores(self, inquiry: Inquiry) -> Probabilities:
        return self.evidence.probabilities(evidence_features(inquiry))[:, 1]

    def shown_scores(self, inquiry: Inquiry) -> Probabilities:
        return self.shown.probabilities(shown_features(inquiry))[:, 1]

    def verdict(self, model: str, inquiry: Inquiry) -> Probabilities:
        """The referee is taken at its word. Fitted to FEVER, it would learn the habits that it should offset."""
        if not (fitted := self.verdicts.get(model)):
            return inquiry.readings[-1]
        return fitted.probabilities(verdict_features(inquiry, len(fitted.weights[0]) // len(LABELS)))


def evidence_features(inquiry: Inquiry) -> Probabilities:
    likelihoods = [candidate.likelihood for candidate in inquiry.candidates]
    return np.asarray(np.log(np.stack([likelihoods, inquiry.utility, 1 - inquiry.utility], axis=1) + _FLOOR))


def shown_features(inquiry: Inquiry) -> Probabilities:
    best_page = inquiry.candidates[inquiry.ranked()[0]].page
    own = [
        (c.likelihood > 0, c.coverage, c.page == best_page, i in inquiry.links, *inquiry.links.get(i, Link()))
        for i, c in enumerate(inquiry.candidates)
    ]
    return np.column_stack([own, np.log(inquiry.scores + _FLOOR), evidence_features(inquiry)])


def verdict_features(inquiry: Inquiry, last_readings: int) -> Probabilities:
    return np.log(np.concatenate(inquiry.readings[-last_readings:]) + _FLOOR)
