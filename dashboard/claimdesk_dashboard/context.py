"""What a view needs from the running application."""

from contextlib import AbstractContextManager

from flask import current_app
from sqlalchemy import Connection

from claimdesk_db.database import Database

DATABASE = "claimdesk.database"


def transaction() -> AbstractContextManager[Connection]:
    database: Database = current_app.extensions[DATABASE]
    return database.transaction()
