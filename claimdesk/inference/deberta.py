"""A quicker form of DeBERTa's relative attention, with the same result.

The stock layer scores every token against all 512 positions and then gathers. This one scores
only the distances that the sequence has, and lines them up by reshaping. In single precision
that takes a sixth off the whole model's time (benchmarks/conversion.py).
"""

from types import MethodType
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers.models.deberta_v2.modeling_deberta_v2 import (
    DisentangledSelfAttention,
    make_log_bucket_position,
)

from claimdesk.inference.attention import FusedAttention
from claimdesk.inference.tokens import MAX_TOKENS

POSITION_TABLES = ("position_keys", "position_queries")


def quicken_deberta(encoder: Any) -> None:
    for layer in encoder.modules():
        if isinstance(layer, DisentangledSelfAttention) and _is_v3(layer):
            distances = torch.arange(MAX_TOKENS, -MAX_TOKENS - 1, -1)
            buckets = make_log_bucket_position(distances, layer.position_buckets, layer.max_relative_positions)
            rows = (buckets.long() + layer.pos_ebd_size).clamp(0, 2 * layer.pos_ebd_size - 1)
            layer.register_buffer("distance_rows", rows, persistent=False)
            layer.forward = MethodType(_attend, layer)  # type: ignore[method-assign]
            # The stock table of positions is no longer read, and building it waits for the card.
            encoder.encoder.get_rel_pos = lambda *_: None


def freeze_positions(encoder: Any) -> None:
    """Project the position embeddings once, when the weights will no longer change."""
    for layer in encoder.modules():
        if hasattr(layer, "distance_rows"):
            embeddings = encoder.encoder.get_rel_embedding()[layer.distance_rows]
            for name, table in zip(POSITION_TABLES, _project(layer, embeddings), strict=True):
                layer.register_buffer(name, table.detach().contiguous())


def _is_v3(layer: DisentangledSelfAttention) -> bool:
    return layer.share_att_key and set(layer.pos_att_type) == {"c2p", "p2c"} and layer.position_buckets > 0


def _scale(layer: Any) -> float:
    """Three scores are summed for each pair of tokens."""
    return float((3 * layer.attention_head_size) ** -0.5)


def _project(layer: Any, embeddings: Tensor) -> tuple[Tensor, Tensor]:
    """Scaled keys from the furthest distance ahead to the furthest behind, and queries the other way."""
    shape = (-1, layer.num_attention_heads, layer.attention_head_size)
    keys, queries = layer.key_proj(embeddings) * _scale(layer), layer.query_proj(embeddings.flip(0)) * _scale(layer)
    # No pair is at the last distance, and without it the width suits the GPU's matrix units.
    return keys[:-1].view(shape).transpose(0, 1), queries[:-1].view(shape).transpose(0, 1)


def _by_pair(tokens: Tensor, positions: Tensor, batch: int, length: int) -> Tensor:
    """Scores each token against 2 * length distances, and lines them up as [batch, head, token, other token]."""
    if tokens.is_cuda:  # one product a head, which spares copying the positions for each row
        products = tokens.transpose(0, 1).flatten(1, 2) @ positions.transpose(1, 2)
        by_distance = products.view(-1, batch, length, 2 * length).transpose(0, 1)
    else:
        by_distance = tokens @ positions.transpose(1, 2)
    shifted = by_distance.reshape(batch, -1, 2 * length * length)[..., length:]
    return shifted.reshape(batch, -1, length, 2 * length - 1)[..., :length]


def _attend(
    self: Any, hidden_states: Tensor, attention_mask: Tensor, *_: Any, rel_embeddings: Tensor, **__: Any
) -> tuple[Tensor, None]:
    # Every layer has the same mask, so an exported model works these sizes out once.
    batch, _one, length, _length = attention_mask.shape
    heads, scale = self.num_attention_heads, _scale(self)
    projected = [project(hidden_states) for project in (self.query_proj, self.key_proj, self.value_proj)]
    query, key, value = (states.view(batch, length, heads, -1).transpose(1, 2) for states in projected)
    first, last = MAX_TOKENS - length, MAX_TOKENS + length
    if hasattr(self, "position_keys"):
        keys, queries = self.position_keys[:, first:last], self.position_queries[:, first:last]
    else:
        keys, queries = _project(self, rel_embeddings[self.distance_rows[first : last + 1]])
    padding = (1 - attention_mask[:, :, :1].to(query.dtype)) * -1e4
    bias = _by_pair(query, keys, batch, length) + _by_pair(key, queries, batch, length).transpose(2, 3) + padding
    if torch.onnx.is_in_onnx_export():
        return FusedAttention.apply(*projected, bias, heads, scale), None  # type: ignore[no-untyped-call]
    if query.is_cuda:
        attended = scaled_dot_product_attention(query, key, value, bias.contiguous(), scale=scale)
    else:
        attended = (query * scale @ key.transpose(2, 3) + bias).softmax(-1) @ value
    return attended.transpose(1, 2).flatten(2), None
