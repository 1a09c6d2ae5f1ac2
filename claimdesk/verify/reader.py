"""A model that reads a claim with its sentences, and rates the verdict and each sentence in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from claimdesk.inference.backends import Logits
from claimdesk.inference.model import Model
from claimdesk.records.evidence import Bearing
from claimdesk.records.verdicts import Label
from claimdesk.verify.layout import Case, Layout, lay_out

Probabilities = NDArray[np.float64]

# The models' columns. A label and the bearing that leads to it share one.
LABELS, BEARINGS = tuple(Label), tuple(Bearing)
FOR, AGAINST, CONTEXT = range(3)
_UNREAD = np.eye(3)[CONTEXT]


@dataclass(frozen=True, slots=True)
class Reading:
    """`verdict` has a probability for each Label. `bearings` has a row for each sentence, a column for each Bearing."""

    verdict: Probabilities
    bearings: Probabilities | None


def softmax(logits: Logits | Probabilities) -> Probabilities:
    powers = np.exp(logits.astype(np.float64) - logits.max(-1, keepdims=True))
    return powers / powers.sum(-1, keepdims=True)  # type: ignore[no-any-return]


def read_each(model: Model, groups: Sequence[Sequence[Case]]) -> list[list[Reading]]:
    """Several claims' cases, in one batch."""
    readings = iter(read(model, [case for group in groups for case in group]))
    return [[next(readings) for _ in group] for group in groups]


def read(model: Model, cases: Sequence[Case]) -> list[Reading]:
    layouts = lay_out(model.vocabulary, cases, claim_first=model.spec.claim_first)
    outputs = iter(model.run([layout.tokens for layout in layouts if any(layout.spans)]))
    return [_reading(layout, *next(outputs)) if any(layout.spans) else Reading(_UNREAD, None) for layout in layouts]


def _reading(layout: Layout, logits: Logits, token_logits: Logits | None = None) -> Reading:
    if token_logits is None:
        return Reading(softmax(logits), None)
    read = [index for index, span in enumerate(layout.spans) if span]
    starts, ends = np.array([span for span in layout.spans if span]).T
    sums = token_logits.cumsum(0, np.float64)
    bearings = np.tile(_UNREAD, (len(layout.spans), 1))
    bearings[read] = softmax((sums[ends - 1] - sums[starts - 1]) / (ends - starts)[:, None])
    return Reading(softmax(logits), bearings)
