"""The last step of verification, shared by every engine: from a judgement to a label, its reason and its evidence."""

from dataclasses import dataclass

import numpy as np

from claimdesk.language.attribution import is_negative
from claimdesk.language.terms import absent_terms, terms
from claimdesk.records.evidence import Bearing, Evidence
from claimdesk.records.verdicts import Label, Reason, Verdict
from claimdesk.verify.cases import AGAINST, BEARINGS, CONTEXT, FOR, LABELS, Case, Judgement
from claimdesk.verify.objections import Scope
from claimdesk.verify.subject import Tie, subject_of

MAX_EVIDENCE = 5
# No evidence could change these, so UNSURE is certainly the right answer.
NOT_JUDGEABLE = (Reason.NEEDS_CONTEXT, Reason.UNSUPPORTED_LANGUAGE)
# Sentences with less of the claim than this, and no bearing on it, are not about it.
RELATED_COVERAGE = 0.5
# One with this much, that still settles nothing, may only be repeating the claim.
REPEATS_COVERAGE = 0.8
ALSO_DECIDING = 0.5


@dataclass(frozen=True, slots=True, kw_only=True)
class Bars:
    """The probability that a verdict needs, by its sentence's Tie. A weak one may well fit the claim by chance."""

    firm: float
    loose: float
    untied: float

    @classmethod
    def all(cls, bar: float) -> "Bars":
        return cls(firm=bar, loose=bar, untied=bar)

    def of(self, tie: Tie) -> float:
        return {Tie.FIRM: self.firm, Tie.LOOSE: self.loose, Tie.NONE: self.untied}[tie]

    def at_least(self, lowest: float) -> "Bars":
        return Bars(firm=max(self.firm, lowest), loose=max(self.loose, lowest), untied=max(self.untied, lowest))


@dataclass(frozen=True, slots=True, kw_only=True)
class Thresholds:
    """An engine's own bars. Calling a true statement false is the worst error, so `refuted` is the highest.

    A verdict stands only if a sentence's utility reaches `deciding`. From `marked`, others are shown for or against.
    `unread` is the confidence of an UNSURE that a rule gave, and no judge.
    """

    supported: Bars = Bars(firm=0.5, loose=0.7, untied=0.93)
    refuted: Bars = Bars(firm=0.56, loose=0.8, untied=0.95)
    deciding: float = 0.15
    marked: float = 0.5
    unread: float = 1

    def bars(self, label: Label) -> Bars:
        return self.supported if label is Label.SUPPORTED else self.refuted


def decided(judgement: Judgement, thresholds: Thresholds) -> Label | None:
    label = LABELS[judgement.probabilities.argmax()]
    if label is Label.UNSURE or judgement.probabilities.max() < thresholds.bars(label).firm:
        return None
    return label if judgement.utility[list(judgement.read)].max() >= thresholds.deciding else None


def decide(case: Case, judgement: Judgement, thresholds: Thresholds) -> Verdict:
    """Whatever the verdict, the nearest sentences are shown, for a person to start from."""

    def verdict(label: Label, confidence: float, reason: Reason | None, marked: dict[int, Bearing]) -> Verdict:
        evidence = _evidence(case, judgement, thresholds, marked)
        return Verdict(label, round(float(confidence), 4), reason, evidence, working=judgement.working)

    if not case.candidates:
        return verdict(Label.UNSURE, 1 if case.reason in NOT_JUDGEABLE else thresholds.unread, case.reason, {})
    scope = Scope(case.claim)
    if conflict := judgement.conflict:
        sides = {conflict.supporting: Bearing.FOR, conflict.refuting: Bearing.AGAINST}
        return verdict(Label.UNSURE, conflict.probability, Reason.CONFLICTING_EVIDENCE, sides)
    if label := decided(judgement, thresholds):
        if label is Label.REFUTED and any(map(scope.has_an_age_that_fits, case.sentences(judgement.read))):
            return verdict(Label.UNSURE, thresholds.unread, Reason.WEAK_EVIDENCE, {})
        column = LABELS.index(label)
        objections = {i: scope.objection(case.candidates[i].sentence, label) for i in _deciding(judgement, column)}
        if sound := [index for index, objection in objections.items() if not objection]:
            if judgement.probabilities[column] < _bar(case, judgement, sound[0], label, thresholds):
                return verdict(Label.UNSURE, judgement.probabilities[CONTEXT], Reason.WEAK_EVIDENCE, {})
            return verdict(label, judgement.probabilities[column], None, {sound[0]: BEARINGS[column]})
        objection = next(iter(objections.values()))
        return verdict(Label.UNSURE, thresholds.unread, objection, dict.fromkeys(objections, Bearing.CONTEXT))
    parts = dict.fromkeys(judgement.supports_part, Bearing.FOR)
    confidence = thresholds.unread if judgement.reason else judgement.probabilities[CONTEXT]
    return verdict(Label.UNSURE, confidence, _reason(case, judgement, thresholds, scope), parts)


