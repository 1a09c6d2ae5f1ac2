"""Small linear models, fitted exactly."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import cross_entropy

from claimdesk.verify.calibration import Linear

WEIGHT_DECAY = 1e-3
# On the summed loss, so that more rows can overrule it.
LOGISTIC_DECAY = 1.0


def minimise(loss: Callable[[Tensor], Tensor], *shape: int, decay: float = WEIGHT_DECAY) -> Tensor:
    weights = torch.zeros(shape, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimizer.zero_grad()
        value = loss(weights) + decay * weights.square().sum()
        value.backward()  # type: ignore[no-untyped-call]
        return value

    optimizer.step(step)  # type: ignore[no-untyped-call]
    return weights.detach().double().round(decimals=4)


def logistic(features: ArrayLike, labels: ArrayLike, classes: int, row_weights: ArrayLike = 1) -> Linear:
    inputs, wanted = torch.tensor(np.array(features), dtype=torch.float32), torch.tensor(np.array(labels)).long()
    scale = torch.tensor(np.array(row_weights), dtype=torch.float32)

    def loss(weights: Tensor) -> Tensor:
        return (scale * cross_entropy(inputs @ weights[:, 1:].T + weights[:, 0], wanted, reduction="none")).mean()

    fitted = minimise(loss, classes, inputs.shape[1] + 1, decay=LOGISTIC_DECAY / len(wanted))
    return Linear(weights=fitted[:, 1:].tolist(), bias=fitted[:, 0].tolist())
