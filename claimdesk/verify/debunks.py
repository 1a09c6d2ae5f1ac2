"""A debunk is easily lost among the pages that repeat its rumour, so each is also read alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimdesk.language.attribution import finds_false, is_negative
from claimdesk.records.verdicts import Label
from claimdesk.verify.cases import AGAINST, FOR, Case, Conflict, Judge, Judgement
from claimdesk.verify.objections import Scope
from claimdesk.verify.subject import subject_of

# A sentence with less of the claim than this debunks something else.
MIN_COVERAGE = 0.3
# A plain "not" is far commoner, and so must come with more of it, and from a page on the matter.
MIN_DENIAL_COVERAGE = 0.4
ALREADY_REFUTED = 0.8
MAX_DEBUNKS = 2


@dataclass(frozen=True)
class DebunkJudge:
    """`inner` judges each case as a whole, and `alone` one sentence of it."""

    inner: Judge
    alone: Judge

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        judgements = self.inner.judge(cases)
        debunks = list(map(_debunks, cases, judgements))
        singles = [case.narrowed([index]) for case, some in zip(cases, debunks, strict=True) for index in some]
        answers = iter(self.alone.judge(singles))
        return [
            _settled(case, judgement, {index: next(answers) for index in some})
            for case, judgement, some in zip(cases, judgements, debunks, strict=True)
        ]


def _debunks(case: Case, judgement: Judgement) -> list[int]:
    """The sentences that call something false, and then those that deny what the claim affirms."""
    if judgement.working or judgement.probabilities[AGAINST] >= ALREADY_REFUTED:
        return []
    unheard = {index: c for index, c in enumerate(case.candidates) if judgement.read != (index,)}
    found = [i for i, c in unheard.items() if c.coverage >= MIN_COVERAGE and finds_false(c.sentence.text)]
    if not is_negative(case.claim.text):
        denying = (i for i in unheard if i in judgement.read and is_negative(unheard[i].sentence.text))
        covering = (i for i in denying if unheard[i].coverage >= MIN_DENIAL_COVERAGE and i not in found)
        found += [i for i in covering if not subject_of(case.claim.text).is_only_mentioned_in(unheard[i].sentence)]
    return found[:MAX_DEBUNKS]


def _settled(case: Case, judgement: Judgement, answers: dict[int, Judgement]) -> Judgement:
    if not answers:
        return judgement
    debunk = max(answers, key=lambda index: answers[index].probabilities[AGAINST])
    alone = answers[debunk].probabilities
    if alone.argmax() != AGAINST or alone[AGAINST] <= judgement.probabilities[AGAINST]:
        return judgement
    supporting = judgement.deciding(FOR)
    other = case.candidates[supporting]
    disputed = judgement.probabilities.argmax() == FOR and not other.same_page(case.candidates[debunk])
    if disputed and not Scope(case.claim).objection(other.sentence, Label.SUPPORTED):
        return replace(judgement, conflict=Conflict(supporting, debunk, float(alone[AGAINST])))
    return judgement.resting_on([debunk], alone)
