"""Attention as one ONNX operator, which reads each head where it lies. The stock layers copy them in and out."""

from types import MethodType
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

# The first with this operator, and with a quantiser that takes a scale for each token.
OPSET = 23

_LIKE_BERT = ("BertSelfAttention", "RobertaSelfAttention", "XLMRobertaSelfAttention")


def by_head(states: Tensor, heads: int) -> Tensor:
    """From [batch, token, width] to [batch, head, token, width of a head]."""
    return torch.unflatten(states, 2, (heads, -1)).transpose(1, 2)


class FusedAttention(torch.autograd.Function):
    """For export only. `bias` is added to the scaled scores, as [batch, head or 1, token, other token]."""

    @staticmethod
    def forward(_: Any, query: Tensor, key: Tensor, value: Tensor, bias: Tensor, heads: int, scale: float) -> Tensor:
        split = (by_head(query, heads), by_head(key, heads), by_head(value, heads))
        return scaled_dot_product_attention(*split, bias, scale=scale).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, query: Any, key: Any, value: Any, bias: Any, heads: int, scale: float) -> Any:
        attended = graph.op(
            "Attention", query, key, value, bias, q_num_heads_i=heads, kv_num_heads_i=heads, scale_f=scale
        )
        return attended.setType(query.type())


def fuse_bert(network: torch.nn.Module) -> None:
    for layer in network.modules():
        if type(layer).__name__ in _LIKE_BERT:
            layer.forward = MethodType(_attend, layer)


def end_on_first_token(encoder: Any) -> None:
    """For a head that reads no other. In a model of six layers, this saves a seventh of the time."""
    if any(type(part).__name__ in _LIKE_BERT for part in encoder.modules()):
        last_layer = encoder.encoder.layer[-1]
        last_layer.forward = MethodType(_first_token, last_layer)


def _first_token(self: Any, hidden_states: Tensor, attention_mask: Tensor, *_: Any, **__: Any) -> Any:
    first = hidden_states[:, :1]
    attended = _attention(self.attention.self, first, hidden_states, attention_mask[:, :, :1])
    return self.feed_forward_chunk(self.attention.output(attended, first))


def _attend(self: Any, hidden_states: Tensor, attention_mask: Tensor, *_: Any, **__: Any) -> tuple[Tensor, None]:
    return _attention(self, hidden_states, hidden_states, attention_mask), None


def _attention(layer: Any, asking: Tensor, states: Tensor, mask: Tensor) -> Any:
    projected = layer.query(asking), layer.key(states), layer.value(states)
    return FusedAttention.apply(*projected, mask, layer.num_attention_heads, layer.attention_head_size**-0.5)  # type: ignore[no-untyped-call]
