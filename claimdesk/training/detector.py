"""Training of the claim detector, in three rounds.

The careful model first learns what a claim is, mostly from public sets. Then it learns priority and topics from the
project's own examples. Last, the quick model learns to give the careful one's scores, and the careful one is
set half-way between its two rounds.
"""

import hashlib
import math
import random
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from sklearn.linear_model import LogisticRegression
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, normalize

from claimdesk.detect.scoring import CAREFUL_FOLDER, CLAIM_LABELS, LABELS
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import ADAPTER_FILE, SHIPPED, ModelSpec
from claimdesk.inference.tokens import Tokens, Vocabulary
from claimdesk.records.claims import Topic
from claimdesk.settings import load_settings
from claimdesk.training.datasets import Datasets
from claimdesk.training.detector_sentences import (
    OWN_REPEATS,
    claim_sentences,
    ranked_sentences,
    rehearsed_sentences,
    unlabelled_sentences,
)
from claimdesk.training.linear import minimise
from claimdesk.training.loop import Recipe, fit, is_finished
from claimdesk.training.sentences import LabelledSentence

DETECTOR = Recipe(
    ModelSpec(
        base="sentence-transformers/all-MiniLM-L6-v2",
        revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        labels=CLAIM_LABELS,
    ),
    rank=32,
    learning_rate=1e-3,
    batch_size=64,
    epochs=2,
)
RANKING = replace(
    DETECTOR, spec=DETECTOR.spec.model_copy(update={"labels": LABELS}), learning_rate=7e-4, batch_size=32, epochs=1
)
# A third of the base's layers, for three times the speed.
QUICK = replace(RANKING, spec=RANKING.spec.model_copy(update={"layers": 2}), rank=64, learning_rate=1.2e-3)

# Enough for batches of one length each.
LABELLED_PER_CHUNK = 1024
# One sentence in this many is kept back, to calibrate the scores.
KEPT_BACK = 16
MIN_CALIBRATION_LABELS = 200
# A user's file may be small, and is then seen more often.
MIN_EXAMPLES_SEEN, MIN_EPOCHS, MAX_EPOCHS = 4000, 2, 10

# Beside a claim's other scores. The loss of a graded label is small, and that of one topic in fourteen is large.
PRIORITY_WEIGHT, TOPIC_WEIGHT = 3, 0.7
# In logits, chosen on the detection dev sets. Experts find more to check than ClaimBuster's crowd did.
CHECKWORTHY_LEAN = 0.3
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
    """Train the careful model and the quick one. `extra` sentences join every round."""
    sentences, ranked = [*extra, *claim_sentences(data)], [*extra, *ranked_sentences()]
    # A run that is cut off carries on from the rounds that it finished.
    rounds = folder / f"rounds-{hashlib.sha256(repr((sentences, ranked)).encode()).hexdigest()[:12]}"
    first, second = rounds / "claims", rounds / CAREFUL_FOLDER
    if not first.exists():
        learn_claims(sentences, base, rounds / "draft")
        (rounds / "draft").rename(first)
    if not is_finished(second):
        learn_ranking(first, ranked, rehearsed_sentences(data), base, second)
    distil(second, [*ranked * OWN_REPEATS, *unlabelled_sentences(data)], base, folder)
    average_rounds(first, second, folder / CAREFUL_FOLDER)
    for model in (folder, folder / CAREFUL_FOLDER):
        lean_to_checkworthy(model)
    shutil.rmtree(rounds)


def learn_claims(sentences: Sequence[LabelledSentence], base: Path, folder: Path) -> None:
    train, kept_back = _keep_back(sentences)
    fit(DETECTOR, base, _examples(train, CLAIM_LABELS, base), _loss, folder)
    _calibrate(kept_back, base, folder)


def learn_ranking(
    first: Path, ranked: Sequence[LabelledSentence], rehearsed: Sequence[LabelledSentence], base: Path, folder: Path
) -> None:
    """Add priority and topics to the model in `first`."""
    examples = _with_guessed_topics(_with_scores_of(first, _examples([*ranked, *rehearsed], LABELS, base)))
    examples += examples[: len(ranked)] * (OWN_REPEATS - 1)
    start = folder / "start"
    start.mkdir(parents=True, exist_ok=True)
    save_file(_with_blank_scores(load_file(first / ADAPTER_FILE)), start / ADAPTER_FILE)
    fit(replace(RANKING, start=start), base, examples, _loss, folder)
    shutil.rmtree(start)


def distil(careful: Path, sentences: Sequence[LabelledSentence], base: Path, folder: Path) -> None:
    """Train the quick model on these sentences' labels and, where they have none, on the careful model's scores."""
    fit(QUICK, base, _with_scores_of(careful, _examples(sentences, LABELS, base)), _loss, folder)


