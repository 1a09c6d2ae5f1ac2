"""Low-rank adaptation with PEFT, and its factors in the form that model folders keep."""

from collections.abc import Iterator
from typing import Any

import torch
from peft import LoraConfig, inject_adapter_in_model
from torch import Tensor, nn

SCALE = 2
# PEFT's name for each factor, with its name and its scale in an adapter.
_FACTORS = {".lora_A.default.weight": (".weight.down", 1), ".lora_B.default.weight": (".weight.up", SCALE)}


def adapt(network: Any, rank: int, frozen_layers: int) -> None:
    """Leave trainable the heads and, above `frozen_layers`, the layer norms and new factors."""
    layers = network.encoder.encoder.layer[frozen_layers:]
    adapted = set(layers.modules())
    linear = [name for name, part in network.encoder.named_modules() if part in adapted and isinstance(part, nn.Linear)]
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=SCALE * rank, target_modules=linear), network.encoder)
    for part in adapted:
        if isinstance(part, nn.LayerNorm):
            part.requires_grad_(True)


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
            suffix = next((suffix for suffix in _FACTORS if name.endswith(suffix)), "")
            stored_as, scale = _FACTORS.get(suffix, ("", 1))
            yield name.removesuffix(suffix) + stored_as, parameter, scale
