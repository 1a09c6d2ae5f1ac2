"""Pages that disagree. Read together they give one verdict, so each is read alone."""

from collections.abc import Sequence

from claimdesk.corpus.terms import unqualified
from claimdesk.inference.model import Model
from claimdesk.verify.inquiry import Conflict, Inquiry
from claimdesk.verify.reader import AGAINST, FOR, read
from claimdesk.verify.shortlist import Candidate

MIN_UTILITY = 0.3
# A rival has about as much of the claim as the best sentence. One with less is about something else.
MIN_COVERAGE = 0.55
MAX_COVERAGE_GAP = 0.35
MAX_RIVALS = 2
SUSPECTED = 0.5
CONFIRMED = 0.85


def find_conflicts(inquiries: Sequence[Inquiry], screen: Model, judge: Model) -> None:
    """The quick model screens each rival, and the judge confirms both sides."""
    pairs = [(inquiry, *pair) for inquiry in inquiries for pair in _rivals(inquiry)]
    screened = read(screen, [(inquiry.claim, inquiry.sentences([rival])) for inquiry, _, rival in pairs])
    for (inquiry, best, rival), reading in zip(pairs, screened, strict=True):
        side = FOR if inquiry.bearings[best, FOR] >= inquiry.bearings[best, AGAINST] else AGAINST
        if inquiry.conflict or reading.verdict[AGAINST if side == FOR else FOR] < SUSPECTED:
            continue
        supporting, refuting = (best, rival) if side == FOR else (rival, best)
        alone = read(judge, [(inquiry.claim, inquiry.sentences([index])) for index in (supporting, refuting)])
        supports, refutes = alone[0].verdict[FOR], alone[1].verdict[AGAINST]
        if min(supports, refutes) >= CONFIRMED:
            inquiry.conflict = Conflict(supporting, refuting, float(supports * refutes))


def _rivals(inquiry: Inquiry) -> list[tuple[int, int]]:
    """The best sentence, paired with the best of each other page that is about the same thing."""
    best, *others = inquiry.ranked()
    if inquiry.utility[best] < MIN_UTILITY:
        return []
    leader = inquiry.candidates[best]
    pages: dict[str, int] = {}
    for index in others:
        if _is_rival(inquiry.candidates[index], leader):
            pages.setdefault(inquiry.candidates[index].page, index)
    return [(best, index) for index in list(pages.values())[:MAX_RIVALS]]


def _is_rival(other: Candidate, leader: Candidate) -> bool:
    titles = other.sentence.title, leader.sentence.title
    namesakes = titles[0] != titles[1] and unqualified(titles[0]) == unqualified(titles[1])
    on_subject = other.coverage >= max(MIN_COVERAGE, leader.coverage - MAX_COVERAGE_GAP)
    return on_subject and not namesakes and other.page != leader.page and other.sentence.text != leader.sentence.text
