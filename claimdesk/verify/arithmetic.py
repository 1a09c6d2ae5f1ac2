"""Models cannot be trusted with numbers. Where a claim and its evidence have different ones, arithmetic decides."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.language.changes import claimed_change
from claimdesk.language.comparison import Fit
from claimdesk.language.quantities import quantities
from claimdesk.records.verdicts import Label, Reason
from claimdesk.verify.cases import AGAINST, CONTEXT, FOR, NO_BEARING, Case, Conflict, Judge, Judgement, Probabilities
from claimdesk.verify.figures import Calculation, calculate, lacks_a_figure, repeated
from claimdesk.verify.objections import Scope

# Figures are looked for in this many of the best sentences, and at most so many calculations are put to the judge.
MAX_SEARCHED, MAX_CALCULATIONS = 4, 2
# A sentence with less of the claim than this has figures about something else.
MIN_COVERAGE = 0.3
# From this probability, the figures are taken to measure the same thing.
SAME_MEASURE = 0.5


@dataclass(frozen=True, slots=True)
class _Attempt:
    """A calculation on some of a case's candidates."""

    used: tuple[int, ...]
    calculation: Calculation

    def restated(self, case: Case) -> Case:
        return replace(case.narrowed(self.used), claim=replace(case.claim, text=self.calculation.restated))


@dataclass(frozen=True)
class ArithmeticJudge:
    """`inner` judges each claim as it stands. `alone` says whether the evidence's figures are of the same thing."""

    inner: Judge
    alone: Judge

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        return self.check(cases, self.inner.judge(cases))

    def check(self, cases: Sequence[Case], judgements: Sequence[Judgement]) -> list[Judgement]:
        """The judgements, as their figures leave them."""
        attempts = [list(_attempts(case, judgement)) for case, judgement in zip(cases, judgements, strict=True)]
        restated = [attempt.restated(case) for case, some in zip(cases, attempts, strict=True) for attempt in some]
        answers = iter(self.alone.judge(restated))
        return [
            _settled(case, judgement, [(attempt, next(answers)) for attempt in some])
            for case, judgement, some in zip(cases, judgements, attempts, strict=True)
        ]


def _attempts(case: Case, judgement: Judgement) -> Iterator[_Attempt]:
    claim, change = case.claim.text, claimed_change(case.claim.text)
    if not change and not quantities(claim):
        return
    best = [index for index in judgement.ranked()[:MAX_SEARCHED] if case.candidates[index].coverage >= MIN_COVERAGE]
    groups: list[tuple[int, ...]] = [(index,) for index in best]
    if change and best:  # its two figures may stand in two sentences of a page
        others = (i for i, c in enumerate(case.candidates) if i != best[0] and c.same_page(case.candidates[best[0]]))
        pairs = ((best[0], other) for other in others if change.years)
        groups += [pair for pair in pairs if all(len(quantities(s.text)) == 1 for s in case.sentences(pair))]
    calculations = ((used, calculate(claim, " ".join(s.text for s in case.sentences(used)))) for used in groups)
    attempts = [_Attempt(used, calculation) for used, calculation in calculations if calculation]
    scope = Scope(case.claim)
    if attempts and not change and all(attempt.calculation.fit is Fit.DIFFERS for attempt in attempts):
        attempts += _repeating(case, best, scope)

    def precedence(attempt: _Attempt) -> tuple[bool, bool]:
        """A page's own figure comes before a reported one, and one that agrees is heard before one that does not."""
        reported = scope.objection(case.candidates[attempt.used[0]].sentence, Label.SUPPORTED)
        return bool(reported), attempt.calculation.fit is not Fit.AGREES

    yield from sorted(attempts, key=precedence)[:MAX_CALCULATIONS]


