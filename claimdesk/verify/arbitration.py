"""A second opinion from the large model, on a verdict that the smaller ones give without conviction.

Among thousands of claims, the smaller models take some chance find for evidence. The large one mostly sees through it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from claimdesk.inference.model import Model
from claimdesk.language.subjects import has_a_verb
from claimdesk.language.terms import terms
from claimdesk.verify.calibration import missing_terms, pooled
from claimdesk.verify.cascade import is_plain, read_further
from claimdesk.verify.cases import FOR, Case, Judge, Judgement
from claimdesk.verify.engines import Breadth
from claimdesk.verify.rules import Thresholds, decided
from claimdesk.verify.subject import subject_of

# The large model's share of a verdict that it has read.
WEIGHT = 0.8
# From this pooled probability the smaller models agree, and the large one seldom differs.
CONVINCED = 0.75
# Who did what to whom is what they miss most.
CONVINCED_OF_ROLES = 0.93
# The smaller models know simple cases best, and are as right there as the large one.
MAX_SIMPLE_TERMS, MAX_MISSING_TERMS = 6, 2


@dataclass(frozen=True)
class ArbitratedJudge:
    """Few claims need the model, so it is loaded when the first does."""

    inner: Judge
    load_model: Callable[[], Model]
    thresholds: Thresholds

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        judgements = list(self.inner.judge(cases))
        asked = [index for index, case in enumerate(cases) if self._needs_arbiter(case, judgements[index])]
        if not asked:
            return judgements
        doubtful = [cases[index] for index in asked], [judgements[index] for index in asked]
        for index, judgement in zip(asked, read_further(self.load_model(), *doubtful, Breadth.COMPLETE), strict=True):
            assert judgement.uncalibrated is not None
            probabilities = pooled(judgement.uncalibrated, judgement.probabilities, WEIGHT)
            judgements[index] = replace(judgement, probabilities=probabilities)
        return judgements

    def _needs_arbiter(self, case: Case, judgement: Judgement) -> bool:
        """No model can confirm arithmetic, and a conflict is no verdict."""
        if judgement.working or judgement.conflict or not decided(judgement, self.thresholds):
            return False
        is_doubtful = judgement.probabilities.max() < CONVINCED and not _is_simple(case, judgement)
        return is_doubtful or _may_support_swapped_roles(case, judgement)


def _may_support_swapped_roles(case: Case, judgement: Judgement) -> bool:
    if not CONVINCED <= judgement.probabilities[FOR] < CONVINCED_OF_ROLES:
        return False
    return subject_of(case.claim.text).may_swap_roles_in(case.candidates[judgement.deciding(FOR)].sentence)


def _is_simple(case: Case, judgement: Judgement) -> bool:
    """A short statement, against a sentence of its subject's own page that has most of its words."""
    claim = case.claim.text
    if len(set(terms(claim))) > MAX_SIMPLE_TERMS or len(missing_terms(case, judgement)) > MAX_MISSING_TERMS:
        return False
    deciding = case.candidates[judgement.deciding(int(judgement.probabilities.argmax()))].sentence
    return has_a_verb(claim) and is_plain(case, judgement) and subject_of(claim).has_the_page(deciding.title)
