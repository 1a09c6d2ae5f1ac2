"""Training and running SURFACE's networks on encoded claims, with the paper's settings."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from claimdesk.papers.surface.networks import USEFUL, Batch, Shape
from claimdesk.papers.surface.training.encoding import Encoded
from claimdesk.training.metrics import Prediction, verification_scores
from claimdesk.verify.cases import LABELS

LEARNING_RATE, DECAY, MOMENTUM = 0.01, 1e-6, 0.9
ADAM_DECAY = 1e-3
# The paper gives no batch size.
BATCH_SIZE = 256

Scores = dict[str, float | None]


class Selection:
    """Each claim's K + M sentences, padded with -1, and which of them are its annotators' evidence."""

    def __init__(self, encoded: Encoded, k: int, m: int) -> None:
        self.encoded = encoded
        self.labels = torch.tensor([LABELS.index(gold.label) for gold in encoded.gold])
        self.taken = [ranking.take(k, m) for ranking in encoded.rankings]
        useful = []
        for gold, rows in zip(encoded.gold, self.taken, strict=True):
            evidence = frozenset().union(*gold.groups)
            useful += [not evidence.isdisjoint(encoded.keys[row]) for row in rows]
        self._rows = torch.tensor([rows + [-1] * (k + m - len(rows)) for rows in self.taken], dtype=torch.long)
        self._useful = torch.zeros_like(self._rows).masked_scatter(self._rows >= 0, torch.tensor(useful).long())

    def batch(self, claims: Tensor) -> tuple[Batch, Tensor]:
        """With each sentence's true utility."""
        owners, places = (self._rows[claims] >= 0).nonzero(as_tuple=True)
        rows, encoded = self._rows[claims[owners], places], self.encoded
        batch = Batch(
            encoded.claims.index_select(0, claims),
            encoded.sentences.index_select(0, rows),
            owners,
            encoded.lengths[rows],
        )
        return batch, self._useful[claims[owners], places]


@dataclass(frozen=True)
class Training:
    """The defaults are the paper's."""

    epochs: int = 50
    l2: float = 0
    adam: bool = False

    def optimizer(self, network: nn.Module) -> torch.optim.Optimizer:
        weights, biases = ([p for p in network.parameters() if p.ndim == dimensions] for dimensions in (2, 1))
        groups: list[dict[str, Any]] = [{"params": weights, "weight_decay": 2 * self.l2}, {"params": biases}]
        if self.adam:
            return torch.optim.Adam(groups, fused=True)
        return torch.optim.SGD(groups, LEARNING_RATE, MOMENTUM, fused=True)


def fit(shape: Shape, selection: Selection, claims: Tensor, training: Training) -> nn.Module:
    torch.manual_seed(0)
    network = shape.network(selection.encoded.claims.shape[1])
    optimizer, decay = training.optimizer(network), ADAM_DECAY if training.adam else DECAY
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: 1 / (1 + decay * step))
    for _ in range(training.epochs):
        for some in torch.split(claims[torch.randperm(len(claims))], BATCH_SIZE):
            batch, useful = selection.batch(some)
            logits = network(batch)
            loss = cross_entropy(logits.labels, selection.labels[some])
            if logits.utility is not None and len(useful):
                loss = loss + cross_entropy(logits.utility, useful)
            optimizer.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimizer.step()
            schedule.step()
    return network.eval()


@torch.no_grad()
def scores(network: nn.Module, selection: Selection, claims: Tensor) -> dict[str, Scores]:
    """Of `all` the sentences as retrieved and, for a model that rates them, of those `filtered` by utility."""
    logits = network(selection.batch(claims)[0])
    labels = [LABELS[column] for column in logits.labels.argmax(1).tolist()]
    shown = {"all": [selection.taken[claim] for claim in claims.tolist()]}
    if logits.utility is not None:
        useful = iter((logits.utility.argmax(1) == USEFUL).tolist())
        shown["filtered"] = [[row for row in rows if next(useful)] for rows in shown["all"]]
    encoded = selection.encoded
    return {
        name: verification_scores(
            [
                (encoded.gold[claim], Prediction(label, tuple(encoded.keys[row] for row in rows)))
                for claim, label, rows in zip(claims.tolist(), labels, evidence, strict=True)
            ]
        )
        for name, evidence in shown.items()
    }
