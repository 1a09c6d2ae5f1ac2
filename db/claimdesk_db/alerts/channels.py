"""Where alerts go outside the desk: a person's e-mail, and the desk's own mailboxes, Slack channels and webhooks."""

import re
import secrets
from base64 import b64encode
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any

import httpx
from sqlalchemy import ColumnElement, Connection, delete, exists, func, select, update
from sqlalchemy.dialects.postgresql import insert

from claimdesk.errors import BadInput
from claimdesk.text import canonical, is_web_address, storable
from claimdesk_db.accounts.users import User
from claimdesk_db.alerts.kinds import Kind
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import NetworkQueue
from claimdesk_db.refusals import ChangedMeanwhile
from claimdesk_db.schema.accounts import desk_user
from claimdesk_db.schema.alerts import channel, delivery

MAX_NAME_CHARACTERS = 100
MAX_ADDRESS_CHARACTERS = 2000
SECRET_BYTES = 32

_TURN = func.hashtext("claimdesk outbox")

_MAILBOX = re.compile(r"[\w.+'%-]{1,64}@[a-z\d-]+(\.[a-z\d-]+)*", re.ASCII | re.IGNORECASE)
# Nothing is sent to someone who has left the desk.
IN_USE = ~exists().where(desk_user.c.id == channel.c.user_id, desk_user.c.revoked)


class Medium(StrEnum):
    EMAIL = "email"
    SLACK = "slack"
    WEBHOOK = "webhook"


@dataclass(frozen=True, slots=True)
class Choices:
    """What a person chooses for a channel. With a `digest_hour`, in UTC, it gets one message a day."""

    address: str = field(repr=False)
    kinds: list[Kind]
    digest_hour: int | None = None


@dataclass(frozen=True, slots=True)
class Channel:
    id: int
    name: str | None
    medium: Medium
    address: str = field(repr=False)
    secret: str | None = field(repr=False)
    kinds: list[Kind]
    digest_hour: int | None
    stopped: str | None
    version: int

    @property
    def shown_address(self) -> str:
        """A web address is all that one needs to post there, so only its host is ever shown."""
        return self.address if self.medium == Medium.EMAIL else httpx.URL(self.address).host

    def next_sending(self) -> datetime:
        now = datetime.now(UTC)
        if self.digest_hour is None:
            return now
        today = now.replace(hour=self.digest_hour, minute=0, second=0, microsecond=0)
        return today if today > now else today + timedelta(days=1)


def find(connection: Connection, *conditions: ColumnElement[bool]) -> list[Channel]:
    query = select(*(channel.c[column.name] for column in fields(Channel))).where(*conditions).order_by(channel.c.id)
    return [Channel(**row) for row in connection.execute(query).mappings()]


def of_desk(connection: Connection) -> list[Channel]:
    return find(connection, channel.c.user_id.is_(None))


def of_user(connection: Connection, user: User) -> Channel | None:
    return next(iter(find(connection, channel.c.user_id == user.id)), None)


def get(connection: Connection, id: int) -> Channel | None:
    """One of the desk's."""
    return next(iter(find(connection, channel.c.user_id.is_(None), channel.c.id == id)), None)


def ready(connection: Connection, id: int) -> Channel | None:
    """The channel, if anything may be sent to it now."""
    rested = channel.c.resting_until.is_(None) | (channel.c.resting_until <= func.now())
    return next(iter(find(connection, channel.c.id == id, IN_USE, rested)), None)


def add(connection: Connection, name: str, medium: Medium, choices: Choices) -> Channel:
    """A channel of the desk. A webhook gets a secret to sign with."""
    name = checked_name(name)
    secret = f"whsec_{b64encode(secrets.token_bytes(SECRET_BYTES)).decode()}" if medium == Medium.WEBHOOK else None
    adding = insert(channel).values(name=name, medium=medium, secret=secret, **_checked(medium, choices))
    if (id := connection.scalar(adding.on_conflict_do_nothing().returning(channel.c.id))) is None:
        raise BadInput(f"There is a channel “{name}” already. Choose another name.")
    return find(connection, channel.c.id == id)[0]


def set_own(connection: Connection, user: User, choices: Choices) -> None:
    """A person's e-mail. Without an address they get none."""
    take_turn(connection)
    own = of_user(connection, user)
    if not choices.address:
        connection.execute(delete(channel).where(channel.c.user_id == user.id))
    elif own:
        change(connection, own, choices, own.version)
    else:
        connection.execute(
            insert(channel).values(user_id=user.id, medium=Medium.EMAIL, **_checked(Medium.EMAIL, choices))
        )


def change(connection: Connection, old: Channel, choices: Choices, version: int) -> None:
    """Replace the choices of `version`. An empty address keeps the one that the channel has."""
    values = _checked(old.medium, replace(choices, address=choices.address or old.address))
    if (new := replace(old, **values)) == old:
        return
    call_worker(connection, old)
    if new.address != old.address:
        values |= {"stopped": None, "resting_until": None}
    same = update(channel).where(channel.c.id == old.id, channel.c.version == version)
    if not connection.execute(same.values(**values, version=version + 1)).rowcount:
        raise ChangedMeanwhile("Nothing was saved, because this channel was changed after you opened the page.")
    if (new.address, new.digest_hour) != (old.address, old.digest_hour):
        waiting = update(delivery).where(delivery.c.channel_id == old.id, delivery.c.due.is_not(None))
        connection.execute(waiting.values(due=new.next_sending()))


def remove(connection: Connection, id: int) -> None:
    """With its deliveries, those that wait too."""
    take_turn(connection)
    connection.execute(delete(channel).where(channel.c.user_id.is_(None), channel.c.id == id))


def take_turn(connection: Connection) -> None:
    """Writers to the outbox go one at a time. Two would lock the channels' jobs in any order, or lose a channel."""
    connection.execute(select(func.pg_advisory_xact_lock(_TURN)))


def call_worker(connection: Connection, to: Channel) -> None:
    """Have a worker look at the channel. Call it before changing any delivery, since a worker locks its job first."""
    take_turn(connection)
    queues.schedule(connection, NetworkQueue.NOTIFICATIONS, {to.id: datetime.now(UTC)})


def checked_name(name: str) -> str:
    if not 0 < len(name := canonical(storable(name))) <= MAX_NAME_CHARACTERS:
        raise BadInput(f"Give it a name of up to {MAX_NAME_CHARACTERS} characters.")
    return name


def _checked(medium: Medium, choices: Choices) -> dict[str, Any]:
    if medium == Medium.EMAIL and not _MAILBOX.fullmatch(choices.address):
        raise BadInput("Give one e-mail address, such as desk@example.org.")
    if medium != Medium.EMAIL and not _can_be_posted_to(choices.address):
        raise BadInput("Give the whole web address, beginning with https://.")
    if choices.digest_hour not in (None, *range(24)):
        raise BadInput("A digest's hour is from 0 to 23.")
    if medium == Medium.WEBHOOK and choices.digest_hour is not None:
        raise BadInput("A webhook gets each alert at once. A digest is for e-mail and Slack.")
    return asdict(choices)


def _can_be_posted_to(address: str) -> bool:
    try:
        return is_web_address(address) and len(address) <= MAX_ADDRESS_CHARACTERS and bool(httpx.URL(address).host)
    except (httpx.InvalidURL, UnicodeError):
        return False
