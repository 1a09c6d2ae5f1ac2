"""Verification in four steps: retrieve, select, judge, decide."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimdesk.evidence.retriever import Retriever
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate
from claimdesk.records.verdicts import Verdict
from claimdesk.verify.cases import Case, Judge, Judgement, Selector
from claimdesk.verify.close_reading import CloseReading
from claimdesk.verify.in_context import ContextCheck
from claimdesk.verify.links import LinkFollower
from claimdesk.verify.rules import Thresholds, decide
from claimdesk.verify.second_source import SecondSource
from claimdesk.verify.selection import can_be_searched_for


@dataclass(frozen=True)
class Pipeline:
    """The steps after retrieval are the same wherever the candidates came from."""

    selector: Selector
    judge: Judge
    thresholds: Thresholds
    links: LinkFollower | None = None
    close_reading: CloseReading | None = None
    context_check: ContextCheck | None = None
    second_source: SecondSource | None = None

    def verify(self, claims: Sequence[Claim], retriever: Retriever) -> list[Verdict]:
        wanted = [claim for claim in claims if can_be_searched_for(claim)]
        found = dict(zip(wanted, retriever.retrieve(wanted), strict=True)) if wanted else {}
        return self.verify_against(claims, [found.get(claim, ()) for claim in claims])

    def verify_against(self, claims: Sequence[Claim], candidates: Sequence[Sequence[Candidate]]) -> list[Verdict]:
        cases = self.selector.select(claims, candidates)
        judgements = iter(self.judge.judge([case for case in cases if case.candidates]))
        verdicts = [
            self._decide(case, next(judgements) if case.candidates else Judgement.unread(case)) for case in cases
        ]
        if self.close_reading:
            verdicts = self.close_reading.revise(cases, candidates, verdicts)
        if self.context_check:
            verdicts = self.context_check.revise(claims, verdicts)
        return self.second_source.revise(claims, candidates, verdicts) if self.second_source else verdicts

    def _decide(self, case: Case, judgement: Judgement) -> Verdict:
        if self.links and case.candidates and judgement.utility.max() >= self.thresholds.deciding:
            case, judgement = self.links.follow(case, judgement)
        return decide(case, judgement, self.thresholds)
