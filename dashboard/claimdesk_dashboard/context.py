"""What a view needs from the running application."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

from flask import abort, current_app, g, request
from sqlalchemy import Connection

from claimdesk.settings import Settings
from claimdesk_dashboard.corpus_search import CorpusSearch
from claimdesk_db.accounts.users import User
from claimdesk_db.database import Database
from claimdesk_db.desk import claims
from claimdesk_db.jobs.queues import Queue
from claimdesk_db.jobs.wakeups import Waker

EXTENSION = "claimdesk"
MAX_ID = 2**63 - 1
ID = f"<int(max={MAX_ID}):id>"


@dataclass(frozen=True)
class Desk:
    settings: Settings
    database: Database
    waker: Waker
    corpus_search: CorpusSearch


def desk() -> Desk:
    running: Desk = current_app.extensions[EXTENSION]
    return running


def desk_url() -> str:
    """The dashboard's address as others reach it, with no closing slash."""
    return (desk().settings.public_url or request.url_root).rstrip("/")


def transaction() -> AbstractContextManager[Connection]:
    return desk().database.transaction()


def wake(*queues: Queue) -> None:
    for queue in queues:
        desk().waker.wake(queue)


def me() -> User:
    """Whoever signed in, or the token's owner."""
    user: User = g.user
    return user


def stored_claim(connection: Connection, id: int) -> claims.StoredClaim:
    return claims.get(connection, id) or abort(404, "There is no such claim.")


def as_id(written: str) -> int:
    """For `request.args.get(type=...)`, which takes a ValueError as no value."""
    if not 0 < (number := int(written)) <= MAX_ID:
        raise ValueError(written)
    return number
