"""The alerts that a person reads in the desk."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, func, select, update

from claimdesk_db.accounts.users import User
from claimdesk_db.alerts.kinds import ALERTS, Alert, Kind
from claimdesk_db.bulk import insert_all, one_of
from claimdesk_db.schema.alerts import alert, inbox, muted_kind

MANY_UNSEEN = 100


def page(connection: Connection, user: User, before: int | None, limit: int) -> list[Alert]:
    """The latest first."""
    own = ALERTS.join(inbox, inbox.c.alert_id == alert.c.id).where(inbox.c.desk_user_id == user.id)
    older = own.where(inbox.c.alert_id < before) if before else own
    return [Alert.of(row) for row in connection.execute(older.order_by(inbox.c.alert_id.desc()).limit(limit))]


def mark_seen(connection: Connection, user: User, ids: Collection[int]) -> set[int]:
    """Return those that were new."""
    unseen = update(inbox).where(inbox.c.desk_user_id == user.id, one_of(inbox.c.alert_id, ids), ~inbox.c.seen)
    return set(connection.scalars(unseen.values(seen=True).returning(inbox.c.alert_id)))


def mark_all_seen(connection: Connection, user: User, up_to: int) -> None:
    unseen = update(inbox).where(inbox.c.desk_user_id == user.id, inbox.c.alert_id <= up_to, ~inbox.c.seen)
    connection.execute(unseen.values(seen=True))


def count_unseen(connection: Connection, user: User) -> int:
    """Up to MANY_UNSEEN."""
    unseen = select(inbox.c.alert_id).where(inbox.c.desk_user_id == user.id, ~inbox.c.seen).limit(MANY_UNSEEN)
    return connection.execute(select(func.count()).select_from(unseen.subquery())).scalar_one()


def muted(connection: Connection, user: User) -> set[str]:
    return set(connection.scalars(select(muted_kind.c.kind).where(muted_kind.c.desk_user_id == user.id)))


def set_muted(connection: Connection, user: User, kinds: Collection[Kind]) -> None:
    connection.execute(delete(muted_kind).where(muted_kind.c.desk_user_id == user.id))
    if rows := [{"desk_user_id": user.id, "kind": kind} for kind in kinds]:
        connection.execute(insert_all(muted_kind, rows).on_conflict_do_nothing())
