"""Pages that disagree. Read together they give one verdict, so each is read alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.inference.model import Model
from claimdesk.language.terms import unqualified
from claimdesk.records.evidence import Candidate
from claimdesk.verify.cases import AGAINST, FOR, Case, Conflict, Judge, Judgement, Probabilities
from claimdesk.verify.nli import predict_groups

MIN_UTILITY = 0.3
# A rival has about as much of the claim as the best sentence. One with less is about something else.
MIN_COVERAGE = 0.4
MAX_COVERAGE_GAP = 0.6
MAX_RIVALS = 2
SUSPECTED = 0.3
CONFIRMED = 0.7


@dataclass(frozen=True)
class ConflictJudge:
    """Adds conflicts to another judge's findings. A quick model screens the pages, and a better one confirms."""

    inner: Judge
    screening: Model
    confirming: Model

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        judgements = list(self.inner.judge(cases))
        contenders = map(_contenders, cases, judgements)
        contested = {index: some for index, some in enumerate(contenders) if len(some) > 1}
        suspected = {}
        for index, screened in _each_alone(self.screening, cases, contested).items():
            sides = [contested[index][screened[:, column].argmax()] for column in (FOR, AGAINST)]
            if sides[0] != sides[1] and min(screened[:, FOR].max(), screened[:, AGAINST].max()) >= SUSPECTED:
                suspected[index] = sides
        for index, (supporting, refuting) in _each_alone(self.confirming, cases, suspected).items():
            if min(supporting[FOR], refuting[AGAINST]) >= CONFIRMED:
                sides = suspected[index]
                conflict = Conflict(sides[0], sides[1], float(supporting[FOR] * refuting[AGAINST]))
                judgements[index] = replace(judgements[index], conflict=conflict)
        return judgements


def _each_alone(model: Model, cases: Sequence[Case], chosen: Mapping[int, list[int]]) -> dict[int, Probabilities]:
    """For each chosen case, a row for each of its chosen candidates."""
    groups = [[(cases[i].claim.text, [sentence]) for sentence in cases[i].sentences(chosen[i])] for i in chosen]
    rows = (np.array([prediction.labels for prediction in group]) for group in predict_groups(model, groups))
    return dict(zip(chosen, rows, strict=True))


def _contenders(case: Case, judgement: Judgement) -> list[int]:
    """The best sentence, and the best of each other page that is about the same thing."""
    # Any sentence will do: read beside one that contradicts it, the best may itself seem of no use.
    if judgement.utility.max() < MIN_UTILITY:
        return []
    best, *others = judgement.ranked()
    rivals: list[int] = []
    for index in others:
        candidate = case.candidates[index]
        if _is_rival(candidate, case.candidates[best]) and not any(
            candidate.same_page(case.candidates[r]) for r in rivals
        ):
            rivals.append(index)
    return [best, *rivals[:MAX_RIVALS]]


def _is_rival(other: Candidate, leader: Candidate) -> bool:
    titles = other.sentence.title, leader.sentence.title
    namesakes = titles[0] != titles[1] and unqualified(titles[0]) == unqualified(titles[1])
    on_subject = other.coverage >= max(MIN_COVERAGE, leader.coverage - MAX_COVERAGE_GAP)
    return on_subject and not namesakes and not other.same_page(leader) and other.sentence.text != leader.sentence.text
