"""Times as people write them. One that could be read in two ways is not guessed at."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from claimdesk.errors import BadInput
from claimdesk.readers.rows import Row

MAX_TIME_CHARACTERS = 80
TIME_FIELDS = (
    "time",
    "created_at",
    "timestamp",
    "datetime",
    "published",
    "published_at",
    "created",
    "post_created",
    "date",
)
# When a text was published comes before when it was changed, which a site may stamp on every page at once.
DATE_FIELDS = (
    *("date", "published", "published_at", "date_published", "published_date", "publication_date", "pub_date"),
    *("updated", "updated_at", "last_updated", "modified", "date_modified", "last_modified"),
    *("timestamp", "datetime", "created", "created_at", "time"),
)

_YEAR_OR_MONTH = ("%Y", "%Y.0", "%Y-%m", "%Y/%m", "%m/%Y", "%m.%Y", "%m-%Y", "%B %Y", "%b %Y")
_DAY_OR_MONTH_FIRST = re.compile(r"(?:0?[1-9]|1[0-2])([/.-])(?:0?[1-9]|1[0-2])\1\d")
# Seconds, milliseconds or microseconds since 1970.
_EPOCH = re.compile(r"(\d{9,10})(?:\.\d+|\d{3}|\d{6})?")
# A spreadsheet's count of days, from 1982 to 2091, in a cell that has lost its date format.
# Without its point it could be any number.
_SERIAL = re.compile(r"[3-6]\d{4}\.\d+", re.ASCII)
_DAY_ZERO = datetime(1899, 12, 30, tzinfo=UTC)
_HOURS_WEST = {"EST": 5, "EDT": 4, "CDT": 5, "MST": 7, "MDT": 6, "PST": 8, "PDT": 7, "BRT": 3}
_HOURS_WEST |= {"CET": -1, "CEST": -2, "EET": -2, "EEST": -3, "SAST": -2, "JST": -9, "AEST": -10, "AEDT": -11}
# A part that the text leaves out differs between the two readings, like one that is ambiguous.
_READINGS = ((datetime(2000, 1, 1), False), (datetime(2004, 3, 3), True))


def written_time(row: Row, names: Sequence[str] = TIME_FIELDS) -> str | None:
    written = row.first(names)
    if written and len(written) <= len("12:00:00 PM") and ":" in written and (day := row.first(["date"])):
        return f"{day} {written}"  # a spreadsheet with a column for each
    return written


def read_date(row: Row) -> date | None:
    written = row.first(DATE_FIELDS)
    return required_time(written).date() if written else None


def required_time(written: str) -> datetime:
    """For a time on which a verdict depends. A bare year or month stands for its first day."""
    # Here a whole number of five digits can only be a spreadsheet's count of days.
    if time := read_time(written) or (written.isdecimal() and len(written) == 5 and read_time(f"{written}.0")):
        return time
    for form in _YEAR_OR_MONTH:
        with suppress(ValueError):
            return _in_utc(datetime.strptime(written, form))
    problem = "could have its day or its month first" if _DAY_OR_MONTH_FIRST.match(written) else "cannot be read"
    raise BadInput(f"The date {written[:MAX_TIME_CHARACTERS]!r} {problem}. Write it as 2026-03-14, 2026-03 or 2026.")


def read_time(written: str) -> datetime | None:
    """In UTC, which is also assumed where no zone is given."""
    if len(written) > MAX_TIME_CHARACTERS:
        return None
    if epoch := _EPOCH.fullmatch(written):
        return datetime.fromtimestamp(int(epoch[1]), UTC)
    if _SERIAL.fullmatch(written):
        return _DAY_ZERO + timedelta(seconds=round(float(written) * 86_400))
    with suppress(ValueError, OverflowError):
        return _in_utc(datetime.fromisoformat(written))
    with suppress(ValueError, ArithmeticError):
        year_first = written[:4].isdigit()
        one, other = (
            parser.parse(written, default=default, dayfirst=day_first and not year_first, tzinfos=_zone)
            for default, day_first in _READINGS
        )
        return _in_utc(one) if one == other else None
    return None


def _zone(name: str | None, offset: int | None) -> int:
    if offset is None and name is not None and name not in _HOURS_WEST:
        raise ValueError(f"{name} is not one time zone")
    return offset if offset is not None else -3600 * _HOURS_WEST.get(name or "", 0)


def _in_utc(time: datetime) -> datetime:
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
