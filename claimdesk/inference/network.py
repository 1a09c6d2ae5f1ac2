"""A transformer encoder, with a head for the whole input and one for each token."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import AutoModel, AutoModelForSequenceClassification
from transformers.utils import logging

from claimdesk.inference.deberta import freeze_positions, quicken_deberta
from claimdesk.inference.lstm import Lstm
from claimdesk.inference.spec import ADAPTER_FILE, ModelSpec

_LOADING: dict[str, Any] = {"dtype": torch.float32, "attn_implementation": "eager"}


class Network(nn.Module):
    def __init__(self, spec: ModelSpec, base: Path) -> None:
        super().__init__()
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.encoder: Any
        self.head: nn.Sequential | None = None
        if spec.base_labels:
            classifier = AutoModelForSequenceClassification.from_pretrained(base, **_LOADING)
            self.encoder, self.head = classifier.base_model, _own_head(classifier, spec.base_labels)
        else:
            self.encoder = AutoModel.from_pretrained(base, **_LOADING)
        self.encoder.pooler = None
        if spec.layers:
            self.encoder.encoder.layer = self.encoder.encoder.layer[: spec.layers]
        quicken_deberta(self.encoder)
        width = self.encoder.config.hidden_size
        self.mean_head = None if self.head else nn.Linear(width, len(spec.labels)) if spec.labels else nn.Identity()
        self.token_head = nn.Linear(width, len(spec.token_labels)) if spec.token_labels else None
        self.pooling = spec.pooling
        self.eval()

    @property
    def reads_first_token_only(self) -> bool:
        return self.token_head is None and (self.head is not None or self.pooling == "first")

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        """Logits of each input and, if there is a token head, of each token."""
        # Given a flat mask, BERT's fused attention waits for the card, to see whether it could do without one.
        shaped = mask[:, None, None].bool() if self.encoder.config._attn_implementation == "sdpa" else mask
        if getattr(self.encoder.config, "type_vocab_size", None) == 1:  # RoBERTa tells no segments apart
            segments = torch.zeros_like(segments)
        states = self.encoder(input_ids=ids, token_type_ids=segments, attention_mask=shaped).last_hidden_state
        if self.head is not None:
            logits = self.head(states[:, 0])
        else:
            assert self.mean_head is not None
            weights = mask.to(states.dtype).unsqueeze(-1)
            logits = self.mean_head(
                states[:, 0] if self.pooling == "first" else (states * weights).sum(1) / weights.sum(1)
            )
        return (logits,) if self.token_head is None else (logits, self.token_head(states))


def _own_head(classifier: Any, wanted: tuple[str, ...]) -> nn.Sequential:
    """The base model's own head. Its order of labels differs between models, so it is read from the config."""
    order = {label.lower(): int(row) for row, label in classifier.config.id2label.items()}
    rows = [order[label] for label in wanted]
    last = getattr(classifier.classifier, "out_proj", classifier.classifier)
    output = nn.Linear(last.in_features, len(rows))
    output.load_state_dict({name: values[rows] for name, values in last.state_dict().items()})
    if classifier.config.model_type == "xlm-roberta":
        return nn.Sequential(classifier.classifier.dense, nn.Tanh(), output)
    if classifier.config.model_type == "bert":
        return nn.Sequential(classifier.base_model.pooler.dense, nn.Tanh(), output)
    return nn.Sequential(classifier.pooler.dense, nn.GELU(), output)


@torch.no_grad()
def apply_adapter(network: nn.Module, adapter: dict[str, Tensor]) -> None:
    """An adapter holds whole small parameters, and low-rank factors (`.up`, `.down`) to add to large ones."""
    for name, values in adapter.items():
        if name.endswith(".up"):
            target = name.removesuffix(".up")
            network.get_parameter(target).add_(values.float() @ adapter[f"{target}.down"].float())
        elif not name.endswith(".down"):
            network.get_parameter(name).copy_(values)


def untrained_network(spec: ModelSpec, base: Path) -> nn.Module:
    return Lstm(spec, base) if spec.network == "lstm" else Network(spec, base)


def trained_network(folder: Path, base: Path) -> nn.Module:
    network = untrained_network(ModelSpec.read(folder), base)
    if (folder / ADAPTER_FILE).exists():
        apply_adapter(network, load_file(folder / ADAPTER_FILE))
    network.requires_grad_(False)
    if isinstance(network, Network):
        freeze_positions(network.encoder)
    return network


def for_gpu(network: nn.Module, device: str) -> nn.Module:
    """In half precision, with fused attention."""
    # cuDNN's attention builds a plan for every new shape, which takes longer than the batch.
    torch.backends.cuda.enable_cudnn_sdp(False)
    if isinstance(network, Network) and network.encoder._supports_sdpa:
        network.encoder.set_attn_implementation("sdpa")
    return network.half().to(device)
