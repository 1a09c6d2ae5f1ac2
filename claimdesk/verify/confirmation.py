"""A second opinion on a verdict that was reached on a gloss, from a multilingual model that reads the original.

Alone, that model finds support in sentences that only share a name with the claim, and a gloss can mislead the English
models. They seldom err together.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.inference.model import Model
from claimdesk.language.quantities import quantities
from claimdesk.records.evidence import Sentence
from claimdesk.verify.cases import AGAINST, CONTEXT, FOR, Case, Conflict, Judge, Judgement
from claimdesk.verify.nli import predict

# It is asked where the English models give a verdict this much.
LEANING = 0.15
CONFIRMS, CONTRADICTS = 0.5, 0.9
RIVAL_SHARE = 0.6
# The two models were trained on like claims, so their agreement is worth no more than this.
MAX_PROBABILITY = 0.9
# It reads the deciding sentence, and then this many of the best together.
MAX_TOGETHER = 3


@dataclass(frozen=True)
class ConfirmedJudge:
    """For the gloss of one `claim`. `originals` has each glossed sentence as it was written."""

    inner: Judge
    load_model: Callable[[], Model]
    claim: str
    originals: Mapping[Sentence, Sentence]

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        return list(map(self._confirmed, cases, self.inner.judge(cases)))

    def _confirmed(self, case: Case, judgement: Judgement) -> Judgement:
        """The verdict's probability becomes the geometric mean of the two opinions, and never more than the second."""
        column = int(judgement.probabilities[:CONTEXT].argmax())
        first = judgement.probabilities[column]
        # No model can confirm arithmetic, which already needs the rest of the gloss to be supported.
        if first < LEANING or judgement.working or judgement.conflict:
            return judgement
        # It may not overrule what arithmetic or another rule has found lacking.
        is_ruled_on = judgement.reason or judgement.supports_part or quantities(case.claim.text)
        second = self._second_opinion(case, judgement, column)
        probabilities = np.zeros(3)
        probabilities[column] = min(math.sqrt(first * second), second, first if is_ruled_on else MAX_PROBABILITY)
        probabilities[CONTEXT] = 1 - probabilities[column]
        conflict = self._conflict(case, judgement) if probabilities[FOR] >= CONFIRMS else None
        return replace(judgement, probabilities=probabilities, conflict=conflict)

    def _conflict(self, case: Case, judgement: Judgement) -> Conflict | None:
        """With another page that has nearly as much of the claim. On a gloss, the English models may overlook it."""
        supporting = judgement.deciding(FOR)
        own = case.candidates[supporting]
        rivals = (
            index
            for index, other in enumerate(case.candidates)
            if not other.same_page(own) and other.coverage >= RIVAL_SHARE * own.coverage
        )
        if (rival := next(rivals, None)) is None:
            return None
        against = self._reading(case, [rival], AGAINST)
        return Conflict(supporting, rival, min(against, MAX_PROBABILITY)) if against >= CONTRADICTS else None

    def _reading(self, case: Case, indices: Sequence[int], column: int) -> float:
        sentences = [self.originals[sentence] for sentence in case.sentences(indices)]
        return float(predict(self.load_model(), [(self.claim, sentences)])[0].labels[column])

    def _second_opinion(self, case: Case, judgement: Judgement, column: int) -> float:
        deciding = judgement.deciding(column)
        others = [index for index in judgement.ranked() if index in judgement.read and index != deciding]
        alone = self._reading(case, [deciding], column)
        if alone >= CONFIRMS or not others:
            return alone
        return self._reading(case, [deciding, *others][:MAX_TOGETHER], column)
