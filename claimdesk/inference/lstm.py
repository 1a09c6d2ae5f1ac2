"""The claim-extraction paper's baseline: a two-layer LSTM on fixed word vectors."""

from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from claimdesk.inference.spec import ModelSpec

VECTORS_FILE = "vectors.safetensors"
HIDDEN_SIZE = 300
LAYERS = 2


class Lstm(nn.Module):
    def __init__(self, spec: ModelSpec, base: Path) -> None:
        super().__init__()
        vectors = load_file(base / VECTORS_FILE)["vectors"].float()
        self.words = nn.Embedding.from_pretrained(vectors, freeze=True)  # type: ignore[no-untyped-call]
        self.lstm = nn.LSTM(vectors.shape[1], HIDDEN_SIZE, LAYERS, batch_first=True)
        self.head = nn.Linear(HIDDEN_SIZE, len(spec.labels))
        self.eval()

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        """Logits from the state at each input's last token."""
        states, _ = self.lstm(self.words(ids))
        last = mask - torch.cat([mask[:, 1:], mask[:, :1] * 0], dim=1)
        return (self.head((states * last.unsqueeze(-1).to(states.dtype)).sum(1)),)
