"""Pages that disagree. Read together they give one verdict, so each is read alone."""

from collections.abc import Sequence

import numpy as np

from claimdesk.evidence.corpus.shortlist import Candidate
from claimdesk.inference.model import Model
from claimdesk.language.terms import unqualified
from claimdesk.verify.inquiry import Conflict, Inquiry
from claimdesk.verify.reader import AGAINST, FOR, Probabilities, read_each

MIN_UTILITY = 0.3
# A rival has about as much of the claim as the best sentence. One with less is about something else.
MIN_COVERAGE = 0.55
MAX_COVERAGE_GAP = 0.35
MAX_RIVALS = 2
SUSPECTED = 0.3
CONFIRMED = 0.7


def find_conflicts(inquiries: Sequence[Inquiry], screen: Model, judge: Model) -> None:
    """The quick model screens the pages, and the judge confirms both sides."""
    contested = [(inquiry, contenders) for inquiry in inquiries if len(contenders := _contenders(inquiry)) > 1]
    suspected = []
    for (inquiry, contenders), screened in zip(contested, _each_alone(screen, contested), strict=True):
        sides = [contenders[screened[:, column].argmax()] for column in (FOR, AGAINST)]
        if sides[0] != sides[1] and min(screened[:, FOR].max(), screened[:, AGAINST].max()) >= SUSPECTED:
            suspected.append((inquiry, sides))
    for (inquiry, sides), (supporting, refuting) in zip(suspected, _each_alone(judge, suspected), strict=True):
        if min(supporting[FOR], refuting[AGAINST]) >= CONFIRMED:
            inquiry.conflict = Conflict(sides[0], sides[1], float(supporting[FOR] * refuting[AGAINST]))


def _each_alone(model: Model, chosen: Sequence[tuple[Inquiry, list[int]]]) -> list[Probabilities]:
    groups = [[(inquiry.claim, inquiry.sentences([index])) for index in indices] for inquiry, indices in chosen]
    return [np.array([reading.verdict for reading in readings]) for readings in read_each(model, groups)]


def _contenders(inquiry: Inquiry) -> list[int]:
    """The best sentence, and the best of each other page that is about the same thing."""
    best, *others = inquiry.ranked()
    # Any sentence will do: read beside one that contradicts it, the best may itself seem of no use.
    if inquiry.utility.max() < MIN_UTILITY:
        return []
    pages: dict[str, int] = {}
    for index in others:
        if _is_rival(inquiry.candidates[index], inquiry.candidates[best]):
            pages.setdefault(inquiry.candidates[index].page, index)
    return [best, *list(pages.values())[:MAX_RIVALS]]


def _is_rival(other: Candidate, leader: Candidate) -> bool:
    titles = other.sentence.title, leader.sentence.title
    namesakes = titles[0] != titles[1] and unqualified(titles[0]) == unqualified(titles[1])
    on_subject = other.coverage >= max(MIN_COVERAGE, leader.coverage - MAX_COVERAGE_GAP)
    return on_subject and not namesakes and other.page != leader.page and other.sentence.text != leader.sentence.text
