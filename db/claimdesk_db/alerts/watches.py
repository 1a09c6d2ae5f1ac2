"""Filters of the queue that people have saved, and follow."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from datetime import datetime
from urllib.parse import urlencode

from sqlalchemy import ColumnElement, Connection, delete, select
from sqlalchemy.dialects.postgresql import insert

from claimdesk.errors import BadInput
from claimdesk.text import storable
from claimdesk_db.accounts.users import User
from claimdesk_db.alerts.channels import checked_name
from claimdesk_db.refusals import EditorsOnly
from claimdesk_db.schema.accounts import desk_user
from claimdesk_db.schema.alerts import watch

# Each is a query at every look.
MAX_PER_PERSON = 30


@dataclass(frozen=True, slots=True)
class Watch:
    """Its alerts go to its owner, and to the desk's channels that it names."""

    id: int
    desk_user_id: int
    name: str
    arguments: dict[str, str]
    channel_ids: list[int]
    created_at: datetime

    @property
    def query(self) -> str:
        return urlencode(self.arguments)


def add(
    connection: Connection, user: User, name: str, arguments: Mapping[str, str], channel_ids: Collection[int]
) -> None:
    if channel_ids and not user.is_editor:
        raise EditorsOnly("Only an editor can send a watch to the desk's channels.")
    name = checked_name(name)
    chosen = {
        "arguments": {key: storable(value) for key, value in arguments.items()},
        "channel_ids": sorted(channel_ids),
    }
    own = {one.name: one for one in of_user(connection, user)}
    if same_name := own.get(name):
        if chosen == {"arguments": same_name.arguments, "channel_ids": same_name.channel_ids}:
            return  # as after a double click
        raise BadInput(f"You have a watch “{name}” already. Choose another name, or remove that one.")
    if len(own) >= MAX_PER_PERSON:
        raise BadInput(f"A person can have {MAX_PER_PERSON} watches. Remove one first.")
    connection.execute(insert(watch).values(desk_user_id=user.id, name=name, **chosen).on_conflict_do_nothing())


def remove(connection: Connection, user: User, id: int) -> None:
    connection.execute(delete(watch).where(watch.c.desk_user_id == user.id, watch.c.id == id))


def of_user(connection: Connection, user: User) -> list[Watch]:
    return _find(connection, watch.c.desk_user_id == user.id)


def followed(connection: Connection) -> list[Watch]:
    """Those of everyone who is still at the desk."""
    return _find(connection, ~desk_user.c.revoked)


def _find(connection: Connection, condition: ColumnElement[bool]) -> list[Watch]:
    query = select(*(watch.c[field.name] for field in fields(Watch))).join_from(watch, desk_user).where(condition)
    return [Watch(*row) for row in connection.execute(query.order_by(watch.c.id))]
