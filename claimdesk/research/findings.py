"""The providers' candidates as one list."""

from dataclasses import replace

from claimdesk.evidence.outside.trust import Trust
from claimdesk.language.terms import words
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate
from claimdesk.records.research import Research

MAX_CANDIDATES = 20


def admitted(found: Research, claim: Claim, trust: Trust) -> list[Candidate]:
    """The best that are evidence by today's lists. A sentence that several pages have counts once."""
    candidates = (
        candidate
        for search in found.searches
        for candidate in search.candidates
        if not trust.objection(candidate.sentence.url or "", claim)
    )
    distinct: dict[tuple[str, ...], Candidate] = {}
    for candidate in sorted(candidates, key=_weight, reverse=True):
        distinct.setdefault(tuple(words(candidate.sentence.text.lower())), candidate)
    best = list(distinct.values())[:MAX_CANDIDATES]
    total = sum(map(_weight, best))
    return [replace(candidate, likelihood=_weight(candidate) / total) for candidate in best]


def _weight(candidate: Candidate) -> float:
    """Each provider's likelihoods add up to one, even where it found nothing of use. Coverage tells those apart."""
    return candidate.likelihood * candidate.coverage + 1e-9
