"""Pages that disagree. Read together they give one verdict, so each is read alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimdesk.inference.model import Model
from claimdesk.language.attribution import affirmed
from claimdesk.records.verdicts import Label, Reason
from claimdesk.verify.cases import AGAINST, CONTEXT, FOR, NO_BEARING, Case, Conflict, Judge, Judgement, Probabilities
from claimdesk.verify.nli import Prediction, predict_groups
from claimdesk.verify.objections import Scope
from claimdesk.verify.rivals import Account, Dispute, dispute_in

SUSPECTED = 0.3
CONFIRMED = 0.6
# The leader has been judged already, and only needs to hold up alone.
UPHELD = 0.4


@dataclass(frozen=True, slots=True)
class Reading:
    """What a model makes of one account. For each label, `deciding` has the candidate that does most for it."""

    account: Account
    labels: Probabilities
    deciding: list[int]


@dataclass(frozen=True)
class ConflictJudge:
    """Adds conflicts to another judge's findings. A quick model screens the pages, and a better one confirms."""

    inner: Judge
    screening: Model
    confirming: Model

    def judge(self, cases: Sequence[Case]) -> list[Judgement]:
        judgements = list(self.inner.judge(cases))
        disputes = {index: found for index, found in enumerate(map(dispute_in, cases, judgements)) if found}
        screened = each_alone(self.screening, cases, {index: found.rivals for index, found in disputes.items()})
        suspected = {index: _sides(disputes[index], alone) for index, alone in screened.items()}
        for index, alone in each_alone(self.confirming, cases, suspected).items():
            judgements[index] = _settled(cases[index], judgements[index], *alone)
        return judgements


def _sides(dispute: Dispute, alone: Sequence[Reading]) -> list[Account]:
    """The supporting and the refuting account, if a rival seems to go against the leader."""
    opposite = AGAINST if dispute.leaning == FOR else FOR
    rival = max(alone, key=lambda reading: reading.labels[opposite])
    if rival.labels[opposite] < SUSPECTED:
        return []
    return [dispute.leader, rival.account] if dispute.leaning == FOR else [rival.account, dispute.leader]


def _settled(case: Case, judgement: Judgement, one_side: Reading, other_side: Reading) -> Judgement:
    supporting, refuting = one_side.labels[FOR], other_side.labels[AGAINST]
    leans_for = judgement.probabilities[FOR] >= judgement.probabilities[AGAINST]
    cited = [one_side.deciding[FOR], other_side.deciding[AGAINST]]
    # A page that only repeats a rumour is in no conflict with its debunk.
    objections = map(Scope(case.claim).objection, case.sentences(cited), (Label.SUPPORTED, Label.REFUTED))
    if supporting < (UPHELD if leans_for else CONFIRMED) or any(objections):
        return judgement
    if refuting >= CONFIRMED:
        return replace(judgement, conflict=Conflict(cited[0], cited[1], float(supporting * refuting)))
    if not leans_for:
        # The pages disagree over something else, and a model that reads both blames the claim.
        return replace(judgement, probabilities=NO_BEARING, reason=Reason.WEAK_EVIDENCE)
    return judgement


def each_alone(model: Model, cases: Sequence[Case], chosen: Mapping[int, list[Account]]) -> dict[int, list[Reading]]:
    """For each case that has chosen accounts, a reading of each.

    Models see that "born in Oslo" refutes "born in Lima", but not that it supports the denial. So they get no denial.
    """
    claims = {number: affirmed(cases[number].claim.text) for number, accounts in chosen.items() if accounts}
    groups = [[(claim, cases[n].sentences(account)) for account in chosen[n]] for n, claim in claims.items()]
    readings = {}
    for number, group in zip(claims, predict_groups(model, groups), strict=True):
        columns = [FOR, AGAINST, CONTEXT] if claims[number] == cases[number].claim.text else [AGAINST, FOR, CONTEXT]
        readings[number] = [
            _reading(account, read, columns) for account, read in zip(chosen[number], group, strict=True)
        ]
    return readings


def _reading(account: Account, prediction: Prediction, columns: list[int]) -> Reading:
    bearings = np.tile(NO_BEARING, (len(account), 1)) if prediction.bearings is None else prediction.bearings
    return Reading(account, prediction.labels[columns], [account[row] for row in bearings.argmax(0)[columns]])
