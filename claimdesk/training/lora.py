"""Low-rank adaptation: train thin factors beside the frozen layers, and ship only those."""

import torch
from torch import Tensor, nn

from claimdesk.inference.network import Network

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


def adapt(network: Network, rank: int, frozen_layers: int) -> None:
    """Leave trainable the heads and, above `frozen_layers`, the layer norms and new factors."""
    network.encoder.requires_grad_(False)
    for layer in network.encoder.encoder.layer[frozen_layers:]:
        for name, module in list(layer.named_modules()):
            if isinstance(module, nn.Linear):
                layer.set_submodule(name, LowRank(module, rank))
            elif isinstance(module, nn.LayerNorm):
                module.requires_grad_(True)


def adapter_of(network: Network) -> dict[str, Tensor]:
    """What training changed, in the form that `apply_adapter` takes."""
    adapter = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            module, _, kind = name.rpartition(".")
            key = f"{module}.weight.{kind}" if kind in ("up", "down") else name
            adapter[key] = (parameter.detach() * (SCALE if kind == "up" else 1)).half().cpu().contiguous()
    return adapter
