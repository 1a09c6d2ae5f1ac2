"""The names in a text, told by their capitals, and those that say what a claim is about."""

import calendar
import re
from difflib import SequenceMatcher
from functools import cached_property

from claimdesk.language.terms import terms

# A name's terms, in order.
Name = tuple[str, ...]

# Two spellings of a given name, such as "Phillip" and "Philip", are at least this alike.
MIN_LIKENESS = 0.8
# In a headline or a shout, more than this share of the words have capitals, which then tell nothing.
MAX_CAPITALISED = 0.9

_RUN = re.compile(r"(?<![\w'’])[A-ZÀ-Þ][\w'’.&-]*(?: [A-ZÀ-Þ][\w'’.&-]*)*")
_CHAIN = re.compile(rf"{_RUN.pattern}(?: (?:[a-z]+ )?(?:in|of|at) (?:the )?{_RUN.pattern})*")
# The first word has a capital anyway, so alone it is a name only where it is the whole subject.
_COMMON_OPENING = re.compile(r"The |[A-Z][a-z]*,? (?!and [A-Z])(?=[a-z0-9$£€])")
_DATES = frozenset(terms(" ".join([*calendar.month_name, *calendar.day_name])))
_TITLES = frozenset(
    terms(
        "Mr Mrs Ms Dr Sir Dame Lord Lady Prof Professor President Vice Senator Sen Rep Gov Governor Mayor Minister "
        "Prime Chancellor Secretary Judge Justice Former Jr Sr Inc Ltd Corp"
    )
)
_VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|had|does|do|did|will|can|cannot|could|won|lost|beat|sold|bought|built|made|fell|rose"
    r"|grew|went|got|took|gave|wrote|spent|paid|led|left|became|began|said|says|ran|met|[a-z]+n['’]t|[a-z]{2,}ed)\b"
    r"|(?<=[A-Za-z] )[a-z]{3,}s\b(?! (?:of|in|at|for|from|is|are|was|were|have|has)\b)"
)


def names(text: str) -> list[Name]:
    found = (tuple(term for term in terms(run) if term not in _TITLES) for run in _RUN.findall(text))
    return [name for name in found if not _DATES.issuperset(name)]


def subject_names(claim: str) -> list[Name]:
    """The first name before the claim's verb, with those that hang on it: "the Bank of Chile in Lima"."""
    subject = claim[: verb.start()] if (verb := _VERB.search(claim)) else claim
    opening = _COMMON_OPENING.match(subject)
    chain = _CHAIN.search(subject, opening.end() if opening else 0)
    return names(chain[0]) if chain and _capitals_tell(claim) else []


def later_names(claim: str) -> list[Name]:
    return names(claim.partition(" ")[2]) if _capitals_tell(claim) else []


def _capitals_tell(claim: str) -> bool:
    words = claim.split()
    return len(words) <= 3 or sum(word[0].isupper() for word in words) <= MAX_CAPITALISED * len(words)


class Naming:
    """Whom a text names."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._terms = set(terms(text))

    @cached_property
    def _names(self) -> list[Name]:
        return names(self._text)

    def has(self, name: Name) -> bool:
        """Whole, shortened, as initials or with a slip. "Tarn Bridge" is not the "Heron Bridge"."""
        return self._terms.issuperset(name) or any(_may_be(name, other) for other in self._names)

    def has_only_a_sibling_of(self, name: Name) -> bool:
        """Whether it names another of the same kind or family in its place: another bridge, or another Kennedy."""
        if len(name) < 2 or name[-1] not in self._terms or self._terms.issuperset(name):
            return False
        return any(other[-1] == name[-1] and not _may_be(name, other) for other in self._names)


def _may_be(name: Name, other: Name) -> bool:
    short, long = sorted((name, other), key=len)
    if set(other) <= set(name) or (len(long) > 1 and "".join(short) == "".join(term[0] for term in long)):
        return True
    differing = [(one, two) for one, two in zip(name, other, strict=False) if one != two]
    one_slip = len(name) == len(other) > 1 and len(differing) == 1
    return one_slip and SequenceMatcher(None, *differing[0]).ratio() >= MIN_LIKENESS
