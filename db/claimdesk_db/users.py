"""Who may sign in, by password or by a one-time link. Only hashes of either are stored."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, case, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert
from werkzeug.security import check_password_hash, generate_password_hash

from claimdesk.errors import BadInput
from claimdesk.text import storable
from claimdesk_db.tables import desk_user, sign_in_link

FIRST_USER = "editor"
LINK_LIFETIME = timedelta(hours=24)
MAX_ATTEMPTS = 10
ATTEMPT_WINDOW = timedelta(minutes=15)

_NAME = re.compile(r"[\w.@+-]{1,64}")


@dataclass(frozen=True, slots=True)
class User:
    id: int
    name: str
    session_key: str
    has_password: bool


def _find(connection: Connection, *conditions: ColumnElement[bool]) -> list[User]:
    columns = select(
        *desk_user.c["id", "name", "session_key"], desk_user.c.password_hash.is_not(None).label("has_password")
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


def by_session(connection: Connection, session_key: str) -> User | None:
    return next(iter(_find(connection, desk_user.c.session_key == session_key)), None)


def add(connection: Connection, name: str) -> User:
    if not _NAME.fullmatch(name):
        raise BadInput("A name has up to 64 letters, digits and the signs . @ + - _ and no spaces.")
    values = {"name": name.lower(), "session_key": secrets.token_urlsafe()}
    if not connection.scalar(insert(desk_user).values(values).on_conflict_do_nothing().returning(desk_user.c.id)):
        raise BadInput(f"There is a user {name!r} already. For a new sign-in link: claimdesk user link {name}")
    return by_name(connection, name)


def set_password(connection: Connection, user: User, password: str | None) -> User:
    """Ends the user's sessions and voids their link. With None, they cannot sign in until they get a new one."""
    values = {"password_hash": password and generate_password_hash(password), "session_key": secrets.token_urlsafe()}
    connection.execute(update(desk_user).where(desk_user.c.id == user.id).values(**values, attempts=0))
    connection.execute(delete(sign_in_link).where(sign_in_link.c.desk_user_id == user.id))
    return by_name(connection, user.name)


def by_password(connection: Connection, name: str, password: str) -> User | None:
    """None also after too many wrong passwords, so the answer never tells whether a name exists."""
    recent = desk_user.c.attempted_at > func.now() - ATTEMPT_WINDOW
    counted: dict[str, Any] = {
        "attempts": case((recent, desk_user.c.attempts + 1), else_=1),
        "attempted_at": case((recent, desk_user.c.attempted_at), else_=func.now()),
    }
    attempt = update(desk_user).where(_named(name)).values(counted)
    stored, attempts = connection.execute(attempt.returning(*desk_user.c["password_hash", "attempts"])).first() or (
        "",
        0,
    )
    if not stored or attempts > MAX_ATTEMPTS:
        generate_password_hash(password)  # takes as long as a check
        return None
    if not check_password_hash(stored, password):
        return None
    connection.execute(update(desk_user).where(_named(name)).values(attempts=0))
    return by_name(connection, name)


def new_link_token(connection: Connection, user: User) -> str:
    """Replaces the user's earlier link."""
    token = secrets.token_urlsafe()
    values = {"token_hash": _hashed(token), "expires_at": func.now() + LINK_LIFETIME}
    link = insert(sign_in_link).values(desk_user_id=user.id, **values)
    connection.execute(link.on_conflict_do_update(index_elements=["desk_user_id"], set_=values))
    return token


def first_link_token(connection: Connection) -> str | None:
    """Until someone has a password, each start of the dashboard offers a way in."""
    users = everyone(connection)
    if any(user.has_password for user in users):
        return None
    return new_link_token(connection, users[0] if users else add(connection, FIRST_USER))


def by_link_token(connection: Connection, token: str) -> User | None:
    """Uses the link up."""
    link = delete(sign_in_link).where(
        sign_in_link.c.token_hash == _hashed(token), sign_in_link.c.expires_at > func.now()
    )
    id = connection.scalar(link.returning(sign_in_link.c.desk_user_id))
    return _find(connection, desk_user.c.id == id)[0] if id else None


def _hashed(token: str) -> str:
    return hashlib.sha256(storable(token).encode()).hexdigest()
