"""Training of the claim detector, in two rounds.

The first learns what a claim is, mostly from public sets. The second adds priority and topics from the project's own
examples, and is also how a desk teaches the shipped detector its labels. The careful model has only the first.
"""

import hashlib
import math
import random
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from claimdesk.detect.scoring import CAREFUL_FOLDER, CLAIM_LABELS, LABELS
from claimdesk.inference.backends import TorchBackend
from claimdesk.inference.model import Model
from claimdesk.inference.spec import ADAPTER_FILE, SHIPPED, ModelSpec
from claimdesk.inference.tokens import Tokens, Vocabulary
from claimdesk.language.sentences import split_sentences
from claimdesk.readers.files import InputFile
from claimdesk.records.claims import Topic
from claimdesk.training.datasets import Datasets
from claimdesk.training.linear import minimise
from claimdesk.training.loop import Recipe, fit
from claimdesk.training.sentences import LabelledSentence, read_sentences

DETECTOR = Recipe(
    ModelSpec(
        base="sentence-transformers/all-MiniLM-L6-v2",
        revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        labels=CLAIM_LABELS,
        # Half of the base's layers, for twice the speed.
        layers=3,
    ),
    rank=32,
    learning_rate=1e-3,
    batch_size=64,
    epochs=2,
)
CAREFUL = replace(DETECTOR, spec=DETECTOR.spec.model_copy(update={"layers": None}))
SECOND_ROUND = replace(
    DETECTOR, spec=DETECTOR.spec.model_copy(update={"labels": LABELS}), learning_rate=1e-3, batch_size=32, epochs=1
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
# A rumour that is passed over is the costliest miss.
RUMOUR_WEIGHT = 4
# These have priorities and topics. Every sentence of the first two is from a post that spreads a rumour.
RUMOUR_EXAMPLES = {"rumours": RUMOUR_WEIGHT, "chains": RUMOUR_WEIGHT}
RANKED_EXAMPLES = RUMOUR_EXAMPLES | {
    "debates": SPOKEN_WEIGHT,
    "exchanges": SPOKEN_WEIGHT,
    "reports": WRITTEN_WEIGHT,
    "articles": WRITTEN_WEIGHT,
    "chatter": 1,
    "replies": 1,
}
RANKED_EXAMPLE_REPEATS = 3
# So many sentences of each kind return in the second round.
REHEARSED_OWN, REHEARSED_DEBATES, REHEARSED_ENCYCLOPEDIA = 3000, 2500, 800
# The priority of what is no claim, of a fact that nobody would check, and of a debate's check-worthy claim.
LEAST_PRIORITY, LOW_PRIORITY, DEBATED_PRIORITY = 0.05, 0.15, 0.5
# One sentence in this many is kept back, to calibrate the scores.
KEPT_BACK = 16
MIN_CALIBRATION_LABELS = 200
# A user's file may be small, and is then seen more often.
MIN_EXAMPLES_SEEN, MIN_EPOCHS, MAX_EPOCHS = 4000, 2, 10

# Beside a claim's other scores. The loss of a graded label is small, and that of one topic in fourteen is large.
PRIORITY_WEIGHT, TOPIC_WEIGHT = 3, 0.7
# The inverse strength of regularisation, on vectors of length 1.
TOPIC_FREEDOM = 30

_FIRST_TOPIC = len(LABELS) - len(Topic)
_PRIORITY = LABELS.index("priority")
_HEAD = ("mean_head.weight", "mean_head.bias")


@dataclass(frozen=True, slots=True)
class Example:
    """`labels` has a target from 0 to 1, or None, for each of the model's scores."""

    tokens: Tokens
    labels: tuple[float | None, ...]
    yes_weight: float = 1


def train_detector(data: Datasets, extra: Sequence[LabelledSentence], base: Path, folder: Path) -> None:
    """Train the quick model and the careful one. `extra` sentences join every round."""
    sentences = [*extra, *first_round_sentences(data)]
    first = folder / f"first-round-{hashlib.sha256(repr(sentences).encode()).hexdigest()[:12]}"
    if not first.exists():
        draft = first.with_suffix(".draft")
        _first_round(DETECTOR, sentences, base, draft)
        draft.rename(first)
    second_round(first, data, extra, base, folder)
    _first_round(CAREFUL, sentences, base, folder / CAREFUL_FOLDER)
    shutil.rmtree(first)


def _first_round(recipe: Recipe, sentences: Sequence[LabelledSentence], base: Path, folder: Path) -> None:
    train, kept_back = _keep_back(sentences)
    fit(recipe, base, _examples(train, recipe.spec, base), _loss, folder)
    _calibrate(kept_back, base, folder)


def second_round(first: Path, data: Datasets, extra: Sequence[LabelledSentence], base: Path, folder: Path) -> None:
    """Add priority and topics to the detector in `first`."""
    ranked = [
        replace(sentence, rumour=float(name in RUMOUR_EXAMPLES))
        for name, weight in RANKED_EXAMPLES.items()
        for sentence in _own_examples(name, weight)
    ]
    sentences = [*ranked, *extra, *_rehearsed(data)]
    examples = _examples([_least_if_no_claim(sentence) for sentence in sentences], SECOND_ROUND.spec, base)
    examples = _with_guessed_topics(_holding_scores(examples, base, first), base)
    examples += examples[: len(ranked)] * (RANKED_EXAMPLE_REPEATS - 1)
    start = folder / "start"
    start.mkdir(parents=True, exist_ok=True)
    save_file(_with_blank_scores(load_file(first / ADAPTER_FILE)), start / ADAPTER_FILE)
    fit(replace(SECOND_ROUND, start=start), base, examples, _loss, folder)
    shutil.rmtree(start)


def teach_detector(sentences: Sequence[LabelledSentence], base: Path, folder: Path) -> None:
    """Carry on from the shipped quick model, which is what a small file needs. It then decides alone."""
    shutil.rmtree(folder / CAREFUL_FOLDER, ignore_errors=True)
    start = SHIPPED / "detector"
    epochs = min(max(math.ceil(MIN_EXAMPLES_SEEN / len(sentences)), MIN_EPOCHS), MAX_EPOCHS)
    recipe = replace(SECOND_ROUND, start=start, learning_rate=5e-4, batch_size=16, epochs=epochs)
    train, kept_back = _keep_back(sentences)
    fit(recipe, base, _holding_scores(_examples(train, recipe.spec, base), base, start), _loss, folder)
    _calibrate(kept_back, base, folder)


def first_round_sentences(data: Datasets) -> list[LabelledSentence]:
    chance = random.Random(DETECTOR.seed)
    claims = chance.sample([row["claim"] for row in data.rows("fever/train")], FEVER_CLAIMS)
    own = [sentence for name, weight in OWN_EXAMPLES.items() for sentence in _own_examples(name, weight)]
    return [
        *_debates(data),
        *(
            LabelledSentence(text, True, None, WRITTEN_WEIGHT)
            for text in claims + chance.sample(_encyclopedia(data), ENCYCLOPEDIA_SENTENCES)
        ),
        *own * OWN_EXAMPLE_REPEATS,
    ]


def _rehearsed(data: Datasets) -> list[LabelledSentence]:
    """Sentences like the first round's, to keep the scores that they had. Some have a priority by their kind."""
    chance = random.Random(DETECTOR.seed)
    own = [sentence for name in OWN_EXAMPLES for sentence in _own_examples(name, 1)]
    prose = [LabelledSentence(text, True, False) for text in _encyclopedia(data)]

    def sampled(rows: list[LabelledSentence], count: int, if_worthy: float | None = None) -> Iterator[LabelledSentence]:
        for row in chance.sample(rows, min(count, len(rows))):
            priority = if_worthy if row.checkworthy else LOW_PRIORITY if row.factual else LEAST_PRIORITY
            yield LabelledSentence(row.text, None, None, priority=priority, rumour=0)

    return [
        *sampled(own, REHEARSED_OWN),
        *sampled(_debates(data), REHEARSED_DEBATES, if_worthy=DEBATED_PRIORITY),
        *sampled(prose, REHEARSED_ENCYCLOPEDIA),
    ]


def _debates(data: Datasets) -> list[LabelledSentence]:
    rows = data.rows("detection/claimbuster_train")
    return [LabelledSentence(row["text"], row["factual"], row["checkworthy"], SPOKEN_WEIGHT) for row in rows]


def _encyclopedia(data: Datasets) -> list[str]:
    articles = islice(data.rows("wikipedia/articles-*"), 0, 10_000, 10)
    return [sentence for row in articles for sentence in split_sentences(row["text"])[1:4] if 50 < len(sentence) < 220]


def _least_if_no_claim(sentence: LabelledSentence) -> LabelledSentence:
    return replace(sentence, priority=LEAST_PRIORITY) if sentence.factual is False else sentence


def _own_examples(name: str, yes_weight: float) -> list[LabelledSentence]:
    return [replace(row, yes_weight=yes_weight) for row in read_sentences(InputFile(str(EXAMPLES / f"{name}.tsv")))]


def _examples(sentences: Sequence[LabelledSentence], spec: ModelSpec, base: Path) -> list[Example]:
    chance, vocabulary = random.Random(DETECTOR.seed), Vocabulary(base / "tokenizer.json")
    inputs = vocabulary.each_alone([_either_ending(sentence.text, chance) for sentence in sentences])
    examples = []
    for tokens, sentence in zip(inputs, sentences, strict=True):
        topics = (None if sentence.topic is None else sentence.topic is topic for topic in Topic)
        labels = (sentence.factual, sentence.checkworthy, sentence.priority, sentence.rumour, *topics)
        examples.append(Example(tokens, labels[: len(spec.labels)], sentence.yes_weight))
    return examples


def _either_ending(text: str, chance: random.Random) -> str:
    """A full stop says where a sentence came from, not whether it is a claim."""
    if text[-1:].isalnum():
        return f"{text}." if chance.random() < 0.4 else text
    return text.rstrip(".") if chance.random() < 0.3 else text


def _holding_scores(examples: Sequence[Example], base: Path, folder: Path) -> list[Example]:
    """Give each unknown label the score that the model in `folder` has now, so that training does not move it."""
    held = []
    logits = _logits(examples, base, folder)
    now = torch.cat([logits[:, :_FIRST_TOPIC].sigmoid(), logits[:, _FIRST_TOPIC:].softmax(1)], dim=1)
    for example, scores in zip(examples, now.tolist(), strict=True):
        labels = tuple(score if label is None else label for label, score in zip_longest(example.labels, scores))
        held.append(replace(example, labels=labels))
    return held


def _with_guessed_topics(examples: Sequence[Example], base: Path) -> list[Example]:
    """The first round blurs what a sentence is about. The base model knows, so it labels the examples with no topic."""
    vectors = normalize(_logits(examples, base, SHIPPED / "quick-matcher")).numpy()
    known = [number for number, example in enumerate(examples) if example.labels[-1] is not None]
    topics = [examples[number].labels[_FIRST_TOPIC:].index(True) for number in known]
    guesses = LogisticRegression(C=TOPIC_FREEDOM, max_iter=1000).fit(vectors[known], topics).predict_proba(vectors)
    return [
        replace(example, labels=(*example.labels[:_FIRST_TOPIC], *guess)) if example.labels[-1] is None else example
        for example, guess in zip(examples, guesses.tolist(), strict=True)
    ]


def _with_blank_scores(adapter: dict[str, Tensor]) -> dict[str, Tensor]:
    """A first round's adapter, with rows of zeros in its head for the scores that the second adds."""
    added = len(LABELS) - len(CLAIM_LABELS)
    return adapter | {
        key: torch.cat([adapter[key], adapter[key].new_zeros(added, *adapter[key].shape[1:])]) for key in _HEAD
    }


def _loss(outputs: tuple[Tensor, ...], examples: Sequence[Example]) -> Tensor:
    (logits,) = outputs
    wanted = logits.new_tensor([[label or 0 for label in example.labels] for example in examples])
    weights = logits.new_tensor(
        [[e.yes_weight if label is True else label is not None for label in e.labels] for e in examples]
    )
    scores, topics = slice(_FIRST_TOPIC), slice(_FIRST_TOPIC, None)
    loss = binary_cross_entropy_with_logits(logits[:, scores], wanted[:, scores], weights[:, scores], reduction="none")
    topic_loss = -(wanted[:, topics] * logits[:, topics].log_softmax(1)).sum()
    return loss.sum() + (PRIORITY_WEIGHT - 1) * loss[:, _PRIORITY : _PRIORITY + 1].sum() + TOPIC_WEIGHT * topic_loss


def _logits(examples: Sequence[Example], base: Path, folder: Path) -> Tensor:
    backend = TorchBackend(folder, base, "cpu")
    backend.batch_tokens = 1024
    outputs = Model(ModelSpec.read(folder), backend).run([example.tokens for example in examples])
    return torch.stack([torch.from_numpy(logits) for logits, *_ in outputs])


def _keep_back(sentences: Sequence[LabelledSentence]) -> tuple[list[LabelledSentence], list[LabelledSentence]]:
    """The sentences to train on and, where there are enough, those to calibrate on."""
    distinct = list(dict.fromkeys(sentence.text for sentence in sentences))
    enough = len(distinct) >= KEPT_BACK * MIN_CALIBRATION_LABELS
    kept_back = set(random.Random(DETECTOR.seed).sample(distinct, len(distinct) // KEPT_BACK) if enough else ())
    return [s for s in sentences if s.text not in kept_back], [s for s in sentences if s.text in kept_back]


def _calibrate(sentences: Sequence[LabelledSentence], base: Path, folder: Path) -> None:
    """Platt scaling, folded into the head."""
    if not sentences:
        return
    examples = _examples(sentences, ModelSpec.read(folder), base)
    logits = _logits(examples, base, folder)
    # Fitted as a change to the scores, so that a score with no labels stays as it is.
    stretch, shift = minimise(
        lambda w: _loss((logits * (1 + w[0]) + w[1],), examples) / len(examples), 2, logits.shape[1]
    )
    adapter = load_file(folder / ADAPTER_FILE)
    adapter["mean_head.weight"] = (adapter["mean_head.weight"] * (1 + stretch[:, None])).half()
    adapter["mean_head.bias"] = (adapter["mean_head.bias"] * (1 + stretch) + shift).half()
    save_file(adapter, folder / ADAPTER_FILE)
