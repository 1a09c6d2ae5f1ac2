"""Before a verdict stands, other reports of the same matter are read by their meaning, each on its own.

The judge finds pages that disagree in much the same words. Two newsrooms seldom use those: one has "fined £7m", and the
other "an £11 million penalty", perhaps in a sentence that does not name the firm.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from claimdesk.evidence.retriever import Retriever
from claimdesk.inference.model import Model
from claimdesk.language.comparison import Fit
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate, Evidence
from claimdesk.records.verdicts import Label, Reason, Verdict
from claimdesk.verify.cases import AGAINST, BEARINGS, FOR, LABELS, Case, cited_by
from claimdesk.verify.close_reading import about, nearest_in_meaning
from claimdesk.verify.conflicts import SUSPECTED, Reading, each_alone
from claimdesk.verify.figures import calculate, lacks_a_figure, repeated
from claimdesk.verify.objections import Scope
from claimdesk.verify.reports import other_reports
from claimdesk.verify.reranker import Reranker
from claimdesk.verify.rules import MAX_EVIDENCE

# The product of the two models' probabilities. It is low, as a wrong verdict does more harm than one that is withheld.
CONFIRMED = 0.3


@dataclass(frozen=True, slots=True)
class _Challenge:
    """The verdict at `index` rests on `deciding`. The report in `case` may give the label in column `contrary`."""

    index: int
    deciding: Evidence
    contrary: int
    case: Case


@dataclass(frozen=True, slots=True)
class _Doubt:
    """How likely one model finds it that the report goes against the verdict. Say-so casts no doubt."""

    challenge: _Challenge
    cited: Candidate
    probability: float


@dataclass(frozen=True)
class SecondSource:
    """Most reports agree, which the `screening` model is enough to see. The other is loaded when one seems not to.

    `longer_search` finds more of a report's sentences. Without it, those of the first search must do.
    """

    reranker: Reranker
    screening: Model
    load_confirming: Callable[[], Model]
    longer_search: Retriever | None = None

    def revise(
        self, claims: Sequence[Claim], found: Sequence[Sequence[Candidate]], verdicts: Sequence[Verdict]
    ) -> list[Verdict]:
        """The verdicts, with a conflict in place of each that another report decides the other way."""
        challenges = [
            challenge
            for index, verdict in enumerate(verdicts)
            if verdict.label is not Label.UNSURE
            for challenge in self._challenges(index, claims[index], found[index], verdict)
        ]
        scored = self.reranker.scored([challenge.case for challenge in challenges])
        challenges = [replace(one, case=nearest_in_meaning(case)) for one, case in zip(challenges, scored, strict=True)]
        suspected = [doubt for doubt in _doubts(self.screening, challenges) if doubt.probability >= SUSPECTED]
        if not suspected:
            return list(verdicts)
        revised = list(verdicts)
        confirmed = _doubts(self.load_confirming(), [doubt.challenge for doubt in suspected])
        for first, second in zip(suspected, confirmed, strict=True):
            index = first.challenge.index
            if revised[index].label is not Label.UNSURE and first.probability * second.probability >= CONFIRMED:
                revised[index] = _in_conflict(verdicts[index], second)
        return revised

    def _challenges(
        self, index: int, claim: Claim, found: Sequence[Candidate], verdict: Verdict
    ) -> Iterator[_Challenge]:
        column = LABELS.index(verdict.label)
        reports = other_reports(claim, cited_by(verdict), found)
        if reports and self.longer_search:
            (found,) = self.longer_search.retrieve([claim])
        for report in reports:
            if (case := about(Case(claim, ()), filter(report.candidates[0].same_page, found))).candidates:
                yield _Challenge(index, report.deciding, AGAINST if column == FOR else FOR, case)


def _doubts(model: Model, challenges: Sequence[_Challenge]) -> list[_Doubt]:
    cases = [challenge.case for challenge in challenges]
    readings = each_alone(model, cases, {number: [_in_page_order(case)] for number, case in enumerate(cases)})
    return [_doubt(challenge, readings[number][0]) for number, challenge in enumerate(challenges)]


def _in_page_order(case: Case) -> list[int]:
    return sorted(range(len(case.candidates)), key=lambda index: case.candidates[index].sentence.position)


def _doubt(challenge: _Challenge, reading: Reading) -> _Doubt:
    """A sentence with a figure like the claim's is cited before the one that the model leant on."""
    case, contrary = challenge.case, challenge.contrary
    claim = case.claim.text
    with_figures = (c for c in case.candidates if calculate(claim, c.sentence.text) or repeated(claim, c.sentence.text))
    cited = next(with_figures, case.candidates[reading.deciding[contrary]])
    counts = _figures_allow(challenge, cited) and not Scope(case.claim).objection(cited.sentence, LABELS[contrary])
    return _Doubt(challenge, cited, float(reading.labels[contrary]) if counts else 0)


def _figures_allow(challenge: _Challenge, cited: Candidate) -> bool:
    """Models take "nearly 50,000" to be at odds with "48,712", and overlook a figure that is missing."""
    claim = challenge.case.claim.text
    if challenge.contrary == FOR:
        return not lacks_a_figure(claim, " ".join(c.sentence.text for c in challenge.case.candidates))
    calculation = calculate(claim, cited.sentence.text)
    return not calculation or calculation.fit is Fit.DIFFERS


def _in_conflict(verdict: Verdict, doubt: _Doubt) -> Verdict:
    """Both sides are shown, with the same score."""
    own = doubt.challenge.deciding
    rival = Evidence.of(doubt.cited, own.score, BEARINGS[doubt.challenge.contrary])
    sides = {(side.title, side.text) for side in (own, rival)}
    rest = (evidence for evidence in verdict.evidence if (evidence.title, evidence.text) not in sides)
    shown = sorted([own, rival, *rest][:MAX_EVIDENCE], key=lambda evidence: -evidence.score)
    confidence = round(verdict.confidence * doubt.probability, 4)
    return Verdict(Label.UNSURE, confidence, Reason.CONFLICTING_EVIDENCE, tuple(shown))
