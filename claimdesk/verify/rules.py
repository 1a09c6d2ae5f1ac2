"""The rules for verdicts: from what the models found to a label, its reason and its evidence."""

from dataclasses import dataclass

import numpy as np

from claimdesk.records.evidence import Bearing, Evidence
from claimdesk.records.verdicts import Label, Reason
from claimdesk.verify.inquiry import Inquiry
from claimdesk.verify.reader import AGAINST, BEARINGS, CONTEXT, FOR, LABELS

MAX_EVIDENCE = 5
# Calling a true statement false is the worst error, so REFUTED has the highest bar.
BARS = {Label.SUPPORTED: 0.5, Label.REFUTED: 0.6}
# A verdict stands only if one sentence bears on the claim at least this much.
DECIDING_UTILITY = 0.15
MARKED_UTILITY = 0.5
# Sentences with less of the claim than this, and no bearing on it, are not about it.
RELATED_COVERAGE = 0.5


@dataclass(frozen=True, slots=True)
class Ruling:
    label: Label
    confidence: float
    reason: Reason | None
    evidence: tuple[Evidence, ...]


def without_models(inquiry: Inquiry, reason: Reason, confidence: float) -> Ruling:
    """The nearest sentences are still shown, for a person to start from."""
    return Ruling(Label.UNSURE, confidence, reason, _evidence(inquiry, {}))


def decided(inquiry: Inquiry) -> Label | None:
    label = LABELS[inquiry.verdict.argmax()]
    clears_bar = label in BARS and inquiry.verdict.max() >= BARS[label]
    return label if clears_bar and inquiry.utility[inquiry.read].max() >= DECIDING_UTILITY else None


def rule(inquiry: Inquiry) -> Ruling:
    if conflict := inquiry.conflict:
        sides = {conflict.supporting: Bearing.FOR, conflict.refuting: Bearing.AGAINST}
        return Ruling(Label.UNSURE, conflict.probability, Reason.CONFLICTING_EVIDENCE, _evidence(inquiry, sides))
    if label := decided(inquiry):
        column = LABELS.index(label)
        deciding = max(inquiry.read, key=lambda index: inquiry.bearings[index, column] + 0.1 * inquiry.utility[index])
        return Ruling(label, float(inquiry.verdict[column]), None, _evidence(inquiry, {deciding: BEARINGS[column]}))
    evidence = _evidence(inquiry, dict.fromkeys(inquiry.supports_part, Bearing.FOR))
    return Ruling(Label.UNSURE, float(inquiry.verdict[CONTEXT]), _reason(inquiry), evidence)


def _reason(inquiry: Inquiry) -> Reason:
    if inquiry.supports_part:
        return Reason.PARTLY_SUPPORTED
    related = max(candidate.coverage for candidate in inquiry.candidates) >= RELATED_COVERAGE
    return Reason.WEAK_EVIDENCE if related or inquiry.utility.max() >= DECIDING_UTILITY else Reason.NO_EVIDENCE


def _evidence(inquiry: Inquiry, deciding: dict[int, Bearing]) -> tuple[Evidence, ...]:
    ranked = inquiry.ranked()
    shown = [*deciding, *(index for index in ranked if index not in deciding)][:MAX_EVIDENCE]
    leanings = np.where(inquiry.bearings[:, FOR] >= inquiry.bearings[:, AGAINST], FOR, AGAINST)
    bearings = np.where(inquiry.utility >= MARKED_UTILITY, leanings, CONTEXT)
    return tuple(
        Evidence.of(inquiry.candidates[i].sentence, float(inquiry.scores[i]), deciding.get(i, BEARINGS[bearings[i]]))
        for i in ranked
        if i in shown
    )
