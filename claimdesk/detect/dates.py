"""Dates in place of "last year" and "yesterday", counted from a document's own time."""

import re
from datetime import UTC, date, datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from claimdesk.language.words import AUXILIARIES, MODALS, MONTHS, PREPOSITIONS, is_past, words

# A document's time does not say where it was written. A date is given only if it is the same this far east and west.
ZONE_REACH = timedelta(hours=8)

_RELATIVE = re.compile(
    r"(?<![\w-])(?i:(?:earlier (?=this))?(?P<which>last|this|next) (?P<unit>year|month|week)"
    r"|(?P<day>yesterday|today|tomorrow|this morning|this afternoon))(?![\w-])"
)
_STEPS = {"last": -1, "this": 0, "next": 1, "yesterday": -1, "today": 0, "tomorrow": 1}
_STEPS |= {"this morning": 0, "this afternoon": 0}
# After these, a date needs no "in" or "on".
_TAKES_A_DATE = words("since from until till by of in for with to before after during through throughout over")
# After these it may need one or not: "put on next year", "ended last year".
_EITHER_WAY = words("on and or end ends ended start starts started begin begins began spend spent finished")
_EITHER_WAY |= PREPOSITIONS - _TAKES_A_DATE - {"than"}
# "The last year" and "his last week" are not counted from today, and "this time last year" is no whole year.
_OTHER_SENSE = re.compile(
    r"(?i)\b(?:the|his|her|its|their|my|our|your|very|this|that|every|each|time|ago|usa|\w+['’]s|"
    + "|".join(MONTHS)
    + ") $"
)
_OF_THE_PRESENT = MODALS | words("is are has have than still who which that")
_STARTS_SEQUEL = re.compile(r" (?:of|morning|afternoon|evening|night|Show|programme)\b")


def with_dates(claim: str, written: datetime) -> str:
    """ "Prices rose in 2025" for "Prices rose last year", written in 2026."""
    utc = written.astimezone(UTC) if written.tzinfo else written
    is_bare_date = utc.time() == time()
    try:
        days = [utc.date()] if is_bare_date else [(utc - ZONE_REACH).date(), (utc + ZONE_REACH).date()]
        return _RELATIVE.sub(lambda found: _dated(found, days) or found[0], claim)
    except (OverflowError, ValueError):  # the calendar ends at the years 1 and 9999
        return claim


def _dated(found: re.Match[str], days: list[date]) -> str | None:
    before, after = found.string[: found.start()], found.string[found.end() :]
    unit, step = (found["unit"] or "day").lower(), _STEPS[(found["which"] or found["day"]).lower()]
    periods = {_period(day, unit, step) for day in days}
    in_title = not found[0][0 if before else 1 :].islower()
    # Without a past verb, "today" may mean "nowadays".
    nowadays = found[0].lower() == "today" and not _tells_of_an_event(found.string)
    if len(periods) > 1 or in_title or nowadays or _OTHER_SENSE.search(before) or _STARTS_SEQUEL.match(after):
        return None
    period, last_word = periods.pop(), "".join(before.lower().split()[-1:])
    if after.startswith(("'s", "’s")):
        return period if unit == "year" else None
    before_verb = "".join(after.split()[:1]) in AUXILIARIES | {"saw", "marked", "marks"}
    if last_word in _EITHER_WAY or (before_verb and before and last_word not in _TAKES_A_DATE):
        return None
    if not (before_verb or last_word in _TAKES_A_DATE):
        period = f"{'on' if unit == 'day' else 'in'} {period}"
    return period if before else period[0].upper() + period[1:]


def _tells_of_an_event(claim: str) -> bool:
    found = claim.split()
    return any(map(is_past, found)) and _OF_THE_PRESENT.isdisjoint(found)


def _period(day: date, unit: str, step: int) -> str:
    if unit == "year":
        return str(day.year + step)
    if unit == "month":
        day += relativedelta(months=step)
        return f"{MONTHS[day.month - 1]} {day.year}"
    if unit == "week":
        return f"the week of {_day(day + timedelta(weeks=step, days=-day.weekday()))}"
    return _day(day + timedelta(days=step))


def _day(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"
