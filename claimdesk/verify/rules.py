"""The last step of verification, shared by every engine: from a judgement to a label, its reason and its evidence."""

from dataclasses import dataclass

import numpy as np

from claimdesk.records.evidence import Bearing, Evidence
from claimdesk.records.verdicts import Label, Reason, Verdict
from claimdesk.verify.cases import AGAINST, BEARINGS, CONTEXT, FOR, LABELS, Case, Judgement

MAX_EVIDENCE = 5
# Sentences with less of the claim than this, and no bearing on it, are not about it.
RELATED_COVERAGE = 0.5


@dataclass(frozen=True, slots=True, kw_only=True)
class Thresholds:
    """An engine's own bars. Calling a true statement false is the worst error, so `refuted` is the highest.

    A verdict stands only if a sentence's utility reaches `deciding`. From `marked`, others are shown for or against.
    `unread` is the confidence where no judge was asked.
    """

    supported: float = 0.5
    refuted: float = 0.6
    deciding: float = 0.15
    marked: float = 0.5
    unread: float = 1


def decided(judgement: Judgement, thresholds: Thresholds) -> Label | None:
    label = LABELS[judgement.probabilities.argmax()]
    bar = {Label.SUPPORTED: thresholds.supported, Label.REFUTED: thresholds.refuted}.get(label)
    if bar is None or judgement.probabilities.max() < bar:
        return None
    return label if judgement.utility[list(judgement.read)].max() >= thresholds.deciding else None


def decide(case: Case, judgement: Judgement, thresholds: Thresholds) -> Verdict:
    """Whatever the verdict, the nearest sentences are shown, for a person to start from."""

    def verdict(label: Label, confidence: float, reason: Reason | None, marked: dict[int, Bearing]) -> Verdict:
        return Verdict(label, round(float(confidence), 4), reason, _evidence(case, judgement, thresholds, marked))

    if case.reason:
        return verdict(Label.UNSURE, 1 if case.reason is Reason.NEEDS_CONTEXT else thresholds.unread, case.reason, {})
    if conflict := judgement.conflict:
        sides = {conflict.supporting: Bearing.FOR, conflict.refuting: Bearing.AGAINST}
        return verdict(Label.UNSURE, conflict.probability, Reason.CONFLICTING_EVIDENCE, sides)
    if label := decided(judgement, thresholds):
        column = LABELS.index(label)
        deciding = max(judgement.read, key=lambda i: judgement.bearings[i, column] + 0.1 * judgement.utility[i])
        return verdict(label, judgement.probabilities[column], None, {deciding: BEARINGS[column]})
    parts = dict.fromkeys(judgement.supports_part, Bearing.FOR)
    return verdict(Label.UNSURE, judgement.probabilities[CONTEXT], _reason(case, judgement, thresholds), parts)


def _reason(case: Case, judgement: Judgement, thresholds: Thresholds) -> Reason:
    if judgement.supports_part:
        return Reason.PARTLY_SUPPORTED
    related = max(candidate.coverage for candidate in case.candidates) >= RELATED_COVERAGE
    return Reason.WEAK_EVIDENCE if related or judgement.utility.max() >= thresholds.deciding else Reason.NO_EVIDENCE


def _evidence(
    case: Case, judgement: Judgement, thresholds: Thresholds, marked: dict[int, Bearing]
) -> tuple[Evidence, ...]:
    ranked = judgement.ranked()
    shown = [*marked, *(index for index in ranked if index not in marked)][:MAX_EVIDENCE]
    leanings = np.where(judgement.bearings[:, FOR] >= judgement.bearings[:, AGAINST], FOR, AGAINST)
    bearings = np.where(judgement.utility >= thresholds.marked, leanings, CONTEXT)
    return tuple(
        Evidence.of(case.candidates[i], float(judgement.scores[i]), marked.get(i, BEARINGS[bearings[i]]))
        for i in ranked
        if i in shown
    )
