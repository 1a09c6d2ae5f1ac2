"""The periods that a claim or the heading of a column names."""

import calendar
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from claimdesk.language.quantities import quantities
from claimdesk.language.words import NUMBERS, any_of
from claimdesk.records.tables import Frequency, Period

_MONTHS = {
    name.lower(): number for names in (calendar.month_abbr, calendar.month_name) for number, name in enumerate(names)
}
_MONTHS = {name: number for name, number in _MONTHS.items() if name} | {"sept": 9}
_QUARTERS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "last": 4, "final": 4}
_PARTS_OF_A_YEAR = frozenset("spring summer autumn winter quarter month months week early late mid end start".split())
_MONTH = any_of(frozenset(_MONTHS))
_YEAR = r"(?:1[6-9]|20)\d\d"

_PERIOD = re.compile(
    rf"(?:(?P<month>{_MONTH})\.?(?:[ -]| of )|Q(?P<quarter>[1-4])(?:[ -]?| of )"
    rf"|(?P<ordinal>{any_of(frozenset(_QUARTERS))}) quarter of )?(?P<year>{_YEAR})"
    rf"(?:[ -]?Q(?P<quarter_after>[1-4])|[ -]?M(?P<month_number>0[1-9]|1[0-2])|[ -](?P<month_after>{_MONTH})"
    rf"|[/–-](?P<next>{_YEAR}|\d\d))?(?![\w%]|[.,]\d)",
    re.IGNORECASE,
)
_COUNT = rf"(?:(?P<count>\d{{1,3}}|(?:{any_of(NUMBERS)}[ -]?){{1,2}}|an?)[ -])?(?P<unit>year|decade|century)s?"
_LOOSELY = r"(?:(?:just|only|barely|over|more than|nearly|almost|about|at least) )?"
_RELATIVE = re.compile(
    r"(?:(?P<now>now(?:adays)?|today|currently|right now|at present|at the moment|these days)"
    r"|(?<!the )(?P<which>last|this) (?P<span>year|quarter|month)"
    r"|(?P<turn>(?:turn|start) of the (?:century|millennium))"
    r"|(?P<previous>(?:previous|prior) year|year before))\b",
    re.IGNORECASE,
)
_BACK = re.compile(rf"{_COUNT} (?P<since>ago|earlier|before|later)\b", re.IGNORECASE)
_LASTING = re.compile(
    rf"(?:(?:in|over|during|for|within|of) (?:{_LOOSELY}the (?P<past>last|past) |the (?:space|course) of {_LOOSELY})"
    rf"|(?:in|for|within) {_LOOSELY}(?=\d|an? |{any_of(NUMBERS)})"
    rf"|(?:in|over|during|across) the (?=(?:\w+ years|decade) (?:to|from|between|\d))"
    rf"|(?=(?:\w+-year|decade) (?:high|low))){_COUNT}\b",
    re.IGNORECASE,
)
_YEARS_IN = {"year": 1, "decade": 10, "century": 100}


@dataclass(frozen=True, slots=True)
class Earlier:
    """So many years before the claim's other period: "a year earlier". "Later" is negative."""

    years: int


@dataclass(frozen=True, slots=True)
class Lasting:
    """So many years, up to the claim's other period or to its own time: "in a decade"."""

    years: int


@dataclass(frozen=True, slots=True)
class Now:
    pass


Time = Period | Earlier | Lasting | Now


def times_at(text: str, start: int, today: date) -> tuple[int, tuple[Time, ...]] | None:
    """Where the phrase that begins there ends, and what it names. "2010-2015" names two years."""
    if found := _PERIOD.match(text, start):
        return found.end(), _periods(found)
    if found := _RELATIVE.match(text, start):
        return found.end(), (_relative(found, today),)
    if (found := _BACK.match(text, start)) and (years := _years(found)):
        since = found["since"].lower()
        time = Period(today.year - years) if since == "ago" else Earlier(-years if since == "later" else years)
        return found.end(), (time,)
    if (found := _LASTING.match(text, start)) and (years := _years(found)):
        return found.end(), (Lasting(years),)
    return None


def period_in(heading: str) -> tuple[Period, str] | None:
    """The one period that a heading names, and the rest of it."""
    found = [match for match in _PERIOD.finditer(heading) if not heading[: match.start()][-1:].isalnum()]
    if len(found) != 1 or len(periods := _periods(found[0])) != 1:
        return None
    return periods[0], heading[: found[0].start()] + heading[found[0].end() :]


def month_named(name: str) -> int | None:
    return _MONTHS.get(name.lower().rstrip("."))


def is_part_of_a_year(words: Sequence[str]) -> bool:
    return any(word in _PARTS_OF_A_YEAR or (word in _MONTHS and word != "may") for word in words)


def _periods(found: re.Match[str]) -> tuple[Period, ...]:
    year = int(found["year"])
    if month := found["month"] or found["month_after"] or found["month_number"]:
        return (Period(year, month_named(month) or int(month), Frequency.MONTH),)
    if quarter := found["quarter"] or found["quarter_after"] or _QUARTERS.get((found["ordinal"] or "").lower()):
        return (Period(year, int(quarter), Frequency.QUARTER),)
    if not found["next"]:
        return (Period(year),)
    last = int(found["next"]) if len(found["next"]) == 4 else year + (int(found["next"]) - year) % 100
    return (Period(year, split=True),) if last == year + 1 else (Period(year), Period(last))


def _relative(found: re.Match[str], today: date) -> Time:
    if found["now"]:
        return Now()
    if found["turn"]:
        return Period(2000)
    if found["previous"]:
        return Earlier(1)
    frequency = Frequency[found["span"].upper()]
    current = Period(today.year, (today.month - 1) // round(12 * frequency) + 1, frequency)
    return current.shifted(-1) if found["which"].lower() == "last" else current


def _years(found: re.Match[str]) -> int:
    """Zero for "decades", which is no number of years."""
    count, unit = (found["count"] or "a").lower(), found["unit"].lower()
    if count in ("a", "an"):
        return 0 if found.string[found.end("unit") :].startswith("s") else _YEARS_IN[unit]
    amounts = quantities(f"about {count}")
    return round(amounts[0].value * _YEARS_IN[unit]) if amounts and not amounts[0].unit else 0
