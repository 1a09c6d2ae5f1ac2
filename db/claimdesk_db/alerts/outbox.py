"""Making an alert. It is stored in the transaction of what it tells of, so neither can exist without the other."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, exists, insert, literal, select

from claimdesk_db.accounts.users import User
from claimdesk_db.alerts import channels
from claimdesk_db.alerts.channels import Channel, Medium
from claimdesk_db.alerts.kinds import Kind
from claimdesk_db.alerts.watches import Watch
from claimdesk_db.bulk import insert_all, one_of
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import NetworkQueue
from claimdesk_db.schema.accounts import desk_user
from claimdesk_db.schema.alerts import alert, channel, delivery, inbox, muted_kind


def announce(
    connection: Connection,
    kind: Kind,
    user_ids: Collection[int],
    details: dict[str, Any],
    claim_id: int | None = None,
    watch: Watch | None = None,
    earlier: Collection[int] = (),
) -> None:
    """To those of these people who want this kind, and to the desk's channels that do, or that the watch names.

    Whoever got one of the alerts `earlier` is spared this one. A webhook is not, since its program acts on each kind.
    """
    channels.take_turn(connection)
    id = _insert(connection, kind=kind, details=details, claim_id=claim_id, watch_id=watch and watch.id)
    muted = exists().where(muted_kind.c.desk_user_id == desk_user.c.id, muted_kind.c.kind == kind.chosen_as)
    knows = exists().where(inbox.c.desk_user_id == desk_user.c.id, one_of(inbox.c.alert_id, earlier))
    addressed = one_of(desk_user.c.id, user_ids) & ~desk_user.c.revoked
    readers = select(desk_user.c.id, literal(id)).where(addressed, ~muted, ~knows)
    connection.execute(insert(inbox).from_select(["desk_user_id", "alert_id"], readers))

    wants_it = channel.c.kinds.bool_op("@>")([kind.chosen_as.value])
    personal = one_of(channel.c.user_id, user_ids) & wants_it
    shared = channel.c.user_id.is_(None) & (one_of(channel.c.id, watch.channel_ids) if watch else wants_it)
    was_told = exists().where(delivery.c.channel_id == channel.c.id, one_of(delivery.c.alert_id, earlier))
    wanting = channels.find(
        connection, channels.IN_USE, personal | shared, (channel.c.medium == Medium.WEBHOOK) | ~was_told
    )
    _post(connection, id, wanting)


def send_test(connection: Connection, to: Channel, by: User) -> None:
    """At once, even to a channel that gets a digest."""
    channels.take_turn(connection)
    _post(connection, _insert(connection, kind=Kind.TESTED, details={"by": by.name}), [replace(to, digest_hour=None)])


def _insert(connection: Connection, **values: Any) -> int:
    id: int = connection.execute(insert(alert).values(values).returning(alert.c.id)).scalar_one()
    return id


def _post(connection: Connection, alert_id: int, to: Sequence[Channel]) -> None:
    """A channel is one job, so a slow one holds up no other. A stopped one keeps the alert among its failures."""
    due = {one.id: one.next_sending() for one in to if not one.stopped}
    queues.schedule(connection, NetworkQueue.NOTIFICATIONS, due)
    if rows := [
        {"channel_id": one.id, "alert_id": alert_id, "due": due.get(one.id), "error": one.stopped} for one in to
    ]:
        connection.execute(insert_all(delivery, rows))
