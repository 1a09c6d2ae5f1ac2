"""Pages that disagree. Read together they give one verdict, so each is read alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.inference.model import Model
from claimdesk.language.attribution import denies
from claimdesk.language.terms import terms, unqualified
from claimdesk.records.evidence import Candidate, Sentence
from claimdesk.records.verdicts import Label, Reason
from claimdesk.verify.cases import AGAINST, CONTEXT, FOR, NO_BEARING, Case, Conflict, Judge, Judgement, Probabilities
from claimdesk.verify.nli import predict_groups
from claimdesk.verify.objections import Scope
from claimdesk.verify.subject import subject_of

MIN_UTILITY = 0.3
# Beyond the subject's name, a rival has this share of the claim's words that the deciding sentence has.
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
        rivals = dict(enumerate(map(_rivals, cases, judgements)))
        screened = _each_alone(self.screening, cases, rivals)
        suspected = {index: _sides(judgements[index], rivals[index], alone) for index, alone in screened.items()}
        for index, alone in _each_alone(self.confirming, cases, suspected).items():
            judgements[index] = _settled(cases[index], judgements[index], suspected[index], alone)
        return judgements


def _leaning(judgement: Judgement) -> int:
    return int(judgement.probabilities[:CONTEXT].argmax())


def _sides(judgement: Judgement, rivals: Sequence[int], alone: Probabilities) -> list[int]:
    """The supporting and the refuting sentence, if a rival seems to go against the deciding one."""
    leaning = _leaning(judgement)
    opposing = alone[:, AGAINST if leaning == FOR else FOR]
    if opposing.max() < SUSPECTED:
        return []
    deciding, rival = judgement.deciding(leaning), rivals[int(opposing.argmax())]
    return [deciding, rival] if leaning == FOR else [rival, deciding]


def _settled(case: Case, judgement: Judgement, sides: Sequence[int], alone: Probabilities) -> Judgement:
    supporting, refuting = alone[0, FOR], alone[1, AGAINST]
    # A page that only repeats a rumour is in no conflict with its debunk.
    objections = map(Scope(case.claim).objection, case.sentences(sides), (Label.SUPPORTED, Label.REFUTED))
    if supporting < CONFIRMED or any(objections):
        return judgement
    if refuting >= CONFIRMED:
        return replace(judgement, conflict=Conflict(sides[0], sides[1], float(supporting * refuting)))
    if _leaning(judgement) == AGAINST:
        # The pages disagree over something else, and a model that reads both blames the claim.
        return replace(judgement, probabilities=NO_BEARING, reason=Reason.WEAK_EVIDENCE)
    return judgement


def _each_alone(model: Model, cases: Sequence[Case], chosen: Mapping[int, list[int]]) -> dict[int, Probabilities]:
    """For each case that has chosen candidates, a row for each of them."""
    groups = {
        number: [(cases[number].claim.text, _with_its_subject(cases[number], index)) for index in indices]
        for number, indices in chosen.items()
        if indices
    }
    rows = (np.array([read.labels for read in group]) for group in predict_groups(model, list(groups.values())))
    return dict(zip(groups, rows, strict=True))


def _with_its_subject(case: Case, index: int) -> list[Sentence]:
    """ "It was found in 1924" is read after a sentence of its page that says what "it" is."""
    own = case.candidates[index]
    return list(dict.fromkeys([_naming(case, own) or own.sentence, own.sentence]))


def _naming(case: Case, candidate: Candidate) -> Sentence | None:
    """That sentence, or else another of its page, that has the subject's whole name."""
    of_page = (other.sentence for other in (candidate, *case.candidates) if other.same_page(candidate))
    return next(filter(subject_of(case.claim.text).is_named_whole_in, of_page), None)


def _rivals(case: Case, judgement: Judgement) -> list[int]:
    """The best sentence of each other page that is about the same thing as the deciding one."""
    # Any sentence will do: read beside one that contradicts it, the deciding one may itself seem of no use.
    if judgement.utility.max() < MIN_UTILITY:
        return []
    leader = case.candidates[judgement.deciding(_leaning(judgement))]
    subject = subject_of(case.claim.text)
    predicate = set(terms(case.claim.text)).difference(terms(leader.sentence.title), *subject.names)
    leading = predicate.intersection(terms(leader.sentence.text))
    others = (index for index in judgement.ranked() if _may_disagree(case.candidates[index], leader))
    shared = {index: predicate.intersection(terms(case.candidates[index].sentence.text)) for index in others}
    # A sentence with just the same words of the claim, and no denial of its own, says the same about it.
    # If those are most of the claim's words, though, it casts doubt on a refutation.
    is_odd = _leaning(judgement) == AGAINST and len(leading) >= MIN_SHARED * len(predicate)
    rivals: list[int] = []
    for index in sorted(shared, key=lambda index: -len(shared[index])):
        if len(rivals) == MAX_RIVALS or len(shared[index]) < max(MIN_SHARED * len(leading), 1):
            break
        rival = case.candidates[index]
        differs = is_odd or shared[index] != leading or denies(rival.sentence.text) != denies(leader.sentence.text)
        # Beside a page that has the subject's whole name, one with only a part of it is about someone else.
        disputes = differs and (_naming(case, rival) or not _naming(case, leader))
        is_new_page = not any(rival.same_page(case.candidates[other]) for other in rivals)
        if is_new_page and (disputes or subject.has_its_credit_taken_in(rival.sentence)):
            rivals.append(index)
    return rivals


def _may_disagree(other: Candidate, leader: Candidate) -> bool:
    titles = other.sentence.title, leader.sentence.title
    namesakes = titles[0] != titles[1] and unqualified(titles[0]) == unqualified(titles[1])
    return not namesakes and not other.same_page(leader) and other.sentence.text != leader.sentence.text
