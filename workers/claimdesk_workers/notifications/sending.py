"""What the ways of sending have in common, and the words of a message for people."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Protocol

from claimdesk.errors import ClaimdeskError
from claimdesk.text import canonical
from claimdesk_db.alerts.channels import Channel
from claimdesk_db.alerts.deliveries import Delivery
from claimdesk_db.alerts.kinds import Alert

TIMEOUT_SECONDS = 20
MAX_LINE_CHARACTERS = 300


class NotSent(ClaimdeskError):
    """`rest` is how long the receiver wants to be left alone. `gone` says that it will never take anything again."""

    def __init__(self, message: str, rest: timedelta = timedelta(0), gone: bool = False) -> None:
        super().__init__(message)
        self.rest = rest
        self.gone = gone


class Sender(Protocol):
    # In one message.
    most_alerts: int
    # Between two messages to one channel.
    pause: timedelta

    def send(self, to: Channel, deliveries: Sequence[Delivery]) -> None:
        """Send them as one message, or raise NotSent."""


def one_line(text: str) -> str:
    """A stranger's words cannot begin a line of their own, and so cannot pass for the desk's."""
    line = canonical(text)
    return line if len(line) <= MAX_LINE_CHARACTERS else f"{line[: MAX_LINE_CHARACTERS - 1]}…"


def as_text(deliveries: Sequence[Delivery], desk_url: str) -> str:
    return "\n\n".join(_paragraph(delivery.alert, desk_url) for delivery in deliveries)


def _paragraph(alert: Alert, desk_url: str) -> str:
    quoted = alert.claim and f"“{one_line(alert.claim)}”"
    lines = (one_line(alert.headline), quoted, alert.remark and one_line(alert.remark), desk_url + alert.path)
    return "\n".join(filter(None, lines))
