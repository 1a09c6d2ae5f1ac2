"""Small linear models, fitted exactly."""

from collections.abc import Callable

import numpy as np
import torch
from numpy.typing import ArrayLike
from sklearn.linear_model import LogisticRegression
from torch import Tensor

from claimdesk.verify.calibration import Linear

WEIGHT_DECAY = 1e-3


def logistic(features: ArrayLike, labels: ArrayLike, classes: int, row_weights: ArrayLike | None = None) -> Linear:
    """A row of weights for each class. One that no row has is never predicted."""
    fitted = LogisticRegression(max_iter=1000).fit(features, labels, sample_weight=row_weights)
    weights, bias = np.zeros((classes, fitted.coef_.shape[1])), np.full(classes, -20.0)
    bias[fitted.classes_] = 0
    # With two classes, scikit-learn gives the second one's row alone.
    rows = fitted.classes_[-len(fitted.coef_) :]
    weights[rows], bias[rows] = fitted.coef_, fitted.intercept_
    return Linear(weights=weights.round(4).tolist(), bias=bias.round(4).tolist())


def minimise(loss: Callable[[Tensor], Tensor], *shape: int) -> Tensor:
    """For the losses that scikit-learn lacks, such as a softmax over each claim's own sentences."""
    weights = torch.zeros(shape, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def step() -> Tensor:
        optimizer.zero_grad()
        value = loss(weights) + WEIGHT_DECAY * weights.square().sum()
        value.backward()  # type: ignore[no-untyped-call]
        return value

    optimizer.step(step)  # type: ignore[no-untyped-call]
    return weights.detach().double().round(decimals=4)
