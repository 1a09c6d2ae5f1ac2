"""What could make two alike claims different ones: a figure, a date, a name, a negation or an opposite word."""

import re

from claimdesk.language.comparison import Fit, converted, fit
from claimdesk.language.periods import years
from claimdesk.language.quantities import Quantity, quantities
from claimdesk.language.terms import terms, words
from claimdesk.language.words import MONTHS
from claimdesk.match.opposites import differ_in_negation, opposed_words

# With more words of their own than this, two claims are plainly worded differently, and a list would not help.
MAX_OWN_WORDS = 3

_MONTHS = frozenset(MONTHS)
_MONTH, _NUMBER = f"(?:{'|'.join(MONTHS)})", r"\b(\d\d?)(?:st|nd|rd|th)?\b"
_DAY = re.compile(f"{_NUMBER} (?:of )?{_MONTH}|{_MONTH} {_NUMBER}")


def differences(claim: str, other: str) -> list[str]:
    """In words for a person, such as "1889" or "a negation". The claim's come before the other's."""
    found = [*_own_figures(claim, other), *_own_figures(other, claim)]
    found += [*_own_labels(claim, other), *_own_labels(other, claim)]
    found += [word[0] for pair in opposed_words(claim, other) for word in pair]
    if differ_in_negation(claim, other):
        found.append("a negation")
    return list(dict.fromkeys(found))


def differing_words(claim: str, other: str) -> list[str]:
    """The few words in which two claims differ, for a pair that is not known to say the same."""
    named = differences(claim, other)
    few = _own_words(claim, other) + _own_words(other, claim) if differ_in_few_words(claim, other) else []
    return named + [word for word in few if not any(word in phrase for phrase in named)]


def differ_in_few_words(claim: str, other: str) -> bool:
    return max(len(_own_words(claim, other)), len(_own_words(other, claim))) <= MAX_OWN_WORDS


def figures_clash(claim: str, other: str) -> bool:
    """Whether each has an amount, a year, a month or a day where the other has another."""
    if _own_figures(claim, other) and _own_figures(other, claim):
        return True
    times = [(years(text), _MONTHS.intersection(words(text)), _days(text)) for text in (claim, other)]
    return any(own and theirs and own.isdisjoint(theirs) for own, theirs in zip(*times, strict=True))


def _days(text: str) -> set[int]:
    return {int(before or after) for before, after in _DAY.findall(text)}


def _own_figures(claim: str, other: str) -> list[str]:
    theirs = quantities(other)
    unmatched = (own.text for own in quantities(claim) if not any(_agree(own, figure) for figure in theirs))
    return [text for text in unmatched if text.replace(",", "") not in words(other)]  # "2000" is read as a year


def _agree(one: Quantity, other: Quantity) -> bool:
    """Either may be the rounder of the two."""
    alike = converted(other, one.unit)
    return alike is not None and Fit.AGREES in (fit(one, alike), fit(alike, one))


def _own_labels(claim: str, other: str) -> list[str]:
    """Names, months and weekdays, told by their capitals, and the numbers that are no amounts, such as years."""
    for amount in quantities(claim):
        claim = claim.replace(amount.text, " ")
    return [word for word in _own_words(claim, other) if word[0].isupper() or word.isdigit()]


def _own_words(claim: str, other: str) -> list[str]:
    shared = {*terms(other), *terms(other.replace(",", ""))}
    return list(dict.fromkeys(word for word in words(claim) if len(word) > 1 and not shared.issuperset(terms(word))))
