"""Active and passive, which put the same two parties on opposite sides of a verb."""

from enum import Enum, auto

from claimdesk.language.terms import terms, words

# "By" follows its verb within so many words, as in "taken over by". A form of "be" comes as shortly before.
NEAR_WORDS = 2
# In "written and directed by" or "released in May by", it is further off.
FAR_WORDS = 6

_BE = frozenset(("is", "are", "was", "were", "be", "been", "being"))


class _Voice(Enum):
    ACTIVE = auto()
    PASSIVE = auto()  # with its agent named
    UNCLEAR = auto()


def differ_in_voice(verb: str, one: str, other: str) -> bool:
    """Whether the verb with this term is plainly passive in one text, and active in the other."""
    return {_voice(verb, one), _voice(verb, other)} == {_Voice.ACTIVE, _Voice.PASSIVE}


def _voice(verb: str, text: str) -> _Voice:
    written = words(text)
    place = next((place for place, word in enumerate(written) if terms(word) == [verb]), None)
    if place is None:
        return _Voice.UNCLEAR
    before, after = written[:place], written[place + 1 :]
    if "by" in after[:NEAR_WORDS]:
        return _Voice.PASSIVE
    return _Voice.ACTIVE if "by" not in after[:FAR_WORDS] and _BE.isdisjoint(before[-NEAR_WORDS:]) else _Voice.UNCLEAR
