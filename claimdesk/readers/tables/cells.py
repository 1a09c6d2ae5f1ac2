"""The figure or the period in a cell. One that could be read in two ways is not guessed at."""

import calendar
import math
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import lru_cache
from typing import Literal

from claimdesk.errors import BadInput
from claimdesk.language.statistics.times import period_in
from claimdesk.readers.times import read_time
from claimdesk.records.tables import Frequency, Period
from claimdesk.text import canonical, storable

# A workbook's numbers are never made into text and read again.
Cell = str | float
Decimal = Literal[".", ","]

MAX_FIGURE_CHARACTERS = 60
MAX_FIGURE = 1e30

_FIGURE = re.compile(
    r"(?![^$£€]*[$£€].* b)(?P<open>\()?(?P<minus>[-−–])?\+?(?P<currency>[$£€]?) ?(?P<minus_after>-)?"
    r"(?P<digits>[.,]?\d[\d.,'’ ]*?)(?P<exponent>[eE][-+]?\d{1,3})? ?(?P<after>[%$£€]?)(?(open)\))"
    # Flags and the marks of notes, as in "5.2 p", "5.2*" and "5.2[3]". A billion is no flag: "5.2 bn", "$5.2 b".
    r"(?: (?!bn)[bcdefnprsuz]{1,3}| ?\([a-z]\)| ?[*†]++| ?\[\w{1,8}\])*"
)
_MISSING = re.compile(
    r"[.…:–—~*?x-]*(?: [a-z]{1,2})?|n[./]?a\.?|nan|#n/a|null|none|no data|\[\w{1,3}\]|[<>].*", re.IGNORECASE
)
_WRITTEN_WITH = {
    mark: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[{other}'’ ]\d{{2,3}})*[{other}'’ ]\d{{3}})(?:[{mark}]\d*)?")
    for mark, other in (".,", ",.")
}
_AROUND_A_PERIOD = re.compile(
    r"\[[^\[\]]*\]|\((?:[a-z]|provisional|revised)\)|[*†]|^(?:YR|FY|CY|X) ?(?=\d)|\.0$| [pre]$"
)
_YEAR_AND_MONTH = re.compile(
    r"(?P<year>\d{4})[-/](?P<month>0[1-9]|1[0-2])|(?P<first>0?[1-9]|1[0-2])[-/.](?P<last>\d{4})"
)
_DAY = re.compile(
    r"\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[ T][\d:.+Z]+)?|\d\d?[ -][A-Za-z]{3,9}[ -]\d{4}|[A-Za-z]+ \d\d?, \d{4}"
)


def text_of(cell: Cell) -> str:
    return canonical(storable(cell)) if isinstance(cell, str) else f"{cell:.15g}"


def is_missing(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(_MISSING.fullmatch(text_of(cell)))


def is_figure(cell: Cell) -> bool:
    return not isinstance(cell, str) or _parts(cell) is not None


def figure(cell: Cell, decimal: Decimal) -> tuple[float, str]:
    """Its value, which is NaN if it is missing, and the sign of a unit that is written with it."""
    value, sign = _written_figure(cell, decimal) if isinstance(cell, str) else (cell, "")
    if abs(value) > MAX_FIGURE:
        raise BadInput(f"{cell!r} is larger than the limit of {MAX_FIGURE:g}.")
    return value, sign


def _written_figure(cell: str, decimal: Decimal) -> tuple[float, str]:
    if not cell or ((parts := _parts(cell)) is None and is_missing(cell)):
        return math.nan, ""
    if parts is None or not _WRITTEN_WITH[decimal].fullmatch(parts["digits"]):
        raise BadInput(f"{cell[:MAX_FIGURE_CHARACTERS]!r} is not a number, with {decimal!r} as the decimal mark.")
    digits = re.sub(rf"[^\d{decimal}]", "", parts["digits"]).replace(",", ".")
    sign = -1 if parts["open"] or parts["minus"] or parts["minus_after"] else 1
    return sign * float(digits + (parts["exponent"] or "")), parts["currency"] or parts["after"]


def decimal_mark(cells: Iterable[Cell], usual: Decimal | None) -> Decimal:
    """The one that most of the figures show. `usual` decides between 1.234 and 1,234 where none of them does."""
    shown: dict[Decimal, int] = {".": 0, ",": 0}
    doubtful = None
    for cell in cells:
        if isinstance(cell, str) and (parts := _parts(cell)) and re.search("[.,]", parts["digits"]):
            marks = [mark for mark in shown if _WRITTEN_WITH[mark].fullmatch(parts["digits"])]
            if len(marks) == 1:
                shown[marks[0]] += 1
            elif marks:
                doubtful = cell
    if shown["."] != shown[","]:
        return max(shown, key=shown.__getitem__)
    if shown["."] or (doubtful and usual is None):
        problem = "Its figures have both points and commas" if shown["."] else f"{doubtful!r} can be read in two ways"
        raise BadInput(f"{problem}. Name its decimal mark: --decimal . or --decimal ,")
    return usual or "."


def is_period(cell: Cell) -> bool:
    return bool(_named_period(text := text_of(cell)) or _DAY.fullmatch(text) or _YEAR_AND_MONTH.fullmatch(text))


def period_reader(sample: Sequence[str]) -> Callable[[str], Period | None]:
    """For cells like these. Whether 2010-11 is a month, and whether 2010-01-01 is a year, shows only in the others."""
    days = [_day(text) for text in sample if _DAY.fullmatch(text)]
    frequency = _frequency_of(days)
    months = (_YEAR_AND_MONTH.fullmatch(text) for text in sample)
    has_months = any(found and not _named_period(found[0]) for found in months)

    @lru_cache(maxsize=10_000)
    def read(text: str) -> Period | None:
        if _DAY.fullmatch(text):
            day = _day(text)
            return Period(day.year, (day.month - 1) // round(12 * frequency) + 1, frequency)
        if has_months and (found := _YEAR_AND_MONTH.fullmatch(text)):
            return Period(int(found["year"] or found["last"]), int(found["month"] or found["first"]), Frequency.MONTH)
        return _named_period(text)

    return read


def _parts(cell: str) -> re.Match[str] | None:
    return _FIGURE.fullmatch(text_of(cell)) if len(cell) <= MAX_FIGURE_CHARACTERS else None


def _named_period(text: str) -> Period | None:
    found = period_in(_AROUND_A_PERIOD.sub("", text[:MAX_FIGURE_CHARACTERS]).strip())
    return found[0] if found and not found[1] else None


def _day(text: str) -> date:
    if (time := read_time(text)) is None:
        raise BadInput(f"The date {text!r} can be read in two ways, or not at all. Write it as 2026-03 or 2026.")
    return time.date()


def _frequency_of(days: Sequence[date]) -> Frequency:
    months = {day.month for day in days}
    if len({(day.month, day.day) for day in days}) == 1 and (len(set(days)) > 1 or months <= {1, 12}):
        return Frequency.YEAR
    if odd := next((day for day in days if day.day not in (1, calendar.monthrange(day.year, day.month)[1])), None):
        raise BadInput(f"It has figures for days or weeks, such as {odd}. Give them by month, quarter or year.")
    is_quarterly = len(months) > 1 and (months <= {1, 4, 7, 10} or months <= {3, 6, 9, 12})
    return Frequency.QUARTER if is_quarterly else Frequency.MONTH
