"""Pages that disagree. Read together they give one verdict, so each is read alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.inference.model import Model
from claimdesk.language.attribution import finds_false, is_negative
from claimdesk.language.subjects import subject_names
from claimdesk.language.terms import terms, unqualified
from claimdesk.records.evidence import Candidate
from claimdesk.records.verdicts import Label
from claimdesk.verify.cases import AGAINST, FOR, Case, Conflict, Judge, Judgement, Probabilities
from claimdesk.verify.nli import predict_groups
from claimdesk.verify.objections import Scope

MIN_UTILITY = 0.3
# Beyond the subject's name, a rival has this share of the claim's words that the best sentence has.
MIN_SHARED = 0.5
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
            sides = suspected[index]
            if min(supporting[FOR], refuting[AGAINST]) >= CONFIRMED and _both_may_decide(cases[index], sides):
                conflict = Conflict(sides[0], sides[1], float(supporting[FOR] * refuting[AGAINST]))
                judgements[index] = replace(judgements[index], conflict=conflict)
        return judgements


def _both_may_decide(case: Case, sides: Sequence[int]) -> bool:
    """A page that only repeats a rumour is in no conflict with its debunk."""
    return not any(map(Scope(case.claim).objection, case.sentences(sides), (Label.SUPPORTED, Label.REFUTED)))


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
    leader = case.candidates[best]
    subject = set(terms(leader.sentence.title)).union(*subject_names(case.claim.text))
    predicate = set(terms(case.claim.text)) - subject

    def wording(index: int) -> tuple[set[str], bool]:
        text = case.candidates[index].sentence.text
        return predicate.intersection(terms(text)), is_negative(text) or finds_false(text)

    leading = wording(best)
    needed = max(MIN_SHARED * len(leading[0]), 1)
    worded = {index: wording(index) for index in others if _may_disagree(case.candidates[index], leader)}
    # A sentence with just the same words of the claim, and no denial of its own, says the same about it.
    shared = {index: len(own[0]) for index, own in worded.items() if own != leading}
    rivals: list[int] = []
    for index in sorted(shared, key=lambda index: -shared[index]):
        if shared[index] >= needed and not any(case.candidates[index].same_page(case.candidates[r]) for r in rivals):
            rivals.append(index)
    return [best, *rivals[:MAX_RIVALS]]


def _may_disagree(other: Candidate, leader: Candidate) -> bool:
    titles = other.sentence.title, leader.sentence.title
    namesakes = titles[0] != titles[1] and unqualified(titles[0]) == unqualified(titles[1])
    return not namesakes and not other.same_page(leader) and other.sentence.text != leader.sentence.text
