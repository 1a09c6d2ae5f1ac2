"""A model that reads a claim with its sentences, and rates the verdict and each sentence in one pass."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from claimdesk.inference.model import Logits, Model
from claimdesk.records import Bearing, Label, Sentence
from claimdesk.verify.layout import Layout, lay_out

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


def read(model: Model, cases: Sequence[tuple[str, Sequence[Sentence]]]) -> list[Reading]:
    claim_first = model.spec.claim_first
    layouts = [lay_out(model.vocabulary, claim, sentences, claim_first=claim_first) for claim, sentences in cases]
    outputs = iter(model.run([layout.tokens for layout in layouts if any(layout.spans)]))
    return [_reading(layout, *next(outputs)) if any(layout.spans) else Reading(_UNREAD, None) for layout in layouts]


def _reading(layout: Layout, logits: Logits, token_logits: Logits | None = None) -> Reading:
    if token_logits is None:
        return Reading(softmax(logits), None)
    bearings = [softmax(token_logits[slice(*span)].mean(0)) if span else _UNREAD for span in layout.spans]
    return Reading(softmax(logits), np.array(bearings))
