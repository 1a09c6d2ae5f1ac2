"""The second step of verification: which claims are worth a judge's time, and with which candidates."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimdesk.language.context import needs_context
from claimdesk.language.identification import is_english
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate
from claimdesk.records.verdicts import Reason
from claimdesk.verify.cases import Case
from claimdesk.verify.reranker import Reranker

# Where no sentence has this much of a claim, no model is asked.
MIN_COVERAGE = 0.3


@dataclass(frozen=True)
class RetrievedSelector:
    """For what a search found, which is mostly beside the point."""

    reranker: Reranker | None = None

    def select(self, claims: Sequence[Claim], candidates: Sequence[Sequence[Candidate]]) -> list[Case]:
        cases = [Case(c, tuple(found), _obstacle(c, found)) for c, found in zip(claims, candidates, strict=True)]
        return self.reranker.rerank(cases) if self.reranker else cases


class GivenSelector:
    """For evidence that came with its claim, and is that claim's context too."""

    def select(self, claims: Sequence[Claim], candidates: Sequence[Sequence[Candidate]]) -> list[Case]:
        return [
            Case(claim, tuple(given), None if given and _is_english(claim) else Reason.NO_EVIDENCE)
            for claim, given in zip(claims, candidates, strict=True)
        ]


def _obstacle(claim: Claim, candidates: Sequence[Candidate]) -> Reason | None:
    if needs_context(claim.text):
        return Reason.NEEDS_CONTEXT
    covered = any(candidate.coverage >= MIN_COVERAGE for candidate in candidates)
    return None if covered and _is_english(claim) else Reason.NO_EVIDENCE


def _is_english(claim: Claim) -> bool:
    return claim.language == "en" if claim.language else is_english(claim.text)
