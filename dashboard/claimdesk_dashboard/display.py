"""How values are worded on a page."""

from collections.abc import Callable
from datetime import UTC, date, datetime
from typing import Any

from claimdesk.language.numerals import numeral
from claimdesk.net.addresses import site_of
from claimdesk.records.languages import language_name
from claimdesk.records.verdicts import Reason
from claimdesk.text import is_web_address
from claimdesk_dashboard.charts import plot
from claimdesk_db.desk.points import Points
from claimdesk_db.desk.triage import State

STATES = {
    State.OPEN: "Open",
    State.DRAFT: "Awaiting approval",
    State.RETURNED: "Sent back",
    State.PUBLISHED: "Published",
    State.DISMISSED: "Dismissed",
    State.REPEAT: "Repeat",
}
_UNITS = {"day": 86_400, "hour": 3600, "minute": 60}
_REASONS = {
    Reason.NO_EVIDENCE: "The corpus has nothing on this claim.",
    Reason.WEAK_EVIDENCE: "The evidence touches on this claim, and does not settle it.",
    Reason.CONFLICTING_EVIDENCE: "Pages disagree about this claim.",
    Reason.PARTLY_SUPPORTED: "The evidence supports one part of this claim, and does not settle the rest.",
    Reason.NEEDS_CONTEXT: "This claim leans on its document for who, where or when, so it was not judged.",
    Reason.ONLY_ALLEGED: "The evidence reports that someone said, asked or planned this, and not that it is so.",
    Reason.OUTDATED_EVIDENCE: "The evidence is too old for this claim. Things may have changed since.",
    Reason.OTHER_PERIOD: "The evidence is about another time than the claim.",
    Reason.OTHER_MEASURE: "The nearest table does not measure quite what the claim says, or not in its unit.",
    Reason.OTHER_PLACE: "The nearest table has no figures for the claim's place.",
    Reason.CLOSE: "The evidence's figure is near the claim's, or too rough to settle it.",
    Reason.UNSUPPORTED_LANGUAGE: "The models cannot safely judge this claim in its language.",
}


def ago(time: datetime) -> str:
    seconds = (datetime.now(UTC) - time).total_seconds()
    unit = next((name for name, size in _UNITS.items() if seconds >= size), None)
    return f"{counted(int(seconds // _UNITS[unit]), unit)} ago" if unit else "just now"


def moment(time: datetime) -> str:
    time = time.astimezone(UTC)
    return f"{day(time)}, {time:%H:%M} UTC"


def day(time: date) -> str:
    return f"{time.day} {time:%b %Y}"


def percent(probability: float) -> str:
    """Never 100%: no model is certain."""
    return f"{min(probability, 0.99):.0%}"


def tenths(number: float) -> str:
    return f"{number:z.1f}".replace("-", "\N{MINUS SIGN}")


def clock(seconds: float) -> str:
    """A place in a recording, as a player shows it."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


FILTERS: dict[str, Callable[..., Any]] = {
    "is_web_address": is_web_address,
    "site": site_of,
    "ago": ago,
    "numeral": numeral,
    "plot": plot,
    "language_name": language_name,
    "number": "{:,}".format,
    "state": STATES.get,
    "moment": moment,
    "day": day,
    "percent": percent,
    "counted": counted,
    "tenths": tenths,
    "clock": clock,
    "points": Points.of,
    "explained": _REASONS.get,
}
