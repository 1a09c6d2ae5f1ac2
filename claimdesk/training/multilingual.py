"""What ships for other languages: the detector's head on the frozen encoder, and the English words of a gloss.

The encoder gives translations nearly the same vector, so a head that learns the English detector's scores on English
sentences gives them in the other languages too.
"""

import csv
import math
import random
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from claimdesk.detect.cleaning import clean
from claimdesk.detect.multilingual import HEAD_FILE, HEAD_LABELS, features
from claimdesk.detect.scoring import Scorer
from claimdesk.inference.encoder import WIDTH, Encoder
from claimdesk.inference.runtime import Runtime
from claimdesk.language.context import needs_context
from claimdesk.language.sentences import split_sentences
from claimdesk.records.claims import Topic
from claimdesk.training.datasets import Datasets
from claimdesk.verify.dictionary import WORDS_FILE

EXAMPLES = Path(__file__).with_name("examples")
SEED = 0
DEBATE_SENTENCES, FEVER_CLAIMS, ENCYCLOPEDIA_SENTENCES = 2000, 600, 300
# They are few, and the only ones that are not English.
WRITTEN_REPEATS = 5
HIDDEN, DROPOUT, EPOCHS, BATCH = 256, 0.3, 20, 128
# A translation's vector is not quite its original's. Noise teaches the head to bear that.
NOISE = 1.0
# A sentence is less sure of itself in another language, and a missed claim costs more than a false alarm.
CLAIM_ODDS = 2
TOPIC_WEIGHT = 0.2
ARTICLES_COUNTED, COMMON_WORDS, NAMES = 12_000, 10_000, 3000

_WORD = re.compile(r"(?<=[a-z,] )[A-Za-z][a-z]+\b(?![-'’])")


def train_multilingual(data: Datasets, runtime: Runtime, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WORDS_FILE.name).write_text("".join(f"{word}\n" for word in english_words(data)))
    english = english_sentences(data)
    written, labels = written_examples()
    sentences = [*english, *written * WRITTEN_REPEATS]
    inputs = features(sentences, Encoder(runtime).embed_once(sentences, "training"))
    head = fit_head(torch.tensor(inputs), torch.tensor([*taught(english, runtime), *labels * WRITTEN_REPEATS]))
    save_file(head, folder / HEAD_FILE.name)


def english_words(data: Datasets) -> list[str]:
    """The words and names that most articles have. The examples add those of news and posts."""
    articles = (row["text"] for row in islice(data.rows("wikipedia/articles-*"), ARTICLES_COUNTED))
    counts = Counter(word for text in (*articles, *_own_sentences() * 5) for word in dict.fromkeys(_WORD.findall(text)))
    ranked = [word for word, _ in counts.most_common()]
    names = [word for word in ranked if word.istitle() and counts[word] > counts[word.lower()]]
    common = [word for word in ranked if word.islower() and counts[word] >= counts[word.title()]]
    return [*common[:COMMON_WORDS], *names[:NAMES]]


def english_sentences(data: Datasets) -> list[str]:
    chance = random.Random(SEED)
    articles = islice(data.rows("wikipedia/articles-*"), ENCYCLOPEDIA_SENTENCES)
    sentences = [
        *_own_sentences(),
        *chance.sample([row["text"] for row in data.rows("detection/claimbuster_train")], DEBATE_SENTENCES),
        *chance.sample([row["claim"] for row in data.rows("fever/train")], FEVER_CLAIMS),
        *(sentence for row in articles for sentence in split_sentences(row["text"])[2:3]),
    ]
    return list(filter(None, map(clean, sentences)))


def taught(sentences: Sequence[str], runtime: Runtime) -> list[list[float]]:
    """The English detector's answers, in the order of HEAD_LABELS."""
    scores = Scorer(None, runtime).score(sentences, threshold=0)
    return [
        _targets(one.factual, one.checkworthy, one.priority, one.topic, needs_context(text))
        for text, one in zip(sentences, map(scores.__getitem__, sentences), strict=True)
    ]


def written_examples() -> tuple[list[str], list[list[float]]]:
    rows = _rows(EXAMPLES / "languages" / "posts.tsv")
    labels = [
        _targets(
            row["label"] != "none",
            row["label"] == "worthy",
            float(row["priority"]),
            Topic(row["topic"]) if row["topic"] else None,
            row["needs_context"] == "yes" if row["needs_context"] else np.nan,
        )
        for row in rows
    ]
    return [row["text"] for row in rows], labels


def fit_head(inputs: Tensor, targets: Tensor) -> dict[str, Tensor]:
    """A target that is NaN is unknown."""
    torch.manual_seed(SEED)
    layers = nn.ModuleDict(
        {"hidden": nn.Linear(inputs.shape[1], HIDDEN), "output": nn.Linear(HIDDEN, targets.shape[1])}
    )
    head = nn.Sequential(layers["hidden"], nn.ReLU(), nn.Dropout(DROPOUT), layers["output"])
    weights = ~targets.isnan() * torch.tensor([TOPIC_WEIGHT if label in list(Topic) else 1 for label in HEAD_LABELS])
    noise = NOISE * (torch.arange(inputs.shape[1]) < WIDTH)
    optimiser = torch.optim.AdamW(head.parameters(), lr=2e-3, weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, EPOCHS)
    for _ in range(EPOCHS):
        for batch in torch.split(torch.randperm(len(inputs)), BATCH):
            logits = head(inputs[batch] + noise * torch.randn_like(inputs[batch]))
            loss = nn.functional.binary_cross_entropy_with_logits(logits, targets[batch].nan_to_num(), weights[batch])
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
        schedule.step()
    layers["output"].get_parameter("bias").data[HEAD_LABELS.index("factual")] += math.log(CLAIM_ODDS)
    return {name: values.half() for name, values in layers.state_dict().items()}


def _targets(factual: float, checkworthy: float, priority: float, topic: Topic | None, leans: float) -> list[float]:
    topics = [one is topic if topic else np.nan for one in Topic]
    return list(map(float, (factual, checkworthy, priority, *topics, leans)))


def _own_sentences() -> list[str]:
    return [row["text"] for file in sorted(EXAMPLES.glob("*.tsv")) for row in _rows(file)]


def _rows(file: Path) -> list[dict[str, str]]:
    with file.open(encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
