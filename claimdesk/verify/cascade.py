"""The third step of verification. Claims go from a quick model to slower ones, for as long as they are in doubt."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from claimdesk.inference.model import Model
from claimdesk.language.terms import terms
from claimdesk.verify.calibration import Calibration, calibrated, discounted, missing_terms, pooled
from claimdesk.verify.cases import CONTEXT, FOR, Case, Judgement
from claimdesk.verify.engines import Breadth, Tier
from claimdesk.verify.layout import worth_ranking
from claimdesk.verify.nli import Prediction, predict
from claimdesk.verify.rules import tie
from claimdesk.verify.subject import Tie, subject_of

# The later models read the best sentence, and the next ones that may well be evidence too.
MAX_CITED = 3
MIN_CITED_SCORE = 0.12
# A long claim's details are spread over several sentences. One is added for each time it brings this many new terms.
MIN_NEW_TERMS = 2
MAX_READ, MAX_READ_CHARACTERS = 6, 1100
# A longer claim has details that a small model overlooks.
MAX_PLAIN_TERMS = 10
# It also supports what is only likely, so the evidence must have the claim's words, but for this many.
MAX_UNSEEN_TERMS = 1


def cited(judgement: Judgement) -> list[int]:
    best, *others = judgement.ranked()[:MAX_CITED]
    return sorted([best, *(index for index in others if judgement.scores[index] >= MIN_CITED_SCORE)])


@dataclass(frozen=True)
class CascadeJudge:
    """`model` gives each tier's by its name. It is not asked for one that no claim reaches."""

    tiers: Sequence[Tier]
    model: Callable[[str], Model]
    calibration: Calibration

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        judgements = [Judgement.unread(case) for case in cases]
        in_doubt = list(range(len(cases)))
        for tier in self.tiers:
            if not in_doubt:
                break
            model = self.model(tier.model)
            read = read_further(model, [cases[i] for i in in_doubt], [judgements[i] for i in in_doubt], tier.breadth)
            for index, judgement in zip(in_doubt, read, strict=True):
                judgements[index] = self._calibrated(tier, cases[index], judgement)
            in_doubt = [index for index in in_doubt if not _ends(tier, cases[index], judgements[index])]
        return judgements

    def _calibrated(self, tier: Tier, case: Case, judgement: Judgement) -> Judgement:
        fitted = self.calibration.verdicts.get(tier.model) if tier.calibrated else None
        own = calibrated(fitted, case, judgement)
        if tier.overlooks and tier.breadth is not Breadth.SHORTLIST:
            own = discounted(own, case, judgement)
        return replace(
            judgement,
            probabilities=pooled(own, judgement.probabilities, tier.weight),
            scores=self.calibration.scores(case, judgement) if tier is self.tiers[0] else judgement.scores,
        )


def _ends(tier: Tier, case: Case, judgement: Judgement) -> bool:
    if not tier.is_sure(judgement.probabilities):
        return False
    return judgement.probabilities.argmax() == CONTEXT or not tier.plain_claims_only or is_plain(case, judgement)


def is_plain(case: Case, judgement: Judgement) -> bool:
    """Whether a small model may give this verdict: on a short claim, by a sentence with a firm tie to its subject."""
    leaning = int(judgement.probabilities.argmax())
    if len(set(terms(case.claim.text))) > MAX_PLAIN_TERMS:
        return False
    deciding = judgement.deciding(leaning)
    if leaning == FOR and len(missing_terms(case, judgement)) > MAX_UNSEEN_TERMS:
        return False
    if leaning == FOR and subject_of(case.claim.text).may_swap_roles_in(case.candidates[deciding].sentence):
        return False
    return tie(case, judgement, deciding) is Tie.FIRM


def read_further(model: Model, cases: Sequence[Case], so_far: Sequence[Judgement], breadth: Breadth) -> list[Judgement]:
    """The judgements with one more model's output. Calibration takes this step too."""
    chosen = [_to_read(case, judgement, breadth) for case, judgement in zip(cases, so_far, strict=True)]
    pairs = [(case.claim.text, case.sentences(indices)) for case, indices in zip(cases, chosen, strict=True)]
    return list(map(_having_read, so_far, chosen, predict(model, pairs)))


def _to_read(case: Case, judgement: Judgement, breadth: Breadth) -> list[int]:
    if breadth is Breadth.SHORTLIST:
        return list(range(len(worth_ranking(case.candidates))))
    chosen = cited(judgement)
    if breadth is Breadth.BEST:
        return chosen
    texts = [candidate.sentence.text for candidate in case.candidates]
    if breadth is Breadth.ALL:
        further = [*_completing(case, chosen, new_terms=1), *judgement.ranked()]
    else:
        further = list(_completing(case, chosen, new_terms=MIN_NEW_TERMS))
    for index in dict.fromkeys(further):
        fits = sum(len(texts[i]) for i in (*chosen, index)) <= MAX_READ_CHARACTERS and len(chosen) < MAX_READ
        if fits and index not in chosen:
            chosen.append(index)
    return sorted(chosen)


def _completing(case: Case, chosen: Sequence[int], new_terms: int) -> Iterator[int]:
    """The candidates that bring most of what the chosen ones lack of the claim."""
    found = [set(terms(f"{c.sentence.title} {c.sentence.text}")) for c in case.candidates]
    missing = set(terms(case.claim.text)).difference(*(found[index] for index in chosen))
    while len(missing & found[best := max(range(len(found)), key=lambda i: len(missing & found[i]))]) >= new_terms:
        missing -= found[best]
        yield best


def _having_read(judgement: Judgement, indices: list[int], prediction: Prediction) -> Judgement:
    bearings = judgement.bearings.copy()
    if prediction.bearings is not None:
        bearings[indices] = prediction.bearings
    return replace(judgement, bearings=bearings, read=tuple(indices), uncalibrated=prediction.labels)
