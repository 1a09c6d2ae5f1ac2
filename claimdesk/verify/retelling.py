"""Which claims retell one page, and so are worth a close reading of it."""

from collections.abc import Sequence
from dataclasses import dataclass

from claimdesk.language.subjects import has_a_verb
from claimdesk.language.terms import absent_terms, terms, unqualified
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate
from claimdesk.verify.subject import subject_of

# The page has this share of the retriever's likelihood, and this share of the claim's words.
ONE_PAGE, PAGE_COVERAGE = 0.9, 0.6
# A headline may have no word of the claim. Its page must then have this share of a detailed one.
UNTITLED_COVERAGE = 0.7
# A detailed claim has this many terms beyond the page's title.
DETAILED_TERMS = 6
# A page that the claim names is beyond doubt with this share of the likelihood.
UNRIVALLED = 0.99
# The claim may then put more of it in other words: all but this share, or this many terms.
NAMED_COVERAGE, MAX_OTHER_TERMS = 0.4, 3


@dataclass(frozen=True, slots=True)
class RetoldPage:
    """Its candidates, the likeliest first. It `is_named` if the claim has its proper name, and no page rivals it."""

    candidates: tuple[Candidate, ...]
    is_named: bool


def retold_page(claim: Claim, found: Sequence[Candidate]) -> RetoldPage | None:
    """The one page that the claim has its words from, if there is such a page. A caption retells nothing."""
    page, likelihood = leading_page(found)
    if likelihood < ONE_PAGE or not has_a_verb(claim.text):
        return None
    title, sentences = unqualified(page[0].sentence.title), [candidate.sentence for candidate in page]
    wanted, missing = set(terms(claim.text)), absent_terms(claim.text, title, *(s.text for s in sentences))
    coverage = 1 - len(missing) / len(wanted)
    may_be_named = likelihood >= UNRIVALLED and (coverage >= NAMED_COVERAGE or len(missing) <= MAX_OTHER_TERMS)
    if may_be_named and subject_of(claim.text).names_the_page_of(sentences):
        return RetoldPage(page, is_named=True)
    if wanted.isdisjoint(terms(title)):
        is_retold = coverage >= UNTITLED_COVERAGE and len(wanted) >= DETAILED_TERMS
    else:
        is_retold = coverage >= PAGE_COVERAGE
    return RetoldPage(page, is_named=False) if is_retold else None


def leading_page(found: Sequence[Candidate]) -> tuple[tuple[Candidate, ...], float]:
    """The candidates of the likeliest one's page, and their share of the likelihood."""
    ranked = sorted(found, key=lambda candidate: -candidate.likelihood)
    page = tuple(candidate for candidate in ranked if candidate.same_page(ranked[0]))
    return page, likelihood_of(page) / (likelihood_of(found) or 1)


def likelihood_of(candidates: Sequence[Candidate]) -> float:
    return sum(candidate.likelihood for candidate in candidates)
