"""A claim of two parts that is not settled as a whole. Each part is read alone, to show the one that holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimdesk.inference.model import Model
from claimdesk.language.terms import terms
from claimdesk.verify.cascade import cited
from claimdesk.verify.cases import FOR, Case, Judge, Judgement
from claimdesk.verify.layout import Pair
from claimdesk.verify.nli import Prediction, predict_groups
from claimdesk.verify.rules import Thresholds, decided

SUPPORTED = 0.85
# A sentence with this much of the claim may hold one of its parts.
MIN_COVERAGE = 0.35
# Less than this is one name of a pair, as in "Tom and Jerry", and states nothing.
MIN_WORDS, MIN_TERMS = 4, 2

_JOINS_PARTS = re.compile(r",? (?:and|but|while|whereas|as well as) |; ")


@dataclass(frozen=True)
class PartsJudge:
    """Adds the sentences that support a part to another judge's findings."""

    inner: Judge
    model: Model
    thresholds: Thresholds

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        judgements = self.inner.judge(cases)
        predictions = predict_groups(self.model, list(map(self._parts, cases, judgements)))
        return list(map(_with_supported_parts, judgements, predictions))

    def _parts(self, case: Case, judgement: Judgement) -> list[Pair]:
        parts = _JOINS_PARTS.split(case.claim.text)
        covered = case.candidates[judgement.ranked()[0]].coverage >= MIN_COVERAGE
        bears = covered or judgement.utility.max() >= self.thresholds.deciding
        if len(parts) < 2 or decided(judgement, self.thresholds) or not bears:
            return []
        sentences = case.sentences(cited(judgement))
        return [(part, sentences) for part in parts if len(part.split()) >= MIN_WORDS and len(terms(part)) >= MIN_TERMS]


def _with_supported_parts(judgement: Judgement, parts: Sequence[Prediction]) -> Judgement:
    held = [part.bearings for part in parts if part.labels[FOR] >= SUPPORTED and part.bearings is not None]
    return replace(judgement, supports_part=tuple(cited(judgement)[bearings[:, FOR].argmax()] for bearings in held))
