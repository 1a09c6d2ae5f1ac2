"""The second step of verification: which claims are worth a judge's time, and with which candidates."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import compress

from claimdesk.language.context import needs_context
from claimdesk.language.identification import is_english
from claimdesk.language.subjects import Naming
from claimdesk.language.terms import absent_terms, terms, unqualified
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate
from claimdesk.records.languages import ENGLISH
from claimdesk.records.verdicts import Reason
from claimdesk.verify.cases import Case
from claimdesk.verify.objections import Scope
from claimdesk.verify.reranker import Reranker
from claimdesk.verify.subject import Subject, Tie, subject_of
from claimdesk.verify.timing import Timing

# Where no sentence on the claim's subject has this much of the claim, no model is asked. Weak ties are mostly chance.
MIN_COVERAGE = {Tie.FIRM: 0.3, Tie.LOOSE: 0.4, Tie.NONE: 0.6}
# Without a firm tie a verdict is rare, and comes from one of the first few sentences.
MAX_WEAKLY_TIED = 5
# A claim may lack this many of its words, or this share of them, in all of its candidates together.
MAX_ABSENT_TERMS, MAX_ABSENT_SHARE = 4, 0.5
# Less than this is a fragment, such as "Vaccine types" or "There was a context".
MIN_WORDS, MIN_TERMS = 3, 2
# A page is a step away if one of this many best sentences names it.
MAX_LINKING = 3

_POINTS_BACK = re.compile(r"(?:It|Its|He|His|She|Her|They|Their|The) [a-z]")


@dataclass(frozen=True)
class RetrievedSelector:
    """For what a search found, which is mostly beside the point: it must name the claim's subject."""

    reranker: Reranker | None = None

    def select(self, claims: Sequence[Claim], candidates: Sequence[Sequence[Candidate]]) -> list[Case]:
        cases = list(map(_retrieved_case, claims, candidates))
        return self.reranker.rerank(cases) if self.reranker else cases


class GivenSelector:
    """For evidence that came with its claim. It is that claim's context too, unless it names another subject."""

    def select(self, claims: Sequence[Claim], candidates: Sequence[Sequence[Candidate]]) -> list[Case]:
        return list(map(_given_case, claims, candidates))


@lru_cache(maxsize=1024)
def can_be_searched_for(claim: Claim) -> bool:
    """False for a claim that leans on its document, and for a fragment. No evidence could settle them."""
    is_fragment = len(claim.text.split()) < MIN_WORDS or len(terms(claim.text)) < MIN_TERMS
    return not (is_fragment or needs_context(claim.text)) or not _is_english(claim)


def _retrieved_case(claim: Claim, found: Sequence[Candidate]) -> Case:
    if not can_be_searched_for(claim):
        return Case(claim, (), tuple(found), Reason.NEEDS_CONTEXT)
    if not _is_english(claim):
        return Case(claim, (), tuple(found), Reason.UNSUPPORTED_LANGUAGE)
    subject = subject_of(claim.text)
    introduced = _introduced(subject, found)
    found = [introduced.get(index, candidate) for index, candidate in enumerate(found)]

    @cache
    def is_on_subject(index: int) -> bool:
        return index in introduced or subject.is_named_in(found[index].sentence)

    # Naming is the slower test, and most claims have no candidate that passes the other.
    ties = [_tie_worth_reading(subject, candidate) for candidate in found]
    firmest = max((tie for index, tie in enumerate(ties) if tie and is_on_subject(index)), default=None)
    if firmest is None:
        return Case(claim, (), tuple(found), Reason.NO_EVIDENCE)
    relevant = _with_linked_pages(claim, found, [is_on_subject(index) for index in range(len(found))])
    if firmest is not Tie.FIRM:
        relevant = relevant[:MAX_WEAKLY_TIED]
    if _is_mostly_absent(claim, relevant):
        return Case(claim, (), tuple(found), Reason.NO_EVIDENCE)
    return _timely(claim, relevant, found)


def _is_mostly_absent(claim: Claim, candidates: Sequence[Candidate]) -> bool:
    """Whether so many of a long claim's words are in none of them that they only share its subject."""
    missing = absent_terms(claim.text, *(text for c in candidates for text in (c.sentence.title, c.sentence.text)))
    return len(missing) > max(MAX_ABSENT_TERMS, MAX_ABSENT_SHARE * len(set(terms(claim.text))))


def _with_linked_pages(claim: Claim, found: Sequence[Candidate], on_subject: Sequence[bool]) -> list[Candidate]:
    """The candidates that are on the subject, and those from pages that the claim or the best of them name."""
    subject = subject_of(claim.text)
    best = [candidate.sentence.text for candidate in compress(found, on_subject)][:MAX_LINKING]
    linking = Naming(claim.text, *best)

    @cache
    def is_linked(title: str) -> bool:
        name = tuple(terms(unqualified(title)))
        return bool(name) and linking.has(name)

    return [
        candidate
        for candidate, named in zip(found, on_subject, strict=True)
        if named or (is_linked(candidate.sentence.title) and not subject.has_a_sibling_in(candidate.sentence))
    ]


def _introduced(subject: Subject, found: Sequence[Candidate]) -> dict[int, Candidate]:
    """An article names its subject as it opens, and goes on with "it" or "the vessel".

    Such candidates, by their index, with the opening's share of the claim added to their own.
    """
    openings = (c for c in found if subject.names and c.page and c.sentence.position == 0)
    shares = {opening.page: opening.coverage for opening in openings if subject.is_introduced_by(opening.sentence)}
    return {
        index: replace(c, coverage=min(c.coverage + shares[c.page], 1))
        for index, c in enumerate(found)
        if c.page in shares and c.sentence.position and _POINTS_BACK.match(c.sentence.text)
    }


def _tie_worth_reading(subject: Subject, candidate: Candidate) -> Tie | None:
    sentence, coverage = candidate.sentence, candidate.coverage
    if coverage < MIN_COVERAGE[Tie.FIRM]:
        return None
    tie = subject.tie(sentence, coverage)
    return tie if coverage >= MIN_COVERAGE[tie] else None


def _given_case(claim: Claim, given: Sequence[Candidate]) -> Case:
    if not _is_english(claim):
        return Case(claim, (), tuple(given), Reason.UNSUPPORTED_LANGUAGE)
    scope = Scope(claim)
    relevant = [c for c in given if not scope.subject.has_a_sibling_in(c.sentence)]
    independent = [c for c in relevant if not scope.is_copied_in(c.sentence)]
    case = _timely(claim, independent, given)
    return replace(case, reason=Reason.ONLY_ALLEGED) if len(independent) < len(relevant) else case


def _timely(claim: Claim, relevant: Sequence[Candidate], found: Sequence[Candidate]) -> Case:
    """If the best sentence is of the wrong time, that is the reason for an UNSURE."""
    timing = Timing(claim)
    reasons = [timing.mismatch(candidate.sentence) for candidate in relevant]
    kept = tuple(candidate for candidate, reason in zip(relevant, reasons, strict=True) if not reason)
    identities = set(map(id, kept))
    set_aside = tuple(candidate for candidate in found if id(candidate) not in identities)
    return Case(claim, kept, set_aside, reasons[0] if reasons else Reason.NO_EVIDENCE)


def _is_english(claim: Claim) -> bool:
    return claim.language == ENGLISH if claim.language else is_english(claim.text)
