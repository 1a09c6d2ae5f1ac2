"""Whether a claim can be understood without its document."""

import re

_PARTS_OF_TIME = (
    "week|weekend|month|year|night|morning|evening|summer|winter|spring|autumn|season|quarter|[A-Z][a-z]+day"
)
_OFFICES = (
    "president|prime minister|minister|chancellor|governor|mayor|senator|government|administration|council|"
    "company|firm|bill|law|country|nation|state|city|club|report|study|victim|suspect"
)


def _word(words: str) -> str:
    """In lower case, or opening the claim; never inside a title such as "We Are Young"."""
    return rf"(?:\b(?:{words})\b(?!-)|^(?i:{words})\b(?![ -][A-Z0-9]))"


_ALWAYS = re.compile(
    "|".join(
        [
            _word("we|our|my|you|your|yesterday|today|tomorrow|tonight"),
            r"(?<!the )\b(?:us|me)\b(?! [a-z]+ (?:is|are|was|were|has|have)\b)",
            r"(?:^|(?<![A-Z])\b(?!and I (?:is|was|has)\b)[a-z]+,? )[Ii](?:['’]\w+| [a-z])",
            rf"(?<!the )(?<!his )(?<!her )(?<!its )\b(?:[Ll]ast|[Nn]ext|[Tt]his) (?:{_PARTS_OF_TIME})\b",
            r"\b(?:hours?|days?|weeks?|months?) ago\b",
            r"^(?i:says)\b",
        ]
    )
)
# These may point back at a name earlier in the same claim.
_UNLESS_NAMED = re.compile(
    "|".join(
        [
            _word("he|she|him|his|her|this|these|here"),
            rf"\b[Tt]he (?:{_OFFICES})\b(?! of| [A-Z])",
        ]
    )
)
# These may point back at any noun.
_UNLESS_PRECEDED = re.compile(_word("it|its|they|their|them") + "|^(?i:that|those|both)\\b(?! [A-Z])")
_FUNCTION_WORDS = frozenset(
    "a an the and but so yet or if when while after before since as in on at by for of now then also however "
    "meanwhile still well yes no all some most many because that there is was".split()
)
_WORD = re.compile(r"[^\W\d_]+")


def needs_context(claim: str) -> bool:
    """True for "He won", "We cut taxes", "It rained yesterday" and "The president lied"."""
    if _ALWAYS.search(claim):
        return True
    if (found := _UNLESS_NAMED.search(claim)) and not any(w[0].isupper() for w in _before(claim, found)):
        return True
    return bool((found := _UNLESS_PRECEDED.search(claim)) and not _before(claim, found))


def _before(claim: str, found: re.Match[str]) -> list[str]:
    return [word for word in _WORD.findall(claim, 0, found.start()) if word.lower() not in _FUNCTION_WORDS]
