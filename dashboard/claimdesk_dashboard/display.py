"""How values are worded on a page."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from claimdesk.records import Reason

_WEB_ADDRESS = re.compile(r"https?://[^\s/]\S*", re.IGNORECASE)
_REASONS = {
    Reason.NO_EVIDENCE: "The corpus has nothing on this claim.",
    Reason.WEAK_EVIDENCE: "The corpus touches on this claim, and does not settle it.",
    Reason.CONFLICTING_EVIDENCE: "Pages of the corpus disagree about this claim.",
    Reason.PARTLY_SUPPORTED: "The corpus supports one part of this claim, and does not settle the rest.",
    Reason.NEEDS_CONTEXT: "This claim leans on its document for who, where or when, so it was not judged.",
}


def web_link(url: str | None) -> str | None:
    """Strangers write these addresses, so only http(s) ones become links."""
    return url if url and _WEB_ADDRESS.fullmatch(url) else None


def moment(time: datetime) -> str:
    time = time.astimezone(UTC)
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


def percent(probability: float) -> str:
    """Never 100%: no model is certain."""
    return f"{min(probability, 0.99):.0%}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


FILTERS: dict[str, Callable[..., Any]] = {
    "web_link": web_link,
    "moment": moment,
    "percent": percent,
    "counted": counted,
    "explained": _REASONS.get,
}
