"""Who is signed in. A browser holds a session's token and the database only its hash, so a dump opens none."""

import secrets
from datetime import timedelta

from sqlalchemy import Connection, delete, func, insert, select, update

from claimdesk_db.accounts import users
from claimdesk_db.accounts.users import User, hashed
from claimdesk_db.schema.accounts import desk_session

# Counted from the last use, which is written down once a day.
LIFETIME = timedelta(days=14)
RENEWAL = timedelta(days=1)


def begin(connection: Connection, user: User) -> str:
    """Return the new session's token."""
    connection.execute(delete(desk_session).where(desk_session.c.expires_at < func.now()))
    token = secrets.token_urlsafe()
    values = {"desk_user_id": user.id, "token_hash": hashed(token), "expires_at": func.now() + LIFETIME}
    connection.execute(insert(desk_session).values(values))
    return token


def owner(connection: Connection, token: str) -> User | None:
    live = (desk_session.c.token_hash == hashed(token), desk_session.c.expires_at > func.now())
    ageing = desk_session.c.expires_at < func.now() + (LIFETIME - RENEWAL)
    connection.execute(update(desk_session).where(*live, ageing).values(expires_at=func.now() + LIFETIME))
    return users.by_id(connection, connection.scalar(select(desk_session.c.desk_user_id).where(*live)))


def end(connection: Connection, token: str) -> None:
    connection.execute(delete(desk_session).where(desk_session.c.token_hash == hashed(token)))
