"""The third step of verification. Claims go from a quick model to slower ones, for as long as they are in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimdesk.inference.model import Model
from claimdesk.verify.calibration import Calibration
from claimdesk.verify.cases import Case, Judgement
from claimdesk.verify.engines import Tier
from claimdesk.verify.layout import worth_ranking
from claimdesk.verify.nli import Prediction, predict

# The later models read the best sentence, and the next ones that may well be evidence too.
MAX_CITED = 3
MIN_CITED_SCORE = 0.12


def cited(judgement: Judgement) -> list[int]:
    best, *others = judgement.ranked()[:MAX_CITED]
    return sorted([best, *(index for index in others if judgement.scores[index] >= MIN_CITED_SCORE)])


@dataclass(frozen=True)
class CascadeJudge:
    """`models` has one for each tier."""

    tiers: Sequence[Tier]
    models: Sequence[Model]
    calibration: Calibration

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        judgements = [Judgement.unread(case) for case in cases]
        in_doubt = list(range(len(cases)))
        for tier, model in zip(self.tiers, self.models, strict=True):
            read = read_further(model, [cases[index] for index in in_doubt], [judgements[index] for index in in_doubt])
            for index, judgement in zip(in_doubt, read, strict=True):
                judgements[index] = self._calibrated(tier, cases[index], judgement)
            in_doubt = [index for index in in_doubt if not tier.is_sure(judgements[index].probabilities)]
        return judgements

    def _calibrated(self, tier: Tier, case: Case, judgement: Judgement) -> Judgement:
        own = self.calibration.probabilities(tier.model, judgement)
        return replace(
            judgement,
            probabilities=tier.weight * own + (1 - tier.weight) * judgement.probabilities,
            scores=self.calibration.scores(case, judgement) if tier is self.tiers[0] else judgement.scores,
        )


def read_further(model: Model, cases: Sequence[Case], so_far: Sequence[Judgement]) -> list[Judgement]:
    """The judgements with one more model's output. Calibration takes this step too."""
    chosen = list(map(_to_read, cases, so_far))
    pairs = [(case.claim.text, case.sentences(indices)) for case, indices in zip(cases, chosen, strict=True)]
    return list(map(_having_read, so_far, chosen, predict(model, pairs)))


def _to_read(case: Case, judgement: Judgement) -> list[int]:
    """The first model reads the whole shortlist. Later ones read what it found useful."""
    return cited(judgement) if judgement.outputs else list(range(len(worth_ranking(case.candidates))))


def _having_read(judgement: Judgement, indices: list[int], prediction: Prediction) -> Judgement:
    bearings = judgement.bearings.copy()
    if prediction.bearings is not None:
        bearings[indices] = prediction.bearings
    return replace(judgement, bearings=bearings, read=tuple(indices), outputs=(*judgement.outputs, prediction.labels))
