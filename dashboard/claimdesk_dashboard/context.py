"""What a view needs from the running application."""

from contextlib import AbstractContextManager

from flask import current_app
from sqlalchemy import Connection

from claimdesk_db.database import Database
from claimdesk_db.jobs import Stage

DATABASE = "claimdesk.database"
WAKER = "claimdesk.waker"


def transaction() -> AbstractContextManager[Connection]:
    database: Database = current_app.extensions[DATABASE]
    return database.transaction()


def wake(stage: Stage) -> None:
    current_app.extensions[WAKER].wake(stage)
