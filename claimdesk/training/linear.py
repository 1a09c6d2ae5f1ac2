"""Small linear models, fitted exactly."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn.functional import cross_entropy

from claimdesk.verify.calibration import Linear

WEIGHT_DECAY = 1e-3


def minimise(loss: Callable[[Tensor], Tensor], *shape: int) -> Tensor:
    weights = torch.zeros(shape, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimizer.zero_grad()
        value = loss(weights) + WEIGHT_DECAY * weights.square().sum()
        value.backward()  # type: ignore[no-untyped-call]
        return value

    optimizer.step(step)  # type: ignore[no-untyped-call]
    return weights.detach().double().round(decimals=4)


def logistic(features: ArrayLike, labels: ArrayLike, classes: int) -> Linear:
    inputs, wanted = torch.tensor(np.array(features), dtype=torch.float32), torch.tensor(np.array(labels)).long()
    fitted = minimise(lambda w: cross_entropy(inputs @ w[:, 1:].T + w[:, 0], wanted), classes, inputs.shape[1] + 1)
    return Linear(weights=fitted[:, 1:].tolist(), bias=fitted[:, 0].tolist())
