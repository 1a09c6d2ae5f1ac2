"""The detector's model: sentences in, scores out, in one pass."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from claimdesk.errors import ModelMissing
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED
from claimdesk.records.claims import Topic

SENTENCES_PER_CHUNK = 48
# A model has a score for each of LABELS, or only for CLAIM_LABELS, or it chooses between the CLASSES.
CLAIM_LABELS = ("factual", "checkworthy")
LABELS = (*CLAIM_LABELS, "priority", *(topic.value for topic in Topic))
CLASSES = ("non_claim", "claim")

_TOPICS = list(Topic)


@dataclass(frozen=True, slots=True)
class Scores:
    factual: float
    checkworthy: float
    priority: float
    topic: Topic | None


class Scorer:
    """Scores sentences with the model in `folder`, or with the shipped one."""

    def __init__(self, folder: Path | None, runtime: Runtime) -> None:
        self._model = load_model(folder or SHIPPED / "detector", runtime)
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
        # The model takes a post that opens with "@" for a reply. Here the mention is the subject.
        outputs = self._model.run(self._model.vocabulary.each_alone([text.removeprefix("@") for text in sentences]))
        logits = np.array([logits for logits, *_ in outputs], np.float64)
        if self._labels == CLASSES:
            logits = np.diff(logits).repeat(2, axis=1)
        rows = (1 / (1 + np.exp(-logits))).round(4).tolist()
        if self._labels != LABELS:
            return [Scores(factual, checkworthy, priority=checkworthy, topic=None) for factual, checkworthy in rows]
        return [
            Scores(factual, checkworthy, priority, _TOPICS[topics.index(max(topics))])
            for factual, checkworthy, priority, *topics in rows
        ]
