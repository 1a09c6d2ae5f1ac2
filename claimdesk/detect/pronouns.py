"""Put a name in place of a leading pronoun, where the document leaves no doubt. A wrong name is worse than none."""

import calendar
import re
from collections.abc import Sequence

# How many sentences back a name may be.
REACH = 4

_LEADING = re.compile(r"(He|She|It|His|Her|Its)(?= [a-z0-9])")
_NAME = re.compile(r"(?<![\w'’-])[A-ZÀ-Þ@][\w'’.-]*(?: (?:(?:of|de|da|van|von|bin|al) )?[A-ZÀ-Þ][\w'’.-]*)*")
_NOT_NAMES = frozenset(
    [
        *calendar.month_name,
        *calendar.day_name,
        *"I I'm I’m He She It His Her Its We They The A An In On At By For From After".split(),
        *"Before When But And This That Today Yesterday Later Now Then Just Been Born Meet Reading Remember".split(),
    ]
)
_TITLES = {"Mr": "He", "Sir": "He", "Lord": "He", "Mrs": "She", "Ms": "She", "Dame": "She", "Lady": "She"}
_PRONOUNS = {"He": re.compile(r"\b(?:[Hh]e|[Hh]is|him)\b"), "She": re.compile(r"\b(?:[Ss]he|[Hh]er)\b")}
# Someone else whom "he" or "she" could mean.
_ANOTHER_PERSON = re.compile(
    r"\b(?:\w*(?:man|men|father|mother|friend)|wife|husband|sons?|daughters?|brother|sister|uncle|aunt|cousin|boy|girl"
    r"|child|baby|mum|mom|dad|boss|chief|head|aide|rival|partner|victim|suspect|judge|coach|king|queen|someone|who"
    r"|(?:a|an|the|his|her|my|our|their|whose|['’]s) (?:[a-z-]+ ){0,2}[a-z]+(?:er|or|ist|ian|ent|ant|ess|ary|ive|ee))\b"
)
_NOT_A_PERSON = re.compile(
    r"\b(?:of|New|North|South|East|West|United|City|Party|Bank|Group|Inc|Ltd|Corp|News|Times|Post|House|Street|Court"
    r"|University|Council|Office|Police|Airways|Airlines|Hospital|School|League|Cup|Union|[A-Z]{2,})\b|['’]s\b"
)
_IS = r" (?:is|was) "
# "It is clear that", "It was raining" and the like point at nothing.
_EMPTY_IT = re.compile(
    r"\b(?:that|to|whether|who|when|how|if|because)\b|^It (?:is |was |has been )?(?:rain|snow|time|\d)"
)


def resolved(claim: str, earlier: Sequence[str]) -> str | None:
    """`earlier` has the document's sentences before this one."""
    if not (pronoun := _LEADING.match(claim)) or not earlier:
        return None
    if pronoun[0].startswith("It"):
        name = None if _EMPTY_IT.search(claim) else _only_thing(earlier[-1])
    else:
        name = _only_person(earlier[-REACH:], "He" if pronoun[0] in ("He", "His") else "She")
    possessive = "'s" if pronoun[0] in ("His", "Her", "Its") else ""
    return name and f"{name}{possessive}{claim[pronoun.end() :]}"


def _names(sentence: str) -> list[tuple[str, str]]:
    """Each name, with the word before it."""
    names = []
    for found in _NAME.finditer(sentence):
        before, words = sentence[: found.start()].lower().split()[-1:], found[0].rstrip(".").split()
        while words and words[0] in _NOT_NAMES:
            before = [words.pop(0).lower()]
        if words:
            names.append((" ".join(words), "".join(before)))
    return names


def _only_person(sentences: Sequence[str], pronoun: str) -> str | None:
    names = [pair for sentence in sentences for pair in _names(sentence) if pair[1] not in ("in", "at", "near")]
    if not names:
        return None
    name, before = max(names, key=lambda pair: len(pair[0]))
    first, *others = name.split()
    # What the person is called after "is" or "was" is no second person.
    described = re.compile(rf"(?:{re.escape(name)}|^{pronoun}){_IS}an? (?:[\w-]+ ){{0,2}}[\w-]+")
    text = " ".join(described.sub("", sentence) for sentence in sentences)
    doubts = (
        any(other not in (name, *others[-1:]) for other, _ in names),
        not 1 <= len(others) <= 2 or before == "the" or _NOT_A_PERSON.search(name),
        _TITLES.get(first.rstrip("."), pronoun) != pronoun,
        _PRONOUNS["She" if pronoun == "He" else "He"].search(text),
        _ANOTHER_PERSON.search(text),
    )
    return None if any(doubts) else name


def _only_thing(sentence: str) -> str | None:
    """The subject of "X is a Y", where X and Y are the same thing and nothing else is named."""
    subject = re.match(rf"({_NAME.pattern}){_IS}an? [a-z -]+\.?$", sentence)
    if (
        not subject
        or len(_names(sentence)) != 1
        or re.search(r"\b(?:of|with|about|in|on|for|that|which)\b", sentence[subject.end(1) :])
    ):
        return None
    return subject[1]
