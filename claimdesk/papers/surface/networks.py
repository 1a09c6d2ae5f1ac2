"""The paper's three models. The numbers in brackets are its equations'."""

from typing import Literal, NamedTuple

import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn.functional import cosine_similarity, gumbel_softmax

from claimdesk.records.verdicts import Label

TEMPERATURE = 0.5
USELESS, USEFUL = range(2)
# Cosines of averaged vectors crowd together. Spreading them is only a change of scale in the next layer's weights.
COSINE_CENTRE, COSINE_SCALE = 0.6, 10


class Batch(NamedTuple):
    """`sentences` has all the claims' evidence. `owners` has each one's claim, and `lengths` its number of words."""

    claims: Tensor
    sentences: Tensor
    owners: Tensor
    lengths: Tensor

    def average(self, values: Tensor, weights: Tensor | None = None) -> Tensor:
        """Over each claim's sentences. A claim with none gets zeros."""
        weights = values.new_ones(len(values)) if weights is None else weights
        totals = values.new_zeros(len(self.claims)).index_add(0, self.owners, weights)
        shares = (weights / totals[self.owners].clamp(min=1))[:, None]
        return values.new_zeros(len(self.claims), values.shape[1]).index_add(0, self.owners, values * shares)


class Logits(NamedTuple):
    """The softmax of [4], [12], [13], [23] and [24] is left to the loss or the caller."""

    labels: Tensor
    utility: Tensor | None


class Shape(BaseModel, frozen=True):
    kind: Literal["plain", "multitask", "gumbel"]
    layers: int
    dropout: float = 0
    hidden: int = 100

    def network(self, width: int) -> nn.Module:
        kinds = {"plain": Verifier, "multitask": Multitask, "gumbel": GumbelMultitask}
        return kinds[self.kind](self, width)  # type: ignore[no-any-return]

    def stack(self, width: int) -> nn.Sequential:
        sizes = [width] + [self.hidden] * (self.layers - 1)
        return nn.Sequential(
            *(nn.Sequential(nn.Linear(size, self.hidden), nn.ReLU(), nn.Dropout(self.dropout)) for size in sizes)
        )


def cosine(first: Tensor, second: Tensor) -> Tensor:
    return (cosine_similarity(first, second)[:, None] - COSINE_CENTRE) * COSINE_SCALE


class Verifier(nn.Module):
    def __init__(self, shape: Shape, width: int) -> None:
        super().__init__()
        self.hidden = shape.stack(2 * width + 1)
        self.label = nn.Linear(shape.hidden, len(Label))

    def forward(self, batch: Batch) -> Logits:
        evidence = batch.average(batch.sentences, batch.lengths)  # the mean over all of their words
        joined = torch.cat([batch.claims, evidence, cosine(batch.claims, evidence)], 1)  # [1]
        return Logits(self.label(self.hidden(joined)), None)  # [2-4]


class Multitask(nn.Module):
    def __init__(self, shape: Shape, width: int, evidence_copies: int = 1) -> None:
        super().__init__()
        self.claim = shape.stack(width)
        self.evidence = shape.stack(width + 1)
        self.label = nn.Linear(shape.hidden * (1 + evidence_copies), len(Label))
        self.utility = nn.Linear(shape.hidden * evidence_copies, 2)

    def forward(self, batch: Batch) -> Logits:
        claims = self.claim(batch.claims)  # [5-7], [14-16]
        joined = torch.cat([batch.sentences, cosine(batch.claims[batch.owners], batch.sentences)], 1)  # [8], [17]
        sentences = self.weigh(self.evidence(joined))  # [9-10], [18-19]
        labels = self.label(torch.cat([claims, batch.average(sentences)], 1))  # [11-12], [22-23]
        return Logits(labels, self.utility(sentences))  # [13], [24]

    def weigh(self, sentences: Tensor) -> Tensor:
        return sentences


class GumbelMultitask(Multitask):
    def __init__(self, shape: Shape, width: int) -> None:
        super().__init__(shape, width, evidence_copies=2)
        self.gate = nn.Linear(shape.hidden, 2)

    def weigh(self, sentences: Tensor) -> Tensor:
        """The noise is for training alone, so that a claim always gets the same verdict."""
        logits = self.gate(sentences)
        useful = gumbel_softmax(logits, TEMPERATURE) if self.training else (logits / TEMPERATURE).softmax(1)  # [20]
        return (sentences[:, :, None] * useful[:, None, :]).flatten(1)  # [21]
