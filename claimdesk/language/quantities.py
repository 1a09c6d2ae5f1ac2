"""The amounts that a text states, in words or digits, with their units and bounds. A year or an id is no amount."""

import calendar
import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from text_to_num import text2num

from claimdesk.language.units import CURRENCY_AFTER, CURRENCY_BEFORE, PERCENT, UNIT, in_context, unit_named
from claimdesk.language.words import MONTHS, any_of, words


class Bound(Enum):
    EXACTLY = auto()
    ABOUT = auto()
    NEARLY = auto()
    JUST_OVER = auto()
    MORE_THAN = auto()
    AT_LEAST = auto()
    LESS_THAN = auto()
    AT_MOST = auto()


@dataclass(frozen=True, slots=True)
class Quantity:
    """`text` is its whole phrase, which begins at `start`. A count has no `unit`. A range ends at `upper`.

    `step` is the worth of its last significant digit, and so says how far it may have been rounded.
    """

    text: str
    start: int
    value: float
    unit: str = ""
    bound: Bound = Bound.EXACTLY
    step: float = 0
    upper: float | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)


_GREATER = [f"{word} than" for word in words("more greater higher longer taller older larger bigger")]
_SMALLER = [f"{word} than" for word in words("less fewer lower shorter younger smaller cheaper")]
BOUNDS = {
    phrase: bound
    for bound, phrases in {
        Bound.ABOUT: "about,around,approximately,roughly,some,an estimated,close to,circa,in the region of,barely",
        Bound.NEARLY: "nearly,almost,just under,just short of,just shy of,just below,slightly less than,slightly under,"
        "a little under,a little less than",
        Bound.JUST_OVER: "just over,just above,slightly more than,slightly over,a little over,a little more than",
        Bound.MORE_THAN: "over,above,well over,well above,in excess of,exceeding",
        Bound.AT_LEAST: "at least,upwards of,a minimum of,at or above",
        Bound.LESS_THAN: "under,below,well under,well below",
        Bound.AT_MOST: "at most,up to,as many as,as much as,a maximum of,at or below,not over,not above",
    }.items()
    for phrase in phrases.split(",")
}
BOUNDS |= dict.fromkeys(_GREATER, Bound.MORE_THAN) | dict.fromkeys(_SMALLER, Bound.LESS_THAN)
BOUNDS |= {f"{no} {phrase}": Bound.AT_MOST for no in ("no", "not") for phrase in _GREATER}
BOUNDS |= {f"{no} {phrase}": Bound.AT_LEAST for no in ("no", "not") for phrase in _SMALLER}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7, "billion": 1e9}
_SCALES |= {"trillion": 1e12, "k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_SHARES_OF_ONE = {"half": 0.5, "quarters": 0.75, "quarter": 0.25}
_PART = any_of(frozenset(_PARTS))
_SMALL = any_of(
    words(
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
        "eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety"
    )
)
_LARGE = "hundred|thousand|million|billion"
_DIGITS = r"\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?|\d{1,15}(?:\.\d{1,9})?"
_WORDS = rf"(?:{_SMALL})\b(?:[ -](?:{_SMALL})\b|(?: (?:{_LARGE}))+(?: and)? (?:{_SMALL})\b){{0,6}}"
_SCALE = r"(?:[ -](?:dozen|hundred|thousand|lakh|million|crore|billion|trillion)s?\b| ?(?:bn|mn|tn)\b|[kmb]\b)"
_MONTH = any_of(frozenset([*MONTHS, *calendar.month_abbr[1:], "Sept"]))

_YEAR = re.compile(r"(?:1\d|20)\d\d")

_ONE_IN_FIVE = rf"(?P<some>\d\d?|{_SMALL}) (?:in|out of) (?:every )?(?P<among>\d{{1,3}}(?![,.]?\d)|(?:{_SMALL})\b)"
# "A million" and "half a mile" have an article for their number.
_AFTER_AN_ARTICLE = rf" (?:dozen|{_LARGE}|trillion|(?:mile|kilo|met(?:re|er)|ton(?:ne)?\b|hour)\w*)\b"
_ARTICLE = rf"(?:half |(?:a quarter|three[ -]quarters) of )?an?(?={_AFTER_AN_ARTICLE})"
_FRACTION = rf"(?:(?P<parts>an?|{_SMALL})[ -](?P<part>{_PART})s?|half)\b(?!(?: of)? an?{_AFTER_AN_ARTICLE}|-)"
# "From 3 to 5" is two amounts, and so is "in 2014 to 6,000".
_MAY_OPEN_A_RANGE = rf"(?:(?:(?P<between>between )|(?P<range>(?<!from )))(?!{_YEAR.pattern}\b))?"
_CLOSES_A_RANGE = rf"(?(between) and |(?(range)(?:[-–]| to )|(?!)))(?:{CURRENCY_BEFORE})?(?P<upper>{_DIGITS})"
_AMOUNT = (
    rf"{_MAY_OPEN_A_RANGE}(?P<before>{CURRENCY_BEFORE})?(?P<number>[-−]?(?:{_DIGITS})|{_ARTICLE}|{_WORDS})"
    rf"(?:{_CLOSES_A_RANGE})?(?P<scale>{_SCALE}{{1,2}})?(?:[ -]?(?P<unit>{UNIT}|{CURRENCY_AFTER}))?(?![\w%]|[.,:/–-]\d)"
)
_QUANTITY = re.compile(
    rf"(?<![\w.,:/#–-])(?:(?P<bound>{any_of(frozenset(BOUNDS))}) )?(?:{_ONE_IN_FIVE}|{_FRACTION}|{_AMOUNT})",
    re.IGNORECASE,
)
_MAY_HAVE_ONE = re.compile(rf"\d|\b(?:{_SMALL}|{_PART}|dozen|{_LARGE}|mile|kilo|met|ton|hour)", re.IGNORECASE)
_NO_NAME = "The|In|Of|With|And|But|Only|Just|All|Another|After|For|At|Its|His|Her|Their|These|Those"
_BEFORE_A_LABEL = re.compile(rf"\b(?:(?!(?:{_NO_NAME}) )[A-Z][a-zA-Z]*|(?:{_MONTH})\.|number|[Nn]o\.|season|chapter) $")
_AFTER_A_DAY = re.compile(rf" (?:of )?(?:{_MONTH}|BCE?|AD|CE|[ap]\.?m)\b")
_OF_A_WHOLE = re.compile(
    r" (?:of|the|its|his|her|their|all)\b|\W*$| (?:between|from|since|in|over|during|last)\b"
    r"| (?:higher|lower|fewer|less|more)\b"
)
_NOT_A_SHARE = re.compile(r"\b(?:first|second|last|latter|other|each|and|the)\s$", re.IGNORECASE)
_A_LENGTH = re.compile(r" (?:long|tall|high|wide|deep|above|below|in (?:length|height))\b")


def quantities(text: str) -> list[Quantity]:
    if not _MAY_HAVE_ONE.search(text):
        return []
    found = (_amount(match) if match["number"] else _share(match) for match in _QUANTITY.finditer(text))
    return [quantity for quantity in found if quantity]


def _phrase(match: re.Match[str], value: float) -> Quantity:
    return Quantity(match[0], match.start(), value, bound=BOUNDS.get((match["bound"] or "").lower(), Bound.EXACTLY))


def _share(match: re.Match[str]) -> Quantity | None:
    """ "A third" and "one in five", as percentages. They are rough by nature."""
    if match["some"]:
        part, whole = _value(match["some"]), _value(match["among"])
    elif _OF_A_WHOLE.match(match.string, match.end()) and not _NOT_A_SHARE.search(match.string, 0, match.start()):
        part, whole = _value(match["parts"] or "a"), _PARTS[(match["part"] or "half").lower()]
    else:
        return None
    if part is None or whole is None or part >= whole:
        return None
    share = replace(_phrase(match, 100 * part / whole), unit=PERCENT)
    return replace(share, bound=Bound.ABOUT) if share.bound is Bound.EXACTLY else share


def _amount(match: re.Match[str]) -> Quantity | None:
    number, scales = match["number"], re.findall("[a-z]+", (match["scale"] or "").lower())
    unit = in_context(unit_named(match["before"] or match["unit"] or ""), match.string)
    if scales == ["m"] and not unit and _A_LENGTH.match(match.string, match.end()):
        scales, unit = [], unit_named("metres")
    value, upper = _value(number), _value(match["upper"]) if match["upper"] else None
    if value is None or (upper is not None and upper <= value) or (not unit and not scales and _is_label(match)):
        return None
    scale = 1.0
    for name in scales:
        scale *= _SCALES[name.removesuffix("s")]
    step = _step(number if number[-1].isdigit() else f"{value:.15g}")
    return replace(_phrase(match, value * scale), unit=unit, step=step * scale, upper=upper and upper * scale)


def _is_label(match: re.Match[str]) -> bool:
    """A year, a day of a month, a part of a name such as "Apollo 11", or the pronoun "one"."""
    text, number = match.string, match["number"]
    if _AFTER_A_DAY.match(text, match.end()) or _YEAR.fullmatch(number):
        return True
    if match["bound"] or "," in number:
        return False
    in_a_name = number.istitle() and match.start() > 0
    return number.lower() == "one" or in_a_name or bool(_BEFORE_A_LABEL.search(text[: match.start()][-40:]))


def _value(number: str) -> float | None:
    number = number.lower()
    if number[-1].isdigit():
        return float(number.replace(",", "").replace("−", "-"))
    if number.split()[-1] in ("a", "an"):
        return next((share for words, share in _SHARES_OF_ONE.items() if words in number), 1)
    try:
        return float(text2num(number, "en"))
    except ValueError:  # as in "one two three"
        return None


def _step(digits: str) -> float:
    whole, _, decimals = digits.replace(",", "").partition(".")
    return 10.0 ** (-len(decimals) if decimals else len(whole) - max(len(whole.rstrip("0")), 1))
