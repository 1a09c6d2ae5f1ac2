"""What a table or a claim measures, in terms that are the same however it is worded."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any

from claimdesk.language.quantities import quantities
from claimdesk.language.statistics.phrases import Phrases, listed_in, plain_terms, plain_words
from claimdesk.language.terms import terms
from claimdesk.language.units import CURRENCY_AFTER, PERCENT, UNIT, is_currency, unit_named
from claimdesk.language.words import PREPOSITIONS


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return "".join(terms(word)) or word


RATE, NUMBER, PER_HEAD, PEOPLE, ROUGHLY = MARKS = ("rate", "number", "percapita", "people", "roughly")
GDP, GROWTH, POPULATION, PRICE, REAL, NOMINAL = map(stem, "gdp growth population price real nominal".split())

PER = re.compile(
    r"(?:\b(?:per|for (?:every|each)|(?:in|out of) every|out of|in(?= (?:a|1,0+|100,0+)\b))\s|/\s?)"
    r"(?:(?:a|one|1) )?(?P<among>10{2,6}k?|10{0,2}(?:[, ]000)+|hundred thousand|hundred|thousand|million)\b(?![,.]\d)"
    r"(?: (?:people|persons|inhabitants|residents|citizens|(?:of (?:the )?)?population)\b)?",
    re.IGNORECASE,
)
_IN_PERCENT = re.compile(r"%|\bper ?cent(?:age)?\b", re.IGNORECASE)
_CURRENCY = re.compile(rf"[$£€₹₦¥₱]|\b(?:{CURRENCY_AFTER}|eur|gbp|inr|ngn|zar)\b", re.IGNORECASE)
_PHYSICAL = re.compile(rf"(?<!per )(?<!\ba )(?<!\w)(?:{UNIT})(?!\w)", re.IGNORECASE)
_AT_FIXED_PRICES = re.compile(r"\b(?:constant|chain(?:ed|[ -]linked)?|real|\d{4} prices)\b", re.IGNORECASE)
_OF_MONEY = re.compile(
    r"\b(?:constant|current|chain(?:ed|[ -]linked)|volumes?|prices|international|us|bop|\d{4})\b", re.IGNORECASE
)
_SCALE = re.compile(
    r"\b(?:(?P<thousand>thousands?|000s?)|(?P<million>millions?|ml?n|mio)|(?P<billion>billions?|bl?n)"
    r"|(?P<trillion>trillions?|tr?n))\b"
    # One letter is a scale only after a currency: "£m", "USD m".
    r"|(?:(?<=[$£€])|(?<=\b(?:usd|eur|gbp|inr|ngn|zar))) ?(?:(?P<k>k)|(?P<m>m)|(?P<b>b))\b",
    re.IGNORECASE,
)
_SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "b": 1e9, "trillion": 1e12}
_COUNTED = re.compile(r"\b(?:number|count|persons|people|index|per)\b", re.IGNORECASE)
# "% of the population" goes without saying, and "% of GDP" does not.
_USUAL_WHOLES = frozenset(map(stem, "population workforce workingage adult birth land area age final".split()))


@dataclass(frozen=True, slots=True)
class Measure:
    """`terms` say what is measured, and `marks` how. It is counted among `per` people, where 1 is per head.

    A claim about a table's measure may also use its `optional` terms. `unit` is one of `units`, or empty for a count.
    """

    terms: frozenset[str]
    marks: frozenset[str] = frozenset()
    per: float | None = None
    optional: frozenset[str] = frozenset()
    unit: str = ""

    @classmethod
    def of(cls, said: Iterable[str], per: float | None = None) -> "Measure":
        """From words that have been through `in_plain_terms`."""
        said = set(said)
        marks = frozenset(said.intersection(MARKS))
        return cls(frozenset(map(stem, said - marks)), marks, per or (1 if PER_HEAD in marks else None))

    @property
    def is_rate(self) -> bool:
        return self.unit == PERCENT or self.per is not None or RATE in self.marks


def title_measure(measure: str, unit: str) -> Measure:
    """A table's measure, from its publisher's words for it and for its unit."""
    name, per = _unit_name(unit), PER.search(unit) or PER.search(measure)
    rest = PER.sub(" ", unit)
    for pattern in (_SCALE, _CURRENCY, *([_OF_MONEY] * (is_currency(name) or bool(_AT_FIXED_PRICES.search(unit))))):
        rest = pattern.sub(" ", rest)
    if name != PERCENT:
        rest = _PHYSICAL.sub(" ", rest)
    own = Measure.of(_content(PER.sub(" ", measure)), per and among(per))
    of_unit = Measure.of(_content(_IN_PERCENT.sub(" ", rest)))
    is_growth = name == PERCENT and re.search(r"\bannual %|\bchange\b|\bgrowth\b", unit, re.IGNORECASE)
    optional = of_unit.terms & _USUAL_WHOLES - own.terms
    required = own.terms | (of_unit.terms - optional - {stem("change")}) | ({GROWTH} if is_growth else set())
    if _AT_FIXED_PRICES.search(f"{measure} {unit}"):
        required, optional = required - {REAL}, optional | {REAL}
    elif is_currency(name):
        required, optional = required - {NOMINAL}, optional | {NOMINAL}
    marks, usual = own.marks | of_unit.marks, _listed()["units"]
    if not unit and not per:
        name = next((usual[some] for some in usual if _stems(some) <= required | marks), "")
    return Measure(required, marks, own.per or of_unit.per, optional, name)


def is_unit(text: str) -> bool:
    """Whether a part of a title, such as one in brackets, gives its unit."""
    return bool(_unit_name(text) or PER.search(text) or _SCALE.search(text) or _COUNTED.search(text))


def is_only_a_unit(text: str) -> bool:
    """True for "£ million" and "Per cent of GDP", and false for "Exports, £ million"."""
    text = re.sub(r"^(?i:in )|^[(']", "", text)
    opens_with_one = any(pattern.match(text) for pattern in (_IN_PERCENT, _CURRENCY, _SCALE, PER))
    is_one = opens_with_one or _PHYSICAL.fullmatch(text) or re.fullmatch("number|count|persons|people", text, re.I)
    return bool(is_one) and text.lower() not in ("year", "month") and title_measure("", text).terms <= {GDP, GROWTH}


def scale_of(unit: str) -> float:
    """The thousands or millions that figures in this unit are written in."""
    found = _SCALE.search(PER.sub(" ", unit))
    return _SCALES[found.lastgroup] if found and found.lastgroup else 1


def among(per: re.Match[str]) -> float:
    """The number in a match of `PER`."""
    number = per["among"]
    return quantities(f"about {number.replace(' ', ',') if number[0].isdigit() else f'one {number}'}")[0].value


def narrowing_words(heading: str) -> list[str]:
    """The words of a heading that narrow whatever is under it, such as "youth"."""
    return [term for term in _content(heading) if stem(term) in terms_of_kind("narrowing")]


def terms_of_kind(kind: str) -> frozenset[str]:
    return _stems(_listed()["kinds"][kind])


def implied_by(said: frozenset[str]) -> frozenset[str]:
    return frozenset().union(*(implied for key, implied in _implications() if key <= said))


def completed(measure: Measure) -> Measure:
    """With what a claim that says no more than this probably means: "growth" is that of GDP."""
    assumed = (more.split() for key, more in _listed()["assumed"].items() if _stems(key) == measure.terms)
    more = Measure.of(next(assumed, ()))
    return replace(measure, terms=measure.terms | more.terms, marks=measure.marks | more.marks)


def better_way(said: frozenset[str]) -> int:
    """1 if more of it is better, -1 if less is, and 0 if that is a matter of opinion."""
    ways = _listed()["better"]
    return -1 if said & _stems(ways["less"]) else 1 if said & _stems(ways["more"]) else 0


def is_measure_term(term: str) -> bool:
    """Whether it is one of the plain terms that measures are put into."""
    return term in _plain_terms() and term not in (PEOPLE, "government")


@cache
def _plain_terms() -> frozenset[str]:
    return frozenset(" ".join(_listed()["synonyms"]).split())


def in_plain_terms(words: Sequence[str]) -> Iterator[str]:
    position = 0
    while position < len(words):
        length, plain = synonyms().at(words, position) or (1, (words[position],))
        yield from plain
        position += length


@cache
def synonyms() -> Phrases[tuple[str, ...]]:
    return Phrases(plain_terms(_listed()["synonyms"]))


def _content(text: str) -> list[str]:
    return [term for term in in_plain_terms(plain_words(text)) if term not in PREPOSITIONS and term[0].isalnum()]


def _unit_name(unit: str) -> str:
    if _IN_PERCENT.search(unit):
        return PERCENT
    found = _CURRENCY.search(unit) or _PHYSICAL.search(_SCALE.sub(" ", unit))
    return unit_named(found[0]) if found else ""


@cache
def _stems(listed: str) -> frozenset[str]:
    return frozenset(map(stem, listed.split()))


@cache
def _implications() -> list[tuple[frozenset[str], frozenset[str]]]:
    return [(_stems(key), _stems(implied)) for key, implied in _listed()["implied"].items()]


def _listed() -> dict[str, Any]:
    return listed_in("measures.toml")
