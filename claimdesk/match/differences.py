"""What could make two alike claims different ones: a number, a date, a name or a negation."""

import re

_NUMBER = re.compile(
    r"[-−]?[$£€]?\d+(?:[.,]\d+)*%?|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|"
    r"twenty|thirty|forty|fifty|half|twice|hundred|thousand|million|billion|trillion)\b",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"\b(?:not|no|never|none|nobody|nothing|neither|nor|cannot|without)\b|n['’]t\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{2,}")
_OPENERS = frozenset("the an in on at it he she they we this that there no not".split())


def differences(claim: str, other: str) -> list[str]:
    """In words for a person, such as "1889" or "a negation"."""
    numbers = [[number.lower().replace(",", "") for number in _NUMBER.findall(text)] for text in (claim, other)]
    found = [number for own, theirs in (numbers, numbers[::-1]) for number in own if number not in theirs]
    found += [*_own_names(claim, other), *_own_names(other, claim)]
    if len(_NEGATION.findall(claim)) != len(_NEGATION.findall(other)):
        found.append("a negation")
    return list(dict.fromkeys(found))


def _own_names(claim: str, other: str) -> list[str]:
    """Months and weekdays have capitals too."""
    shared = _OPENERS.union(_WORD.findall(other.lower()))
    return [word for word in _WORD.findall(claim) if word[0].isupper() and word.lower() not in shared]
