"""An alert on its way to one channel: what is due, what became of it, and when to try again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, func, select, update

from claimdesk.text import storable
from claimdesk_db.alerts import channels
from claimdesk_db.alerts.channels import Channel
from claimdesk_db.alerts.kinds import ALERTS, Alert
from claimdesk_db.bulk import one_of
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import MAX_ERROR_CHARACTERS, NetworkQueue
from claimdesk_db.schema.alerts import alert, channel, delivery

# The wait after each failed attempt: three days in all, which outlasts a weekend's outage.
WAITS = tuple(timedelta(minutes=minutes) for minutes in (0.1, 5, 30, 120, 300, 600, 840, 1200, 1440))

_WAITING = delivery.c.due.is_not(None)
_FAILED = ~_WAITING & delivery.c.delivered_at.is_(None)
_DELIVERIES = ALERTS.join(delivery, delivery.c.alert_id == alert.c.id).add_columns(
    *delivery.c["message_id", "due", "attempts", "error", "delivered_at"]
)


@dataclass(frozen=True, slots=True)
class Delivery:
    """`message_id` is the same in every attempt, so that a receiver can tell a repeat. `error` is the last one."""

    alert: Alert
    message_id: str
    due: datetime | None
    attempts: int
    error: str | None
    delivered_at: datetime | None

    @property
    def is_imminent(self) -> bool:
        return self.due is not None and self.due < datetime.now(UTC) + 2 * WAITS[0]


@dataclass(frozen=True, slots=True)
class Trouble:
    retrying: int
    failed: int


def due_now(connection: Connection, to: Channel, limit: int) -> list[Delivery]:
    """Those that have waited longest."""
    due = _DELIVERIES.where(delivery.c.channel_id == to.id, delivery.c.due <= func.now())
    return _read(connection, due.order_by(delivery.c.due, delivery.c.alert_id).limit(limit))


def latest(connection: Connection, to: Channel, limit: int, only_troubled: bool = False) -> list[Delivery]:
    listed = _DELIVERIES.where(delivery.c.channel_id == to.id)
    if only_troubled:
        listed = listed.where(delivery.c.error.is_not(None), delivery.c.delivered_at.is_(None))
    return _read(connection, listed.order_by(delivery.c.alert_id.desc()).limit(limit))


def trouble(connection: Connection, to: Channel) -> Trouble:
    counts = select(func.count().filter(_WAITING & delivery.c.error.is_not(None)), func.count().filter(_FAILED))
    return Trouble(*connection.execute(counts.where(delivery.c.channel_id == to.id)).one())


def succeed(connection: Connection, to: Channel, sent: Sequence[Delivery]) -> None:
    done = {"due": None, "attempts": delivery.c.attempts + 1, "error": None, "delivered_at": func.now()}
    connection.execute(update(delivery).where(_these(to, sent)).values(done))


def fail(connection: Connection, to: Channel, sent: Sequence[Delivery], error: str) -> None:
    """Each is due again after its wait, or has failed for good."""
    wait = case(dict(enumerate(WAITS)), value=delivery.c.attempts)
    failed = {"due": func.now() + wait, "attempts": delivery.c.attempts + 1, "error": _short(error)}
    connection.execute(update(delivery).where(_these(to, sent)).values(failed))


def stop(connection: Connection, to: Channel, reason: str) -> None:
    """The receiver says that it is gone. That says nothing of an address which was given since."""
    same = update(channel).where(channel.c.id == to.id, channel.c.address == to.address)
    if connection.execute(same.values(stopped=_short(reason))).rowcount:
        waiting = update(delivery).where(delivery.c.channel_id == to.id, _WAITING)
        connection.execute(waiting.values(due=None, error=_short(reason)))


def rest(connection: Connection, to: Channel, duration: timedelta) -> None:
    """Send the channel nothing for a while."""
    connection.execute(update(channel).where(channel.c.id == to.id).values(resting_until=func.now() + duration))


def try_again(connection: Connection, to: Channel) -> int:
    """Start a stopped channel, and send now whatever it has not taken. Return how many deliveries those are."""
    channels.call_worker(connection, to)
    connection.execute(update(channel).where(channel.c.id == to.id).values(stopped=None, resting_until=None))
    refused = (delivery.c.channel_id == to.id, delivery.c.error.is_not(None), delivery.c.delivered_at.is_(None))
    return connection.execute(update(delivery).where(*refused).values(due=datetime.now(UTC), attempts=0)).rowcount


def schedule_next(connection: Connection, channel_id: int) -> None:
    """In the transaction that ends the channel's job. Whoever adds a delivery locks that job, so none is missed."""
    first_due = select(func.min(delivery.c.due)).where(delivery.c.channel_id == channel.c.id).scalar_subquery()
    when = select(func.greatest(first_due, channel.c.resting_until))
    if time := connection.scalar(when.where(channel.c.id == channel_id, channels.IN_USE, first_due.is_not(None))):
        queues.schedule(connection, NetworkQueue.NOTIFICATIONS, {channel_id: time})


def _read(connection: Connection, query: Select[Any]) -> list[Delivery]:
    return [
        Delivery(Alert.of(row), row.message_id, row.due, row.attempts, row.error, row.delivered_at)
        for row in connection.execute(query)
    ]


def _these(to: Channel, sent: Sequence[Delivery]) -> ColumnElement[bool]:
    return (delivery.c.channel_id == to.id) & one_of(delivery.c.alert_id, (one.alert.id for one in sent))


def _short(error: str) -> str:
    return storable(error[:MAX_ERROR_CHARACTERS])
