"""Low-rank adaptation: train thin factors beside the frozen layers, and ship only those."""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor, nn

SCALE = 2.0


class LowRank(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        bound = frozen.in_features**-0.5
        self.down = nn.Parameter(torch.empty(rank, frozen.in_features).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, inputs: Tensor) -> Tensor:
        change = (inputs @ self.down.T).flatten(0, -2)
        outputs = self.frozen(inputs.flatten(0, -2)).addmm_(change, self.up.T.to(change.dtype), alpha=SCALE)
        return outputs.unflatten(0, inputs.shape[:-1])  # type: ignore[no-any-return]


def adapt(network: Any, rank: int, frozen_layers: int) -> None:
    """Leave trainable the heads and, above `frozen_layers`, the layer norms and new factors."""
    network.encoder.requires_grad_(False)
    for layer in network.encoder.encoder.layer[frozen_layers:]:
        for name, module in list(layer.named_modules()):
            if isinstance(module, nn.Linear):
                layer.set_submodule(name, LowRank(module, rank))
            elif isinstance(module, nn.LayerNorm):
                module.requires_grad_(True)


def adapter_of(network: nn.Module) -> dict[str, Tensor]:
    """What training changed, in the form that `apply_adapter` takes."""
    return {key: (values.detach() * scale).half().cpu().contiguous() for key, values, scale in _trained(network)}


@torch.no_grad()
def carry_on_from(network: nn.Module, adapter: dict[str, Tensor]) -> None:
    for key, values, scale in _trained(network):
        values.copy_(adapter[key] / scale)


def _trained(network: nn.Module) -> Iterator[tuple[str, Tensor, float]]:
    """Each trainable parameter, with its key and its scale in an adapter."""
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            module, _, kind = name.rpartition(".")
            yield f"{module}.weight.{kind}" if kind in ("up", "down") else name, parameter, SCALE if kind == "up" else 1
