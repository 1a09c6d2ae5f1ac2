"""The training loop that every model here shares. It resumes from its last checkpoint."""

import hashlib
import logging
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, TypeVar

import torch
from safetensors.torch import save_file
from torch import Tensor

from claimdesk.inference.network import Network
from claimdesk.inference.spec import ADAPTER_FILE, ModelSpec
from claimdesk.inference.tokens import Tokens, batches_by_length, pad
from claimdesk.training.lora import adapt, adapter_of

log = logging.getLogger(__name__)

CHECKPOINT_FILE = "checkpoint.pt"
CHECKPOINT_SECONDS = 120
WARM_UP = 0.04
# A step is split by length into pieces of this size, which wastes little on padding and stays in cache.
PIECE_TOKENS = 640


class HasTokens(Protocol):
    @property
    def tokens(self) -> Tokens: ...


Example = TypeVar("Example", bound=HasTokens)


@dataclass(frozen=True)
class Recipe:
    spec: ModelSpec
    rank: int
    learning_rate: float
    batch_size: int
    frozen_layers: int = 0
    seed: int = 0


def fit(
    recipe: Recipe,
    base: Path,
    examples: Sequence[Example],
    summed_loss: Callable[[tuple[Tensor, ...], Sequence[Example]], Tensor],
    folder: Path,
) -> None:
    """One pass over `examples`, shuffled. `folder` holds a usable model from the first checkpoint on."""
    torch.manual_seed(recipe.seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = Network(recipe.spec, base, attention="sdpa")
    adapt(network, recipe.rank, recipe.frozen_layers)
    network.to(device)
    trained = {name: p for name, p in network.named_parameters() if p.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), betas=(0.9, 0.98), weight_decay=0.0, fused=True)

    shuffled = random.Random(recipe.seed).sample(examples, len(examples))
    steps = [shuffled[start : start + recipe.batch_size] for start in range(0, len(shuffled), recipe.batch_size)]
    run = hashlib.sha256(repr((recipe, shuffled)).encode()).hexdigest()
    folder.mkdir(parents=True, exist_ok=True)
    recipe.spec.write(folder)
    checkpoint, done = folder / CHECKPOINT_FILE, 0
    if checkpoint.exists() and (saved := torch.load(checkpoint))["run"] == run:
        network.load_state_dict(saved["parameters"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]

    last_saved, losses = time.monotonic(), []
    for number, step in enumerate(steps[done:], done + 1):
        progress = (number - 0.5) / len(steps)
        optimizer.param_groups[0]["lr"] = recipe.learning_rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        optimizer.zero_grad()
        losses.append(0.0)
        for indices in batches_by_length([example.tokens for example in step], PIECE_TOKENS):
            piece = [step[index] for index in indices]
            inputs = (torch.from_numpy(array).to(device) for array in pad([example.tokens for example in piece]))
            loss = summed_loss(network(*inputs), piece) / len(step)
            loss.backward()  # type: ignore[no-untyped-call]
            losses[-1] += loss.item()
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimizer.step()
        if number == len(steps) or time.monotonic() - last_saved > CHECKPOINT_SECONDS:
            state = {"run": run, "done": number, "parameters": trained, "optimizer": optimizer.state_dict()}
            torch.save(state, checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            save_file(adapter_of(network), folder / ADAPTER_FILE)
            log.info("Step %d of %d: loss %.3f", number, len(steps), sum(losses) / len(losses))
            last_saved, losses = time.monotonic(), []
    checkpoint.unlink()
