"""The training loop that every model here shares. It resumes from its last checkpoint."""

import hashlib
import logging
import math
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Protocol, TypeVar

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from claimdesk.inference.devices import choose_device
from claimdesk.inference.network import untrained_network
from claimdesk.inference.spec import ADAPTER_FILE, ModelSpec
from claimdesk.inference.tokens import Tokens, pad
from claimdesk.settings import load_settings
from claimdesk.training.lora import adapt, adapter_of, carry_on_from

log = logging.getLogger(__name__)

CHECKPOINT_FILE = "checkpoint.pt"
CHECKPOINT_SECONDS = 120
WARM_UP = 0.04
# A step is made of pieces of one length each, which wastes little on padding and stays in cache.
PIECE_TOKENS = 1024
# torch compiles and keeps a kernel for every shape, so lengths are rounded up to few.
LENGTH_STEP = 8


class HasTokens(Protocol):
    @property
    def tokens(self) -> Tokens: ...


Example = TypeVar("Example", bound=HasTokens)


@dataclass(frozen=True)
class Recipe:
    """With a `rank` of 0 every weight is trained. `start` is a model of the same rank to carry on from."""

    spec: ModelSpec
    rank: int
    learning_rate: float
    batch_size: int
    frozen_layers: int = 0
    seed: int = 0
    epochs: int = 1
    pieces: int = 4
    constant_rate: bool = False
    dropout: bool = False
    start: Path | None = None


def fit(
    recipe: Recipe,
    base: Path,
    examples: Sequence[Example],
    summed_loss: Callable[[tuple[Tensor, ...], Sequence[Example]], Tensor],
    folder: Path,
) -> None:
    """`folder` holds a usable model from the first checkpoint on."""
    torch.manual_seed(recipe.seed)
    device = torch.device(choose_device(load_settings().device))
    network = untrained_network(recipe.spec, base)
    if recipe.rank:
        adapt(network, recipe.rank, recipe.frozen_layers)
    if recipe.start:
        carry_on_from(network, load_file(recipe.start / ADAPTER_FILE))
    network.train(recipe.dropout).to(device)
    trained = {name: p for name, p in network.named_parameters() if p.requires_grad}
    optimizer = torch.optim.AdamW(trained.values(), betas=(0.9, 0.98), weight_decay=0.0, fused=True)

    chance = random.Random(recipe.seed)
    steps = [step for _ in range(recipe.epochs) for step in _steps(examples, recipe, chance)]
    run = hashlib.sha256(repr((recipe, steps)).encode()).hexdigest()
    recipe.spec.write(folder)
    checkpoint, done = folder / CHECKPOINT_FILE, 0
    if checkpoint.exists() and (saved := torch.load(checkpoint))["run"] == run:
        network.load_state_dict(saved["parameters"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["done"]

    last_saved, losses = time.monotonic(), []
    for number, step in enumerate(steps[done:], done + 1):
        progress = (number - 0.5) / len(steps)
        schedule = 1 if recipe.constant_rate else min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
        optimizer.param_groups[0]["lr"] = recipe.learning_rate * schedule
        optimizer.zero_grad()
        losses.append(0.0)
        for piece in step:
            arrays = pad([example.tokens for example in piece], LENGTH_STEP)
            inputs = (torch.from_numpy(array).to(device) for array in arrays)
            with torch.autocast(device.type, torch.bfloat16, enabled=_has_bfloat16(device)):
                outputs = network(*inputs)
            loss = summed_loss(tuple(output.float() for output in outputs), piece) / sum(map(len, step))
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
    checkpoint.unlink(missing_ok=True)


def is_finished(folder: Path) -> bool:
    return (folder / ADAPTER_FILE).exists() and not (folder / CHECKPOINT_FILE).exists()


def _length(example: HasTokens) -> int:
    return math.ceil(len(example.tokens.ids) / LENGTH_STEP) * LENGTH_STEP


def _steps(examples: Sequence[Example], recipe: Recipe, chance: random.Random) -> list[list[list[Example]]]:
    pieces = []
    for length, group in groupby(sorted(chance.sample(examples, len(examples)), key=_length), _length):
        alike, rows = list(group), max(min(PIECE_TOKENS // length, recipe.batch_size // recipe.pieces), 1)
        pieces += [alike[start : start + rows] for start in range(0, len(alike), rows)]
    steps: list[list[list[Example]]] = []
    for piece in chance.sample(pieces, len(pieces)):
        if not steps or sum(map(len, steps[-1])) >= recipe.batch_size:
            steps.append([])
        steps[-1].append(piece)
    return steps


def _has_bfloat16(device: torch.device) -> bool:
    """Where the hardware has it, training is up to three times as fast. Emulated, it is slower."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
