"""Scores for detection, and for verification: FEVER's official ones, and those that a fact-checker cares about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from claimdesk.records.claims import Detection
from claimdesk.records.evidence import Evidence, Sentence
from claimdesk.records.verdicts import Label
from claimdesk.training.sentences import LabelledSentence

MAX_EVIDENCE = 5
CALIBRATION_BINS = 10

# A sentence is known by its page's title, and by its number or its letters.
SentenceKey = tuple[str, int | str]


@dataclass(frozen=True, slots=True)
class Gold:
    """Any one whole group of sentences is enough."""

    claim: str
    label: Label
    groups: tuple[frozenset[SentenceKey], ...]


@dataclass(frozen=True, slots=True)
class Prediction:
    """`evidence` has, for each sentence, all the keys that it is known by."""

    label: Label
    evidence: tuple[frozenset[SentenceKey], ...]
    confidence: float | None = None


def binary_scores(pairs: Sequence[tuple[bool, bool]]) -> dict[str, float | None]:
    """Each pair is the truth and the answer."""
    precision, recall = _mean(truth for truth, said in pairs if said), _mean(said for truth, said in pairs if truth)
    accuracy = _mean(truth == said for truth, said in pairs)
    return _rounded({"accuracy": accuracy, "precision": precision, "recall": recall, "f1": _f1(precision, recall)})


def detection_scores(rows: Sequence[LabelledSentence], found: Sequence[Detection]) -> dict[str, float | None]:
    """A row is factual if a claim is taken from it, and check-worthy if such a claim scores 0.5."""
    answers = {
        "factual": [bool(detection.claims) for detection in found],
        "checkworthy": [any(claim.checkworthy >= 0.5 for claim in detection.claims) for detection in found],
    }
    scores = _rounded({"admitted": _mean(answers["factual"])})
    for label, said in answers.items():
        pairs = [(getattr(row, label), answer) for row, answer in zip(rows, said, strict=True)]
        if known := [pair for pair in pairs if pair[0] is not None]:
            scores |= {f"{label}_{name}": score for name, score in binary_scores(known).items()}
    return scores


def smoothed_share(outcomes: Sequence[bool]) -> float:
    """By Laplace's rule, so that a few outcomes give no certainty."""
    return round((sum(outcomes) + 1) / (len(outcomes) + 2), 4)


def text_key(title: str, text: str) -> SentenceKey:
    return title, "".join(filter(str.isalnum, text))


def sentence_keys(sentence: Sentence | Evidence) -> frozenset[SentenceKey]:
    return frozenset({text_key(sentence.title, sentence.text), (sentence.title, sentence.position)})


def verification_scores(pairs: Sequence[tuple[Gold, Prediction]]) -> dict[str, float | None]:
    """A score is None where no claim bears on it."""
    verifiable = [(gold, got) for gold, got in pairs if gold.label is not Label.UNSURE]
    precision = _mean(_precision(gold, got) for gold, got in verifiable)
    recall = _mean(not gold.groups or _found(gold, got) for gold, got in verifiable)
    scores = {
        "fever_score": _mean(g.label is p.label and (g.label is Label.UNSURE or _found(g, p)) for g, p in pairs),
        "accuracy": _mean(gold.label is got.label for gold, got in pairs),
        "precision": precision,
        "recall": recall,
        "f1": _f1(precision, recall),
        "decided": _mean(got.label is not Label.UNSURE for _, got in pairs),
        "decided_precision": _mean(gold.label is got.label for gold, got in pairs if got.label is not Label.UNSURE),
        "true_refuted": _mean(got.label is Label.REFUTED for gold, got in pairs if gold.label is Label.SUPPORTED),
        "false_supported": _mean(got.label is Label.SUPPORTED for gold, got in pairs if gold.label is Label.REFUTED),
        "decided_rightly": _mean(gold.label is got.label for gold, got in verifiable),
        "decided_confidence": _mean(p.confidence for _, p in pairs if p.label is not Label.UNSURE and p.confidence),
        "calibration_error": _calibration_error(pairs),
    }
    return _rounded(scores)


def _rounded(scores: dict[str, float | None]) -> dict[str, float | None]:
    return {name: score and round(score, 4) for name, score in scores.items()}


def _f1(precision: float | None, recall: float | None) -> float | None:
    return 2 * precision * recall / (precision + recall) if precision and recall else recall and precision


def _mean(values: Iterable[float]) -> float | None:
    values = list(values)
    return fmean(values) if values else None


def _found(gold: Gold, got: Prediction) -> bool:
    shown = frozenset().union(*got.evidence[:MAX_EVIDENCE])
    return any(group <= shown for group in gold.groups)


def _precision(gold: Gold, got: Prediction) -> float:
    wanted, shown = frozenset().union(*gold.groups), got.evidence[:MAX_EVIDENCE]
    return fmean(bool(keys & wanted) for keys in shown) if shown else 1.0


def _calibration_error(pairs: Sequence[tuple[Gold, Prediction]]) -> float | None:
    gaps = [0.0] * CALIBRATION_BINS
    for gold, got in pairs:
        if got.confidence is None:
            return None
        bin = min(int(got.confidence * CALIBRATION_BINS), CALIBRATION_BINS - 1)
        gaps[bin] += got.confidence - (gold.label is got.label)
    return sum(map(abs, gaps)) / len(pairs) if pairs else None
