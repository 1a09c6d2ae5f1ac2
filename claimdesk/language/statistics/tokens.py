"""A claim as a row of places, periods, figures, cues and terms. Every word becomes one of them, or is idle."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from itertools import pairwise

from claimdesk.language.changes import FALLS, MULTIPLES, RISES
from claimdesk.language.periods import YEAR
from claimdesk.language.quantities import BOUNDS, Bound, Quantity, quantities
from claimdesk.language.statistics.measures import GROWTH, MARKS, PER, among, narrowing_words, synonyms
from claimdesk.language.statistics.phrases import WORD, Phrases, listed_in, plain, plain_terms
from claimdesk.language.statistics.places import Place
from claimdesk.language.statistics.times import Lasting, Time, times_at
from claimdesk.language.units import PERCENT
from claimdesk.language.words import NUMBERS, any_of

LINKS = frozenset(["than", "from", "since", "to", "by", "in", "of", "on", "over"])
# These lead up to what a claim looks back to, or sets its figure against.
OPENS = frozenset(["from", "since", "than"])

Signs = tuple[dict[str, int], dict[str, int]]
# Cues with their signs. Those in the second of each pair depend on whether more of the measure is better.
CHANGES: Signs = {"rose": 1, "fell": -1}, {"improved": 1, "worsened": -1}
COMPARATIVES: Signs = {"higher": 1, "passed": 1, "overtook": 1, "lower": -1}, {"better": 1, "worse": -1}
SUPERLATIVES: Signs = {"highest": 1, "lowest": -1}, {"best": 1, "worst": -1}

_MULTIPLES = MULTIPLES | {"double": 2, "doubling": 2, "twice": 2, "triple": 3, "treble": 3, "quadruple": 4}
_MULTIPLES |= {"quintupled": 5, "half": 0.5, "in half": 0.5, "halving": 0.5}
_FIGURE_WORDS = NUMBERS | {*_MULTIPLES, "third", "thirds", "quarter", "quarters", "fifth", "tenth", "tenfold"}
_OPERATORS = frozenset(cue for kind in (CHANGES, COMPARATIVES, SUPERLATIVES) for signs in kind for cue in signs)
_COUNT_LIKE_A_YEAR = re.compile(rf"{YEAR} (?:people|(?!was|is|as|has|levels)[a-z]+s)\b")
_BEFORE_A_COUNT = re.compile(r"\b(?:had|has|were|are|saw|recorded|reported) $")
_PAUSE = re.compile(r"[,;:.!(–—]| - ")
_DIGIT = re.compile(r"\d")
_MULTIPLE = re.compile(
    rf"(?:(?P<bound>{any_of(frozenset(BOUNDS))}) )?(?:(?P<word>{any_of(frozenset(_MULTIPLES))})"
    rf"|(?P<number>\d{{1,3}}(?:\.\d+)?|{any_of(NUMBERS)})(?:[ -]?fold| times(?: over)?|[x×]))(?![\w-])",
    re.IGNORECASE,
)
_VERB = re.compile(rf"(?:(?P<rose>{RISES})|(?P<fell>{FALLS}))\b", re.IGNORECASE)
# As in "half its level in 2010" and "80% of the EU average".
_ANOTHER_FIGURE = re.compile(
    r"(?: of)? (?:what|that|(?:its|their|the) (?:\S+ ){0,2}(?:levels?|rate|size|average|peak))\b"
)
# Of a figure in a table, "up to 26%" says that it got there, and not that it was anything below.
_HIGH_POINT = ("up to ", "as much as ", "as many as ")
_ORDINALS = "second third fourth fifth sixth seventh eighth ninth tenth".split()
_ORDINAL = re.compile(rf"(?:(?P<digits>\d{{1,3}})(?:st|nd|rd|th)|(?P<word>{'|'.join(_ORDINALS)}))\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Cue:
    """One of the names in cues.toml."""

    name: str


@dataclass(frozen=True, slots=True)
class Multiple:
    """ "Twice" or "tenfold". It `is_change` where it is a verb: "doubled"."""

    times: Quantity
    is_change: bool


@dataclass(frozen=True, slots=True)
class Ordinal:
    number: int


@dataclass(frozen=True, slots=True)
class Per:
    among: float


# A string is a term of the measure, or a word that is not understood.
Value = Place | Time | Quantity | Multiple | Ordinal | Per | Cue | str


@dataclass(frozen=True, slots=True)
class Token:
    """`links` are the prepositions that lead up to it."""

    value: Value
    links: frozenset[str] = frozenset()

    @property
    def place(self) -> str | None:
        return self.value.key if isinstance(self.value, Place) else None

    @property
    def is_lasting(self) -> bool:
        return isinstance(self.value, Lasting)

    def is_one_of(self, kind: Signs) -> bool:
        return isinstance(self.value, Cue) and any(self.value.name in signs for signs in kind)


def may_be_statistical(text: str) -> bool:
    """A quick look for a figure, a change or a comparison."""
    words = re.findall("[a-z]+", text.lower())
    if _DIGIT.search(text) or not _FIGURE_WORDS.isdisjoint(words) or any(map(_VERB.fullmatch, words)):
        return True
    found = (phrases.at(words, index) for index in range(len(words)) for phrases in (_cues(), synonyms()))
    return any(phrase and not _OPERATORS.isdisjoint(phrase[1]) for phrase in found)


def tokens(text: str, places: Phrases[Place], today: date) -> list[Token]:
    found: list[Token] = []
    links: set[str] = set()
    values = list(_values(text, places, today))
    for value, following in pairwise([*values, Cue("pause")]):
        if value == Cue("emphasis"):
            if isinstance(following, str) and following != GROWTH:
                found.append(Token("emphasis"))
            continue
        if isinstance(value, Cue) and value.name in LINKS:
            links.add(value.name)
            continue
        found.append(Token(value, frozenset(links)))
        if isinstance(value, str | Per):
            links &= {"than"}  # as in "than unemployment in Spain"
        elif value not in (Cue("average"), Cue("yearly"), Cue("minus"), Cue("reached")):
            links = set()
    return found


def _values(text: str, places: Phrases[Place], today: date) -> Iterator[Value]:
    """At each word, the reading that takes in most of the text wins, and of equals the first."""
    matches = [match for match in WORD.finditer(text) if not match["possessive"]]
    words = [plain(match[0]) for match in matches]
    amounts = quantities(text)

    def readings(index: int, done: int) -> Iterator[tuple[int, tuple[Value, ...]]]:
        start = matches[index].start()
        is_pronoun = matches[index][0] == "us" and words[index - 1 : index] != ["the"]
        if (place := places.at(words, index)) and not is_pronoun:
            yield matches[index + place[0] - 1].end(), (place[1],)
        if _is_a_count(text, matches[index]):
            yield matches[index].end(), (Quantity(words[index], start, int(words[index]), step=1),)
        if times := times_at(text, start, today):
            end, (first, *others) = times
            yield end, (Cue("from"), first, Cue("to"), *others) if others else (first,)
        if per := PER.match(text, start):
            yield per.end(), (Per(among(per)),)
        for amount in amounts:
            if done <= amount.start <= start < amount.end:
                per = PER.match(text, amount.end + 1)
                yield per.end() if per else amount.end, (*_figure(amount, text), *([Per(among(per))] if per else []))
        for phrases in (_cues(), synonyms()):
            if phrase := phrases.at(words, index):
                terms = (Cue(term) if term in _cue_names() else term for term in phrase[1])
                yield matches[index + phrase[0] - 1].end(), tuple(terms)
        yield from _operators(text, start)
        follows_an_article = words[index - 1 : index] in (["a"], ["an"])
        precedes_a_figure = any(amount.start == matches[index].end() + 1 for amount in amounts)
        is_idle = follows_an_article and precedes_a_figure and _is_emphasis(matches[index][0])
        yield matches[index].end(), () if is_idle else (words[index],)

    done = 0
    for index, match in enumerate(matches):
        if match.start() >= done:
            if _PAUSE.search(text, done, match.start()):
                yield Cue("pause")
            done, values = max(readings(index, done), key=lambda reading: reading[0])
            yield from values


def _is_a_count(text: str, word: re.Match[str]) -> bool:
    """True for the 2000 of "had 2000 murders in 2023", which could be a year."""
    is_counting = _COUNT_LIKE_A_YEAR.match(text, word.start()) and _BEFORE_A_COUNT.search(text, 0, word.start())
    return bool(is_counting) and len(re.findall(YEAR, text)) > 1


def _is_emphasis(word: str) -> bool:
    listed = listed_in("cues.toml")["qualifiers"]
    qualifies = word in listed["words"].split() or word.endswith(tuple(listed["endings"].split()))
    return word.isalpha() and word.islower() and not qualifies and not narrowing_words(word)


def _figure(amount: Quantity, text: str) -> tuple[Value, ...]:
    if amount.unit == PERCENT and _ANOTHER_FIGURE.match(text, amount.end):
        return (Multiple(as_ratio(amount), is_change=False),)
    if amount.text.lower().startswith(_HIGH_POINT):
        # "It rose by up to 5%" keeps its "by", and "it jumped up to 5%" has a "to".
        is_level = amount.text.lower().startswith("up to") and not text[: amount.start].endswith("by ")
        return *([Cue("to")] if is_level else []), Cue("reached"), replace(amount, bound=Bound.ABOUT)
    return (amount,)


def as_ratio(share: Quantity) -> Quantity:
    upper = share.upper and share.upper / 100
    return replace(share, value=share.value / 100, step=share.step / 100, upper=upper, unit="")


def _operators(text: str, start: int) -> Iterator[tuple[int, tuple[Value, ...]]]:
    if (found := _MULTIPLE.match(text, start)) and (multiple := _multiple(found)):
        yield found.end(), (multiple,)
    if (found := _VERB.match(text, start)) and found.lastgroup:
        yield found.end(), (Cue(found.lastgroup),)
    if found := _ORDINAL.match(text, start):
        number = int(found["digits"]) if found["digits"] else _ORDINALS.index(found["word"].lower()) + 2
        yield found.end(), (Ordinal(number),)


def _multiple(found: re.Match[str]) -> Multiple | None:
    word = (found["word"] or "").lower()
    numbers = [Quantity("", 0, _MULTIPLES[word])] if word else quantities(f"about {found['number']}")
    if not numbers or not numbers[0].value:
        return None
    bound = BOUNDS.get((found["bound"] or "").lower(), Bound.ABOUT)
    times = replace(numbers[0], text=found[0], start=found.start(), bound=bound, step=0, unit="")
    return Multiple(times, is_change=word.endswith(("ed", "ing", "in half")))


@cache
def _cues() -> Phrases[tuple[str, ...]]:
    return Phrases(plain_terms(listed_in("cues.toml")["cues"]))


@cache
def _cue_names() -> frozenset[str]:
    return frozenset(" ".join(listed_in("cues.toml")["cues"]).split()) - set(MARKS)
