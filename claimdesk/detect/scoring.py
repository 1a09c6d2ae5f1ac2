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
from claimdesk.records.claims import Topic

SENTENCES_PER_CHUNK = 48
# A model has a score for each of LABELS, or only for CLAIM_LABELS, or it chooses between the CLASSES.
CLAIM_LABELS = ("factual", "checkworthy")
LABELS = (*CLAIM_LABELS, "priority", "rumour", *(topic.value for topic in Topic))
CLASSES = ("non_claim", "claim")

# Where a detector keeps its careful model, if it has one.
CAREFUL_FOLDER = "careful"
# These limits were chosen on the detection dev sets. A score is a close call within so much of even odds.
FACTUAL_DOUBT, CHECKWORTHY_DOUBT = 0.25, 0.2
# Below the first priority a wrong call costs a desk nothing. From the second it would head the queue.
MIN_DOUBTED_PRIORITY, HIGH_PRIORITY = 0.12, 0.65
# The quick model passes over bare statements such as "Ann Lee is a vegan", which cost little to read again.
MAX_BARE_CHARACTERS, MIN_BARE_FACTUAL = 60, 0.02
# The careful model's share in the logits of a close call.
CAREFUL_SHARE = 0.7

_TOPICS = list(Topic)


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
        if self._labels == CLASSES:
            logits = np.diff(logits).repeat(2, axis=1)
        if self._careful and (close := _close_calls(sentences, logits)):
            careful = _logits(self._careful, [sentences[row] for row in close])
            logits[close, : len(CLAIM_LABELS)] += CAREFUL_SHARE * (careful - logits[close, : len(CLAIM_LABELS)])
        rows = _sigmoid(logits).round(4).tolist()
        if self._labels != LABELS:
            return [Scores(factual, checkworthy, priority=checkworthy, topic=None) for factual, checkworthy in rows]
        return [
            Scores(factual, checkworthy, priority, _TOPICS[topics.index(max(topics))], rumour)
            for factual, checkworthy, priority, rumour, *topics in rows
        ]


def _logits(model: Model, sentences: Sequence[str]) -> NDArray[np.float64]:
    # The model takes a post that opens with "@" for a reply. Here the mention is the subject.
    outputs = model.run(model.vocabulary.each_alone([text.removeprefix("@") for text in sentences]))
    return np.array([logits for logits, *_ in outputs], np.float64)


def _sigmoid(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(1 / (1 + np.exp(-logits)))


def _close_calls(sentences: Sequence[str], logits: NDArray[np.float64]) -> list[int]:
    """The rows on which the quick model is not to be trusted alone."""
    factual, checkworthy, priority, *_ = _sigmoid(logits).T
    is_close = (abs(factual - 0.5) < FACTUAL_DOUBT) | ((factual >= 0.5) & (abs(checkworthy - 0.5) < CHECKWORTHY_DOUBT))
    is_short = np.array([len(sentence) <= MAX_BARE_CHARACTERS for sentence in sentences])
    may_be_bare = is_short & (factual >= MIN_BARE_FACTUAL) & (factual < 0.5)
    matters = (is_close & (priority >= MIN_DOUBTED_PRIORITY)) | (priority >= HIGH_PRIORITY)
    return [int(row) for row in np.flatnonzero(may_be_bare | matters)]