def tie(case: Case, judgement: Judgement, index: int) -> Tie:
    """That of one candidate, given how much of the claim was found in those that were read."""
    coverage = max(case.candidates[read].coverage for read in judgement.read)
    own = case.candidates[index]
    page = " ".join(other.sentence.text for other in case.candidates if other.same_page(own))
    return subject_of(case.claim.text).tie(own.sentence, coverage, page)


def _bar(case: Case, judgement: Judgement, index: int, label: Label, thresholds: Thresholds) -> float:
    """The probability that this verdict needs, if it rests on this candidate."""
    found, sentence = tie(case, judgement, index), case.candidates[index].sentence
    if found is Tie.FIRM:
        in_passing = label is Label.REFUTED and subject_of(case.claim.text).is_only_mentioned_in(sentence)
        return thresholds.bars(label).of(Tie.LOOSE if in_passing else found)
    # To support a denial is to refute what it denies.
    if label is Label.SUPPORTED and not is_negative(case.claim.text):
        return thresholds.supported.of(found)
    # What a page says of a topic rules out little else: its account of vegetarianism refutes no opinion of it.
    said_of_it = absent_terms(case.claim.text, sentence.title)
    return thresholds.refuted.of(Tie.NONE if said_of_it.isdisjoint(terms(sentence.text)) else found)


def _deciding(judgement: Judgement, column: int) -> list[int]:
    """The sentence that does most for this verdict, and any others that would do."""
    others = (index for index in judgement.read if judgement.bearings[index, column] >= ALSO_DECIDING)
    return [judgement.deciding(column), *others]


def _reason(case: Case, judgement: Judgement, thresholds: Thresholds, scope: Scope) -> Reason:
    if reason := judgement.reason or (judgement.supports_part and Reason.PARTLY_SUPPORTED) or case.reason:
        return reason
    nearest = max(case.candidates, key=lambda candidate: candidate.coverage)
    if nearest.coverage >= REPEATS_COVERAGE and (objection := scope.objection(nearest.sentence, Label.SUPPORTED)):
        return objection
    related = nearest.coverage >= RELATED_COVERAGE or judgement.utility.max() >= thresholds.deciding
    return Reason.WEAK_EVIDENCE if related else Reason.NO_EVIDENCE


def _evidence(
    case: Case, judgement: Judgement, thresholds: Thresholds, marked: dict[int, Bearing]
) -> tuple[Evidence, ...]:
    leanings = np.where(judgement.bearings[:, FOR] >= judgement.bearings[:, AGAINST], FOR, AGAINST)
    bearings = np.where(judgement.utility >= thresholds.marked, leanings, CONTEXT)
    rated = [
        (index in marked, float(judgement.scores[index]), marked.get(index, BEARINGS[bearings[index]]), candidate)
        for index, candidate in enumerate(case.candidates)
    ]
    rated += [(False, candidate.likelihood / 2, Bearing.CONTEXT, candidate) for candidate in case.set_aside]
    shown = sorted(rated, key=lambda item: item[:2], reverse=True)[:MAX_EVIDENCE]
    evidence = (Evidence.of(candidate, score, bearing) for _, score, bearing, candidate in shown)
    return tuple(sorted(evidence, key=lambda item: -item.score))