def _repeating(case: Case, best: Sequence[int], scope: Scope) -> list[_Attempt]:
    """A sentence with the claim's very figures needs no sum, but must be heard beside one that has others."""
    for index in best:
        sentence = case.candidates[index].sentence
        if (calculation := repeated(case.claim.text, sentence.text)) and not scope.objection(sentence, Label.SUPPORTED):
            return [_Attempt((index,), calculation)]
    return []


def _settled(case: Case, judgement: Judgement, answered: Sequence[tuple[_Attempt, Judgement]]) -> Judgement:
    leaning = int(judgement.probabilities.argmax())
    deciding = judgement.deciding(leaning)
    read = " ".join(sentence.text for sentence in case.sentences(judgement.read))
    unfounded = leaning == FOR and lacks_a_figure(case.claim.text, read)
    same = [(attempt, answer) for attempt, answer in answered if answer.probabilities[FOR] >= SAME_MEASURE]
    if _has_a_page_for_its_figure(case, judgement) and all(one.calculation.fit is Fit.DIFFERS for one, _ in same):
        return judgement
    if same:
        attempt, answer = min(same, key=lambda pair: (pair[0].calculation.fit, -pair[1].probabilities[FOR]))
        if attempt.calculation.fit is Fit.AGREES:
            conflict = _conflict(case, attempt, same) or _beyond_the_figures(judgement.conflict, answered)
            return replace(_by_arithmetic(judgement, attempt, answer), conflict=conflict)
        if leaning != FOR or unfounded or deciding in attempt.used:
            return _by_arithmetic(judgement, attempt, answer)
    for attempt, answer in answered:
        # Its figures are of something else, so that they differ refutes nothing.
        if leaning == AGAINST and deciding in attempt.used:
            if attempt.calculation.changes_sense:
                return replace(judgement, probabilities=NO_BEARING, reason=Reason.WEAK_EVIDENCE)
            return judgement.resting_on(attempt.used, answer.probabilities)
        unfounded |= leaning == FOR and deciding in attempt.used and attempt.calculation.fit is not Fit.AGREES
    return replace(judgement, probabilities=_doubted(judgement.probabilities)) if unfounded else judgement


def _has_a_page_for_its_figure(case: Case, judgement: Judgement) -> bool:
    """Whether the models found a conflict, whose supporting page has a figure that fits."""
    if not judgement.conflict:
        return False
    page = filter(case.candidates[judgement.conflict.supporting].same_page, case.candidates)
    return not lacks_a_figure(case.claim.text, " ".join(candidate.sentence.text for candidate in page))


def _by_arithmetic(judgement: Judgement, attempt: _Attempt, answer: Judgement) -> Judgement:
    result, same = attempt.calculation.fit, answer.probabilities[FOR]
    column = {Fit.AGREES: FOR, Fit.CLOSE: CONTEXT, Fit.DIFFERS: AGAINST}[result]
    rejudged = judgement.resting_on(attempt.used, same * np.eye(3)[column] + (1 - same) * NO_BEARING)
    return replace(rejudged, working=attempt.calculation.working, reason=Reason.CLOSE if result is Fit.CLOSE else None)


def _conflict(case: Case, agreeing: _Attempt, same: Sequence[tuple[_Attempt, Judgement]]) -> Conflict | None:
    for attempt, answer in same:
        elsewhere = not case.candidates[attempt.used[0]].same_page(case.candidates[agreeing.used[0]])
        if attempt.calculation.fit is Fit.DIFFERS and elsewhere:
            return Conflict(agreeing.used[0], attempt.used[0], float(answer.probabilities[FOR]))
    return None


def _beyond_the_figures(conflict: Conflict | None, answered: Sequence[tuple[_Attempt, Judgement]]) -> Conflict | None:
    """Arithmetic settles a conflict over a figure, and leaves one over anything else."""
    calculated = {index for attempt, _ in answered for index in attempt.used}
    return conflict if conflict and conflict.refuting not in calculated else None


def _doubted(probabilities: Probabilities) -> Probabilities:
    return np.array([0, probabilities[AGAINST], probabilities[FOR] + probabilities[CONTEXT]])