def average_rounds(first: Path, second: Path, folder: Path) -> None:
    """The mean of two rounds' weights keeps what each one learnt (Wortsman et al. 2022).

    The scores that the second round added keep their rows of its head.
    """
    adapter = load_file(second / ADAPTER_FILE)
    for key, earlier in load_file(first / ADAPTER_FILE).items():
        shared = slice(len(earlier))
        adapter[key][shared] = (adapter[key][shared].float() + earlier.float()) / 2
    RANKING.spec.write(folder)
    save_file(adapter, folder / ADAPTER_FILE)


def lean_to_checkworthy(folder: Path) -> None:
    adapter = load_file(folder / ADAPTER_FILE)
    adapter["mean_head.bias"][LABELS.index("checkworthy")] += CHECKWORTHY_LEAN
    save_file(adapter, folder / ADAPTER_FILE)


def teach_detector(sentences: Sequence[LabelledSentence], base: Path, folder: Path) -> None:
    """Carry on from the shipped careful model, which is what a small file needs. It then reads every sentence."""
    shutil.rmtree(folder / CAREFUL_FOLDER, ignore_errors=True)
    start = SHIPPED / "detector" / CAREFUL_FOLDER
    epochs = min(max(math.ceil(MIN_EXAMPLES_SEEN / len(sentences)), MIN_EPOCHS), MAX_EPOCHS)
    recipe = replace(RANKING, start=start, learning_rate=5e-4, batch_size=16, epochs=epochs)
    train, kept_back = _keep_back(sentences)
    fit(recipe, base, _with_scores_of(start, _examples(train, LABELS, base)), _loss, folder)
    _calibrate(kept_back, base, folder)


def _examples(sentences: Sequence[LabelledSentence], labels: Sequence[str], base: Path) -> list[Example]:
    chance, vocabulary = random.Random(DETECTOR.seed), Vocabulary(base / "tokenizer.json")
    inputs = vocabulary.each_alone([_either_ending(sentence.text, chance) for sentence in sentences])
    examples = []
    for tokens, sentence in zip(inputs, sentences, strict=True):
        topics = (None if sentence.topic is None else sentence.topic is topic for topic in Topic)
        targets = (sentence.factual, sentence.checkworthy, sentence.priority, sentence.rumour, *topics)
        examples.append(Example(tokens, targets[: len(labels)], sentence.yes_weight))
    return examples


def _either_ending(text: str, chance: random.Random) -> str:
    """A full stop says where a sentence came from, not whether it is a claim."""
    if text[-1:].isalnum():
        return f"{text}." if chance.random() < 0.4 else text
    return text.rstrip(".") if chance.random() < 0.3 else text


def _with_scores_of(folder: Path, examples: Sequence[Example]) -> list[Example]:
    """Give each unknown label the score that the model in `folder` has for it, if it has one."""
    scored = []
    logits = _outputs(folder, examples)
    now = torch.cat([logits[:, :_FIRST_TOPIC].sigmoid(), logits[:, _FIRST_TOPIC:].softmax(1)], dim=1)
    for example, scores in zip(examples, now.tolist(), strict=True):
        labels = tuple(score if label is None else label for label, score in zip_longest(example.labels, scores))
        scored.append(replace(example, labels=labels))
    return scored


def _with_guessed_topics(examples: Sequence[Example]) -> list[Example]:
    """The first round blurs what a sentence is about. The base model knows, so it labels the examples with no topic."""
    vectors = normalize(_outputs(SHIPPED / "quick-matcher", examples)).numpy()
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


def _outputs(folder: Path, examples: Sequence[Example]) -> Tensor:
    """What the model in `folder` gives for each example, as it is served."""
    runtime = Runtime.from_settings(load_settings())
    inputs = [example.tokens for example in examples]
    outputs = runtime.in_chunks(load_model(folder, runtime).run, inputs, LABELLED_PER_CHUNK)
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
    examples = _examples(sentences, ModelSpec.read(folder).labels, base)
    logits = _outputs(folder, examples)
    # Fitted as a change to the scores, so that a score with no labels stays as it is.
    stretch, shift = minimise(
        lambda w: _loss((logits * (1 + w[0]) + w[1],), examples) / len(examples), 2, logits.shape[1]
    )
    adapter = load_file(folder / ADAPTER_FILE)
    adapter["mean_head.weight"] = (adapter["mean_head.weight"] * (1 + stretch[:, None])).half()
    adapter["mean_head.bias"] = (adapter["mean_head.bias"] * (1 + stretch) + shift).half()
    save_file(adapter, folder / ADAPTER_FILE)
