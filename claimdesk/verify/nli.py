"""Natural language inference: in one pass, a model rates a claim and each of the sentences beside it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from claimdesk.inference.backends import Logits
from claimdesk.inference.model import Model
from claimdesk.verify.calibration import softmax
from claimdesk.verify.cases import NO_BEARING, Probabilities
from claimdesk.verify.layout import Layout, Pair, lay_out


@dataclass(frozen=True, slots=True)
class Prediction:
    """`labels` has a probability for each Label. `bearings` has a row for each sentence, a column for each Bearing."""

    labels: Probabilities
    bearings: Probabilities | None


def predict_groups(model: Model, groups: Sequence[Sequence[Pair]]) -> list[list[Prediction]]:
    """Several claims' pairs, in one batch."""
    predictions = iter(predict(model, [pair for group in groups for pair in group]))
    return [[next(predictions) for _ in group] for group in groups]


def predict(model: Model, pairs: Sequence[Pair]) -> list[Prediction]:
    if not pairs:
        return []
    layouts = lay_out(model.vocabulary, pairs, claim_first=model.spec.claim_first)
    outputs = iter(model.run([layout.tokens for layout in layouts if any(layout.spans)]))
    return [
        _prediction(layout, *next(outputs)) if any(layout.spans) else Prediction(NO_BEARING, None) for layout in layouts
    ]


def _prediction(layout: Layout, logits: Logits, token_logits: Logits | None = None) -> Prediction:
    if token_logits is None:
        return Prediction(softmax(logits), None)
    read = [index for index, span in enumerate(layout.spans) if span]
    starts, ends = np.array([span for span in layout.spans if span]).T
    sums = token_logits.cumsum(0, np.float64)
    bearings = np.tile(NO_BEARING, (len(layout.spans), 1))
    bearings[read] = softmax((sums[ends - 1] - sums[starts - 1]) / (ends - starts)[:, None])
    return Prediction(softmax(logits), bearings)
