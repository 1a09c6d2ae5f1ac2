"""The detector's models: sentences in, scores out. A quick one reads them all, and a careful one its close calls."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from claimdesk.errors import ModelMissing
from claimdesk.inference.model import Model, load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED
from claimdesk.language.clauses import is_whole_statement
from claimdesk.records.claims import Topic

SENTENCES_PER_CHUNK = 48
# A model has a score for each of LABELS, or only for CLAIM_LABELS, or it chooses between the CLASSES.
CLAIM_LABELS = ("factual", "checkworthy")
LABELS = (*CLAIM_LABELS, "priority", "rumour", *(topic.value for topic in Topic))
CLASSES = ("non_claim", "claim")

# Where a detector keeps its careful model, if it has one.
CAREFUL_FOLDER = "careful"
# The limits below were chosen on the detection dev sets. Between these, a score is a close call.
DOUBTED_FACTUAL, DOUBTED_CHECKWORTHY = (0.3, 0.7), (0.35, 0.67)
# Below these priorities, a wrong call on that score costs a desk nothing.
FACTUAL_MATTERS, CHECKWORTHY_MATTERS = 0.06, 0.15
# From this priority a claim may head the queue, so the careful model reads it too.
HIGH_PRIORITY = 0.58
# What has no verb, is cut short or gives an order is seldom a claim, and less often worth a check. In logits.
LOOSE_FACTUAL_PENALTY, LOOSE_PRIORITY_PENALTY = 1.5, 0.7

_FACTUAL, _PRIORITY = LABELS.index("factual"), LABELS.index("priority")
_TOPICS = list(Topic)

# A row for each sentence, and a column for each label.
Logits = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Scores:
    """`rumour` is how much a sentence, claim or not, reads as part of a post that spreads a rumour."""

    factual: float
    checkworthy: float
    priority: float
    topic: Topic | None
    rumour: float = 0


class Scorer:
    """Scores sentences with the model in `folder`, or with the shipped one."""

    def __init__(self, folder: Path | None, runtime: Runtime) -> None:
        self._model = load_model(folder or SHIPPED / "detector", runtime)
        careful = (folder or SHIPPED / "detector") / CAREFUL_FOLDER
        self._careful = load_model(careful, runtime) if careful.exists() else None
        self._labels = self._model.spec.labels
        if self._labels not in (LABELS, CLAIM_LABELS, CLASSES):
            raise ModelMissing(f"The model in {folder} is not a detector. Make one: claimdesk train detector")
        self._runtime = runtime
        # A desk's own detector may know nothing of priority and topics. The shipped one then adds them.
        self._ranker = Scorer(None, runtime) if folder and self._labels == CLAIM_LABELS else None

    def score(self, sentences: Iterable[str], threshold: float) -> dict[str, Scores]:
        """Each distinct sentence's scores. Priority and topic count only where `factual` reaches `threshold`."""
        distinct = sorted(dict.fromkeys(sentences), key=len)
        scores = dict(zip(distinct, self._runtime.in_chunks(self._score, distinct, SENTENCES_PER_CHUNK), strict=True))
        if self._ranker:
            claims = (sentence for sentence in distinct if scores[sentence].factual >= threshold)
            for claim, ranked in self._ranker.score(claims, threshold).items():
                scores[claim] = replace(scores[claim], priority=ranked.priority, topic=ranked.topic)
        return scores

    def _score(self, sentences: Sequence[str]) -> list[Scores]:
        logits = _logits(self._model, sentences)
        if self._labels == LABELS:
            return [
                Scores(factual, checkworthy, priority, _TOPICS[topics.index(max(topics))], rumour)
                for factual, checkworthy, priority, rumour, *topics in _rounded(self._reread(sentences, logits))
            ]
        if self._labels == CLASSES:
            logits = np.diff(logits).repeat(2, axis=1)
        return [Scores(factual, worthy, priority=worthy, topic=None) for factual, worthy in _rounded(logits)]

    def _reread(self, sentences: Sequence[str], logits: Logits) -> Logits:
        """The quick model's logits, corrected by each sentence's form and, in close calls, by the careful model."""
        penalties = np.zeros_like(logits)
        loose = np.flatnonzero([not is_whole_statement(sentence) for sentence in sentences])
        penalties[loose, _FACTUAL], penalties[loose, _PRIORITY] = LOOSE_FACTUAL_PENALTY, LOOSE_PRIORITY_PENALTY
        if self._careful and (close := _close_calls(logits - penalties)):
            careful = _logits(self._careful, [sentences[row] for row in close])
            # It alone says what is a claim. The two err differently on the rest, so their mean is better than either.
            logits[close] = (logits[close] + careful) / 2
            logits[close, : len(CLAIM_LABELS)] = careful[:, : len(CLAIM_LABELS)]
        return logits - penalties


def _logits(model: Model, sentences: Sequence[str]) -> Logits:
    # The model takes a post that opens with "@" for a reply. Here the mention is the subject.
    outputs = model.run(model.vocabulary.each_alone([text.removeprefix("@") for text in sentences]))
    return np.array([logits for logits, *_ in outputs], np.float64)


def _sigmoid(logits: Logits) -> Logits:
    return np.asarray(1 / (1 + np.exp(-logits)))


def _rounded(logits: Logits) -> list[list[float]]:
    """Each row's probabilities."""
    rows: list[list[float]] = _sigmoid(logits).round(4).tolist()
    return rows


def _close_calls(logits: Logits) -> list[int]:
    """The rows on which the quick model is not to be trusted alone."""
    factual, checkworthy, priority, *_ = _sigmoid(logits).T
    is_claim = factual >= 0.5
    doubts_factual = _between(factual, *DOUBTED_FACTUAL) & (priority >= FACTUAL_MATTERS)
    doubts_checkworthy = is_claim & _between(checkworthy, *DOUBTED_CHECKWORTHY) & (priority >= CHECKWORTHY_MATTERS)
    may_head_queue = is_claim & (priority >= HIGH_PRIORITY)
    return [int(row) for row in np.flatnonzero(doubts_factual | doubts_checkworthy | may_head_queue)]


def _between(scores: NDArray[np.float64], low: float, high: float) -> NDArray[np.bool_]:
    return (low < scores) & (scores < high)
