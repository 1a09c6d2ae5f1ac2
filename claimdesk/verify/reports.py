"""Which of the pages that a search found may report the same matter as the one that decided a claim.

An encyclopedia has one page on a thing, under its name. An event has many reports, each under a headline of its own.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from claimdesk.language.subjects import Naming, has_a_verb
from claimdesk.language.terms import absent_terms, terms, unqualified, words
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate, Evidence, Sentence
from claimdesk.verify.subject import is_all_name, subject_of

MAX_REPORTS = 2
# Such a page has this share of the claim's words.
MIN_COVERAGE = 0.4
MIN_HEADLINE_WORDS, MIN_COMMON_WORDS = 3, 2

_LIST = re.compile("Lists? of ")


@dataclass(frozen=True, slots=True)
class Report:
    """One page's candidates, and the sentence from elsewhere that they may be at odds with."""

    candidates: Sequence[Candidate]
    deciding: Evidence


def other_reports(claim: Claim, cited: Sequence[Evidence], found: Sequence[Candidate]) -> list[Report]:
    """Those with most of the claim come first. Of a verdict that cites two pages, each is a check on the other."""
    pages: defaultdict[object, list[Candidate]] = defaultdict(list)
    for candidate in found:
        pages[_source(candidate.sentence)].append(candidate)
    headlined = {source for source, page in pages.items() if _has_a_headline(page)}
    reports = []
    for source, page in pages.items():
        deciding = next((evidence for evidence in cited if _source(evidence) != source), None)
        if deciding and headlined & {source, _source(deciding)} and _is_on_the_matter(claim, page):
            reports.append(Report(page, deciding))
    return sorted(reports, key=lambda report: -_coverage(claim, report.candidates))[:MAX_REPORTS]


def _source(sentence: Sentence) -> object:
    """All that shown evidence keeps of its page."""
    return sentence.title, sentence.url, sentence.date


def _has_a_headline(page: Sequence[Candidate]) -> bool:
    """A headline says something in common words. Where all have capitals, the text shows which of them are names."""
    title = page[0].sentence.title
    if len(title.split()) < MIN_HEADLINE_WORDS or unqualified(title) != title or _LIST.match(title):
        return False
    text = " ".join(f"{c.sentence.before} {c.sentence.text} {c.sentence.after}" for c in page)
    if title.casefold() in text.casefold():
        return False
    if not is_all_name(title):
        common = terms(" ".join(filter(str.islower, words(title))))
        return len(common) >= MIN_COMMON_WORDS or has_a_verb(title)
    common = list(absent_terms(title, *filter(str.istitle, words(text))))
    return len(common) >= MIN_COMMON_WORDS and len(title.split()) > MIN_HEADLINE_WORDS


def _is_on_the_matter(claim: Claim, page: Sequence[Candidate]) -> bool:
    subject = subject_of(claim.text)
    # A claim's first word has a capital anyway, and may be its only name.
    names = (*subject.names, *subject.later_names) or [tuple(terms(claim.text)[:1])]
    return _coverage(claim, page) >= MIN_COVERAGE and any(map(Naming(*_texts(page)).has_whole, names))


def _coverage(claim: Claim, page: Sequence[Candidate]) -> float:
    return 1 - len(absent_terms(claim.text, *_texts(page))) / len(set(terms(claim.text)))


def _texts(page: Sequence[Candidate]) -> list[str]:
    return [page[0].sentence.title, *(candidate.sentence.text for candidate in page)]
