"""Training of the claim detector: one pass gives `factual` and `checkworthy`."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from claimdesk.detect.detector import SCORES
from claimdesk.inference.backends import TorchBackend
from claimdesk.inference.model import Model
from claimdesk.inference.spec import ADAPTER_FILE, SHIPPED, ModelSpec
from claimdesk.inference.tokens import Tokens, Vocabulary
from claimdesk.language.sentences import split_sentences
from claimdesk.readers.files import InputFile
from claimdesk.training.datasets import Datasets
from claimdesk.training.labelled import read_sentences
from claimdesk.training.linear import minimise
from claimdesk.training.loop import Recipe, fit
from claimdesk.training.metrics import LabelledSentence

DETECTOR = Recipe(
    ModelSpec(
        base="sentence-transformers/all-MiniLM-L6-v2",
        revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        labels=SCORES,
    ),
    rank=32,
    learning_rate=1e-3,
    batch_size=64,
    epochs=2,
)
EXAMPLES = Path(__file__).with_name("examples")
FEVER_CLAIMS = 3500
ENCYCLOPEDIA_SENTENCES = 400
# The project's own examples are its only posts, so they count for more.
OWN_EXAMPLE_REPEATS = 2
# What a claim weighs against a non-claim. ClaimBuster's crowd passed over many that experts count, and speeches
# bury theirs in rhetoric. Posts are so many that a false alarm costs more there.
SPOKEN_WEIGHT, POSTED_WEIGHT, WRITTEN_WEIGHT = 3.5, 0.8, 1.4
OWN_EXAMPLES = {
    "addresses": SPOKEN_WEIGHT,
    "speeches": SPOKEN_WEIGHT,
    "announcements": POSTED_WEIGHT,
    "commentary": POSTED_WEIGHT,
    "campaigns": WRITTEN_WEIGHT,
    "posts": WRITTEN_WEIGHT,
}
# One sentence in this many is kept back, to calibrate the scores.
KEPT_BACK = 16
MIN_CALIBRATION_LABELS = 200
# A user's file may be small, and is then seen more often.
MIN_EXAMPLES_SEEN, MAX_EPOCHS = 4000, 10


@dataclass(frozen=True, slots=True)
class Example:
    tokens: Tokens
    labels: tuple[bool | None, bool | None]
    yes_weight: float = 1


def shipped_sentences(data: Datasets) -> list[LabelledSentence]:
    chance = random.Random(DETECTOR.seed)
    debates = data.rows("detection/claimbuster_train")
    claims = chance.sample([row["claim"] for row in data.rows("fever/train")], FEVER_CLAIMS)
    articles = islice(data.rows("wikipedia/articles-*"), 0, 10_000, 10)
    prose = [sentence for row in articles for sentence in split_sentences(row["text"])[1:4] if 50 < len(sentence) < 220]
    own = [
        replace(row, yes_weight=weight)
        for name, weight in OWN_EXAMPLES.items()
        for row in read_sentences(InputFile(str(EXAMPLES / f"{name}.tsv")))
    ]
    return [
        *(LabelledSentence(row["text"], row["factual"], row["checkworthy"], SPOKEN_WEIGHT) for row in debates),
        *(
            LabelledSentence(text, True, None, WRITTEN_WEIGHT)
            for text in claims + chance.sample(prose, ENCYCLOPEDIA_SENTENCES)
        ),
        *own * OWN_EXAMPLE_REPEATS,
    ]


def train_detector(sentences: Sequence[LabelledSentence], base: Path, folder: Path, *, from_shipped: bool) -> None:
    """`from_shipped` carries on from the shipped detector, which is what a small file needs."""
    chance, vocabulary = random.Random(DETECTOR.seed), Vocabulary(base / "tokenizer.json")
    distinct = list(dict.fromkeys(sentence.text for sentence in sentences))
    enough = len(distinct) >= KEPT_BACK * MIN_CALIBRATION_LABELS
    kept_back = set(chance.sample(distinct, len(distinct) // KEPT_BACK) if enough else ())
    train, calibration = (
        [
            Example(
                vocabulary.each_alone([_either_ending(s.text, chance)])[0], (s.factual, s.checkworthy), s.yes_weight
            )
            for s in sentences
            if (s.text in kept_back) is held
        ]
        for held in (False, True)
    )
    recipe = DETECTOR
    if from_shipped:
        epochs = min(max(math.ceil(MIN_EXAMPLES_SEEN / len(train)), recipe.epochs), MAX_EPOCHS)
        recipe = replace(recipe, start=SHIPPED / "detector", learning_rate=5e-4, batch_size=16, epochs=epochs)
    fit(recipe, base, train, _loss, folder)
    _calibrate(calibration, base, folder)


def _either_ending(text: str, chance: random.Random) -> str:
    """A full stop says where a sentence came from, not whether it is a claim."""
    if text[-1:].isalnum():
        return f"{text}." if chance.random() < 0.4 else text
    return text.rstrip(".") if chance.random() < 0.3 else text


def _loss(outputs: tuple[Tensor, ...], examples: Sequence[Example]) -> Tensor:
    (logits,) = outputs
    wanted = logits.new_tensor([[bool(label) for label in example.labels] for example in examples])
    weights = logits.new_tensor(
        [[e.yes_weight if label else label is not None for label in e.labels] for e in examples]
    )
    return binary_cross_entropy_with_logits(logits, wanted, weight=weights, reduction="sum")


def _calibrate(examples: Sequence[Example], base: Path, folder: Path) -> None:
    """Platt scaling, folded into the head."""
    if not examples:
        return
    backend = TorchBackend(folder, base, "cpu")
    backend.batch_tokens = 1024
    outputs = Model(DETECTOR.spec, backend).run([example.tokens for example in examples])
    logits = torch.stack([torch.from_numpy(logits) for logits, *_ in outputs])
    # Fitted as a change to the scores, so that a score with no labels stays as it is.
    stretch, shift = minimise(lambda w: _loss((logits * (1 + w[0]) + w[1],), examples) / len(examples), 2, len(SCORES))
    adapter = load_file(folder / ADAPTER_FILE)
    adapter["mean_head.weight"] = (adapter["mean_head.weight"] * (1 + stretch[:, None])).half()
    adapter["mean_head.bias"] = (adapter["mean_head.bias"] * (1 + stretch) + shift).half()
    save_file(adapter, folder / ADAPTER_FILE)
