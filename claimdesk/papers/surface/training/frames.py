"""Training of the frame model: a target's context and its frames, as vectors in one small space."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import orjson
import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn.functional import cross_entropy, dropout
from torch.nn.utils.rnn import pad_sequence

from claimdesk.papers.surface.files import FRAMES_FILE, LEXICON_FILE, PIPELINE
from claimdesk.papers.surface.frames import Lexicon, Target, context, frame_numbers, unit_name
from claimdesk.papers.surface.training.framenet import FrameNet, Instance
from claimdesk.papers.vectors import Vectors, load_pipeline, load_vectors
from claimdesk.training.datasets import Datasets

WIDTH = 128
EPOCHS, BATCH_SIZE, LEARNING_RATE, DROPOUT = 6, 256, 2e-3, 0.3
# Exemplars were picked to show every sense, so running text says more about what a word usually means.
RUNNING_TEXT_WEIGHT = 3


def instances(data: Datasets, name: str) -> list[Instance]:
    return [
        Instance(r["text"], r["target"][0], r["target"][1], unit_name(r["lu"]), r["frame"]) for r in data.rows(name)
    ]


def located(instance: Instance) -> tuple[Target, Vectors]:
    doc = load_pipeline(PIPELINE).make_doc(instance.text)
    first = sum(token.idx + len(token) <= instance.start for token in doc)
    last = sum(token.idx < instance.end for token in doc)
    return Target(instance.unit, first, last), load_vectors(PIPELINE).of(token.text for token in doc)


def train_frames(framenet: FrameNet, running_text: Sequence[Instance], folder: Path) -> None:
    lexicon = framenet.lexicon(running_text)
    ambiguous = [instance for instance in running_text if len(lexicon[instance.unit]) > 1]
    weights = _fit(lexicon, ambiguous, list(framenet.exemplars(lexicon)))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / LEXICON_FILE).write_bytes(orjson.dumps(lexicon))
    save_file({name: values.detach().half() for name, values in weights.items()}, folder / FRAMES_FILE)


def _fit(lexicon: Lexicon, running_text: Sequence[Instance], exemplars: Sequence[Instance]) -> dict[str, Tensor]:
    torch.manual_seed(0)
    numbers, every = frame_numbers(lexicon), [*running_text, *exemplars]
    contexts = torch.from_numpy(np.stack([context(v, t.first, t.last) for t, v in map(located, every)]))
    choices = pad_sequence([torch.tensor([numbers[f] for f in lexicon[i.unit]]) for i in every], True, -1)
    wanted = torch.tensor([list(lexicon[i.unit]).index(i.frame) for i in every])
    # An instance is left out of its own counts, or they would give the answer away. Exemplars do not follow them.
    counts = torch.zeros(choices.shape)
    for row, instance in enumerate(running_text):
        others = [count - (frame == instance.frame) for frame, count in lexicon[instance.unit].items()]
        counts[row, : len(others)] = torch.tensor(others)
    importance = torch.tensor([RUNNING_TEXT_WEIGHT] * len(running_text) + [1] * len(exemplars))

    weights = {
        "context": torch.randn(WIDTH, contexts.shape[1]) / contexts.shape[1] ** 0.5,
        "frames": torch.zeros(len(numbers), WIDTH),
        "prior": torch.ones(1),
    }
    optimizer = torch.optim.AdamW([values.requires_grad_() for values in weights.values()], LEARNING_RATE)
    steps = [rows for _ in range(EPOCHS) for rows in torch.split(torch.randperm(len(every)), BATCH_SIZE)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, len(steps))
    for rows in steps:
        meanings = torch.tanh(dropout(contexts[rows], DROPOUT) @ weights["context"].T)
        fits = (meanings @ weights["frames"].T).gather(1, choices[rows].clamp(min=0))
        scores = (fits + weights["prior"] * counts[rows].log1p()).masked_fill(choices[rows] < 0, -torch.inf)
        optimizer.zero_grad()
        loss = (importance[rows] * cross_entropy(scores, wanted[rows], reduction="none")).mean()
        loss.backward()  # type: ignore[no-untyped-call]
        optimizer.step()
        schedule.step()
    return weights
