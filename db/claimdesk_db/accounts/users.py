"""Who may sign in, by password, one-time link or API token. Only hashes of these are stored."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, case, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert
from werkzeug.security import check_password_hash, generate_password_hash

from claimdesk.errors import BadInput
from claimdesk.text import storable
from claimdesk_db.schema.accounts import api_token, desk_session, desk_user, sign_in_link

FIRST_USER = "editor"
LINK_LIFETIME = timedelta(hours=24)
MAX_ATTEMPTS = 10
ATTEMPT_WINDOW = timedelta(minutes=15)

_NAME = re.compile(r"[\w.@+-]{1,64}")


class Role(StrEnum):
    CHECKER = "checker"
    EDITOR = "editor"


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    role: str
    revoked: bool
    has_password: bool

    @property
    def is_editor(self) -> bool:
        return self.role == Role.EDITOR

    @property
    def standing(self) -> str:
        return "revoked" if self.revoked else self.role


def _find(connection: Connection, *conditions: ColumnElement[bool]) -> list[User]:
    columns = select(
        *desk_user.c["id", "name", "role", "revoked"],
        desk_user.c.password_hash.is_not(None).label("has_password"),
    )
    return [User(**row) for row in connection.execute(columns.where(*conditions).order_by(desk_user.c.id)).mappings()]


def _named(name: str) -> ColumnElement[bool]:
    return desk_user.c.name == storable(name.strip().lower())


def everyone(connection: Connection) -> list[User]:
    return _find(connection)


def by_name(connection: Connection, name: str) -> User:
    if not (found := _find(connection, _named(name))):
        raise BadInput(f"There is no user {name!r}. Add one: claimdesk user add NAME")
    return found[0]


def by_id(connection: Connection, id: int | None) -> User | None:
    return _find(connection, desk_user.c.id == id)[0] if id else None


def add(connection: Connection, name: str, role: Role | None = None) -> User:
    """Unless a role is given, the first user is an editor and the others are checkers."""
    role = role or (Role.CHECKER if everyone(connection) else Role.EDITOR)
    if not _NAME.fullmatch(name):
        raise BadInput("A name has up to 64 letters, digits and the signs . @ + - _ and no spaces.")
    values = {"name": name.lower(), "role": role}
    if not connection.scalar(insert(desk_user).values(values).on_conflict_do_nothing().returning(desk_user.c.id)):
        raise BadInput(f"There is a user {name!r} already. If they cannot sign in, make them a new link.")
    return by_name(connection, name)


def set_password(connection: Connection, user: User, password: str | None) -> User:
    """Ends the user's sessions and voids their link. With None, they cannot sign in until they get a new one."""
    values = {"password_hash": password and generate_password_hash(password)}
    connection.execute(update(desk_user).where(desk_user.c.id == user.id).values(**values, attempts=0))
    for way_in in (desk_session, sign_in_link):
        connection.execute(delete(way_in).where(way_in.c.desk_user_id == user.id))
    return by_name(connection, user.name)


def set_role(connection: Connection, user: User, role: Role) -> None:
    connection.execute(update(desk_user).where(desk_user.c.id == user.id).values(role=role))


def revoke(connection: Connection, user: User) -> None:
    """Until they get a new link."""
    set_password(connection, user, None)
    connection.execute(update(desk_user).where(desk_user.c.id == user.id).values(revoked=True))
    connection.execute(delete(api_token).where(api_token.c.desk_user_id == user.id))


def by_password(connection: Connection, name: str, password: str) -> User | None:
    """None also after too many wrong passwords, so the answer never tells whether a name exists."""
    recent = desk_user.c.attempted_at > func.now() - ATTEMPT_WINDOW
    counted: dict[str, Any] = {
        "attempts": case((recent, desk_user.c.attempts + 1), else_=1),
        "attempted_at": case((recent, desk_user.c.attempted_at), else_=func.now()),
    }
    attempt = update(desk_user).where(_named(name)).values(counted)
    found = connection.execute(attempt.returning(*desk_user.c["password_hash", "attempts"])).first()
    stored, attempts = found or ("", 0)
    if not stored or attempts > MAX_ATTEMPTS:
        generate_password_hash(password)  # takes as long as a check
        return None
    if not check_password_hash(stored, password):
        return None
    connection.execute(update(desk_user).where(_named(name)).values(attempts=0))
    return by_name(connection, name)


def new_link_token(connection: Connection, user: User) -> str:
    """Replaces the user's earlier link."""
    connection.execute(update(desk_user).where(desk_user.c.id == user.id).values(revoked=False))
    token = secrets.token_urlsafe()
    values = {"token_hash": hashed(token), "expires_at": func.now() + LINK_LIFETIME}
    link = insert(sign_in_link).values(desk_user_id=user.id, **values)
    connection.execute(link.on_conflict_do_update(index_elements=["desk_user_id"], set_=values))
    return token


def first_link_token(connection: Connection) -> str | None:
    """Until someone has a password, each start of the dashboard offers a way in."""
    users = everyone(connection)
    if any(user.has_password for user in users):
        return None
    editors = [user for user in users or [add(connection, FIRST_USER)] if user.is_editor and not user.revoked]
    return new_link_token(connection, editors[0]) if editors else None


def by_link_token(connection: Connection, token: str) -> User | None:
    """Tell whose link it is, and leave it as it is."""
    return by_id(connection, connection.scalar(select(sign_in_link.c.desk_user_id).where(*_live_link(token))))


def use_link(connection: Connection, token: str) -> User | None:
    """Use a link up, and clear its user's password: whoever needed a link has none, or has forgotten it."""
    using = delete(sign_in_link).where(*_live_link(token)).returning(sign_in_link.c.desk_user_id)
    user = by_id(connection, connection.scalar(using))
    return user and set_password(connection, user, None)


def _live_link(token: str) -> tuple[ColumnElement[bool], ...]:
    return sign_in_link.c.token_hash == hashed(token), sign_in_link.c.expires_at > func.now()


def new_api_token(connection: Connection, user: User, purpose: str) -> str:
    if user.revoked:
        raise BadInput(f"{user.name} has been revoked. To let them back: claimdesk user link {user.name}")
    token = f"claimdesk_{secrets.token_urlsafe()}"
    values = {"desk_user_id": user.id, "purpose": storable(purpose), "token_hash": hashed(token)}
    connection.execute(insert(api_token).values(values))
    return token


def by_api_token(connection: Connection, token: str) -> User | None:
    owner = select(api_token.c.desk_user_id).where(api_token.c.token_hash == hashed(token)).scalar_subquery()
    return next(iter(_find(connection, desk_user.c.id == owner)), None)


def api_tokens(connection: Connection, user: User) -> list[Row[Any]]:
    own = select(*api_token.c["id", "purpose", "created_at"]).where(api_token.c.desk_user_id == user.id)
    return list(connection.execute(own.order_by(api_token.c.id)))


def drop_api_token(connection: Connection, user: User, id: int) -> None:
    connection.execute(delete(api_token).where(api_token.c.desk_user_id == user.id, api_token.c.id == id))


def hashed(token: str) -> str:
    return hashlib.sha256(storable(token).encode()).hexdigest()
