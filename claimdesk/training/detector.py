"""Training of the claim detector: one pass gives `factual` and `checkworthy`."""

import csv
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import islice
from pathlib import Path

from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from claimdesk.detect.sentences import split_sentences
from claimdesk.inference.spec import ModelSpec
from claimdesk.inference.tokens import Tokens, Vocabulary
from claimdesk.training.datasets import Datasets
from claimdesk.training.loop import Recipe, fit

DETECTOR = Recipe(
    ModelSpec(
        base="sentence-transformers/all-MiniLM-L6-v2",
        revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        labels=("factual", "checkworthy"),
    ),
    rank=16,
    learning_rate=1e-3,
    batch_size=48,
)
FEVER_CLAIMS = 4500
ENCYCLOPEDIA_SENTENCES = 800
# The project's own examples are its only posts, so they count for more.
OWN_EXAMPLE_REPEATS = 4


@dataclass(frozen=True, slots=True)
class LabelledSentence:
    """A label of None is unknown and teaches nothing."""

    text: str
    factual: bool | None
    checkworthy: bool | None


@dataclass(frozen=True, slots=True)
class Example:
    tokens: Tokens
    labels: tuple[bool | None, bool | None]


def shipped_sentences(data: Datasets) -> list[LabelledSentence]:
    chance = random.Random(DETECTOR.seed)
    debates = data.rows("detection/claimbuster_train")
    claims = chance.sample([row["claim"] for row in data.rows("fever/train")], FEVER_CLAIMS)
    articles = islice(data.rows("wikipedia/articles-*"), 0, None, 10)
    prose = [sentence for row in articles for sentence in split_sentences(row["text"])[1:4] if 50 < len(sentence) < 220]
    return [
        *(LabelledSentence(row["text"], row["factual"], row["checkworthy"]) for row in debates),
        *(LabelledSentence(text, True, None) for text in claims + chance.sample(prose, ENCYCLOPEDIA_SENTENCES)),
        *list(_own_examples()) * OWN_EXAMPLE_REPEATS,
    ]


def _own_examples() -> Iterator[LabelledSentence]:
    lines = files(__package__).joinpath("examples/detector.tsv").read_text("utf-8").splitlines()
    for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
        yield LabelledSentence(row["text"], row["label"] != "none", row["label"] == "worthy")


def train_detector(sentences: Sequence[LabelledSentence], base: Path, folder: Path) -> None:
    chance = random.Random(DETECTOR.seed)
    vocabulary = Vocabulary(base / "tokenizer.json")
    examples = [
        Example(vocabulary.single(_either_ending(s.text, chance)), (s.factual, s.checkworthy)) for s in sentences
    ]
    fit(DETECTOR, base, examples, _loss, folder)


def _either_ending(text: str, chance: random.Random) -> str:
    """A full stop says where a sentence came from, not whether it is a claim."""
    if text[-1:].isalnum():
        return f"{text}." if chance.random() < 0.4 else text
    return text.rstrip(".") if chance.random() < 0.3 else text


def _loss(outputs: tuple[Tensor, ...], examples: Sequence[Example]) -> Tensor:
    (logits,) = outputs
    wanted = logits.new_tensor([[bool(label) for label in example.labels] for example in examples])
    known = logits.new_tensor([[label is not None for label in example.labels] for example in examples])
    return binary_cross_entropy_with_logits(logits, wanted, weight=known, reduction="sum")
