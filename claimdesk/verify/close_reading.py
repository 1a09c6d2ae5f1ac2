"""A second try at an undecided claim that is plainly about one page, and puts what it says in other words.

The first try goes by the claim's own words. Here the reranker picks a few of that page's sentences by their meaning,
and the largest model reads them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from claimdesk.language.terms import absent_terms, terms, unqualified
from claimdesk.records.evidence import Candidate
from claimdesk.records.verdicts import Reason, Verdict
from claimdesk.verify.arithmetic import ArithmeticJudge
from claimdesk.verify.cases import Case
from claimdesk.verify.reranker import Reranker
from claimdesk.verify.rules import Bars, Thresholds, decide, decided
from claimdesk.verify.subject import subject_of
from claimdesk.verify.timing import Timing

# The page has this share of the retriever's likelihood, and this share of the claim's words.
ONE_PAGE, PAGE_COVERAGE = 0.9, 0.6
# A headline may have no word of the claim. Its page must then have this share of a detailed one.
UNNAMED_PAGE_COVERAGE = 0.7
# A sentence that is less likely than this, beside the likeliest, is not worth reranking.
MIN_RELATIVE_LIKELIHOOD = 0.02
SENTENCES_READ = 3
# Where so few have this much of the page's likelihood, the reranker would pick the same.
CLEAR = 0.8
# The first try does justice to a claim with fewer terms than this, beyond the page's title.
DETAILED_TERMS = 6
# The page as a whole ties the claim, so a sentence that does not name its subject needs less than on the first try.
THRESHOLDS = Thresholds(
    supported=Bars(firm=0.55, loose=0.85, untied=0.85), refuted=Bars(firm=0.6, loose=0.85, untied=0.85)
)

_FOUND_TOO_LITTLE = (Reason.NO_EVIDENCE, Reason.WEAK_EVIDENCE, Reason.PARTLY_SUPPORTED)


@dataclass(frozen=True)
class CloseReading:
    """The second try. The judge inside `arithmetic` reads the sentences, and only its verdicts have figures checked."""

    reranker: Reranker
    arithmetic: ArithmeticJudge

    def revise(self, cases: Sequence[Case], verdicts: Sequence[Verdict]) -> list[Verdict]:
        """The verdicts, with those that the second try decides in place of their UNSURE."""
        unsettled = {
            index: cases[index] for index, verdict in enumerate(verdicts) if verdict.reason in _FOUND_TOO_LITTLE
        }
        reopened = self._reopened(unsettled)
        revised = list(verdicts)
        judgements = self.arithmetic.inner.judge(list(reopened.values()))
        for (index, case), judgement in zip(reopened.items(), judgements, strict=True):
            if label := decided(judgement, THRESHOLDS):
                # Arithmetic may take the model's verdict away, but gives none of its own here.
                (checked,) = self.arithmetic.check([case], [judgement])
                if (verdict := decide(case, checked, THRESHOLDS)).label is label:
                    revised[index] = verdict
        return revised

    def _reopened(self, cases: dict[int, Case]) -> dict[int, Case]:
        """Those that are worth a second try, each with the few sentences that are nearest in meaning."""
        pages = {index: replace(case, candidates=page) for index, case in cases.items() if (page := retold_page(case))}
        unordered = {index: case for index, case in pages.items() if not case.reranked}
        pages |= zip(unordered, self.reranker.order(list(unordered.values())), strict=True)
        return {index: _best_few(case) for index, case in pages.items() if case.candidates}


def retold_page(case: Case) -> tuple[Candidate, ...]:
    """The sentences of the one page that the claim has most of its words from, if there is such a page."""
    page = _main_page(case)
    if not page:
        return ()
    claim, title = case.claim.text, unqualified(page[0].sentence.title)
    wanted, beyond_title = set(terms(claim)), absent_terms(claim, title)
    if len(beyond_title) < DETAILED_TERMS and (beyond_title == wanted or _was_read(case, page)):
        return ()
    missing = absent_terms(claim, title, *(candidate.sentence.text for candidate in page))
    if 1 - len(missing) / len(wanted) < (UNNAMED_PAGE_COVERAGE if beyond_title == wanted else PAGE_COVERAGE):
        return ()
    subject, timing = subject_of(claim), Timing(case.claim)
    return tuple(c for c in page if not (timing.mismatch(c.sentence) or subject.has_a_sibling_in(c.sentence)))


def _main_page(case: Case) -> list[Candidate]:
    """The likely candidates of the best one's page, if that page has nearly all of the likelihood."""
    found = case.candidates if case.reranked else case.candidates + case.set_aside
    if not found:
        return []
    best = max(found, key=lambda candidate: candidate.likelihood)
    page = sorted(filter(best.same_page, found), key=lambda candidate: -candidate.likelihood)
    if _likelihood(page) < ONE_PAGE * _likelihood(found):
        return []
    return page if case.reranked else [c for c in page if c.likelihood >= MIN_RELATIVE_LIKELIHOOD * best.likelihood]


def _was_read(case: Case, page: Sequence[Candidate]) -> bool:
    """Whether the first try had the right sentences before it."""
    is_clear = _likelihood(page[:SENTENCES_READ]) >= CLEAR * _likelihood(page)
    return is_clear and not case.reranked and page[0] in case.candidates


def _likelihood(candidates: Sequence[Candidate]) -> float:
    return sum(candidate.likelihood for candidate in candidates)


def _best_few(case: Case) -> Case:
    """All of them are read, whatever the retriever thought of each. The rest are only shown."""
    best = case.narrowed(range(len(case.candidates))[:SENTENCES_READ])
    return replace(best, set_aside=case.candidates[SENTENCES_READ:])
