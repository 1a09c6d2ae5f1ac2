"""Transactions, and the difference between an outage and a fault."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, OperationalError

from claimdesk.errors import BadInput, ServiceMissing
from claimdesk.settings import Settings
from claimdesk_db.services import Services

CONNECTION = {
    "connect_timeout": 5,
    "client_encoding": "utf8",
    "application_name": "claimdesk",
    "keepalives_idle": 10,
    "tcp_user_timeout": 20_000,
    # A plan made for a nearly empty table is ruinous after a burst, so none is kept.
    "prepare_threshold": None,
}
# A frozen process must not keep its locks.
FROZEN_SECONDS = 15
# Connection lost, out of disk or memory, shutting down, cut off while frozen.
# Other errors are the statement's own.
_OUTAGES = ("08", "53", "57P", "25P03")
_DISK_FULL = "53100"
_DEADLOCK = "40P01"
_NO_SUCH_TABLE_OR_COLUMN = ("42P01", "42703")
# A process that keeps running notices this soon that another host has upgraded the database.
REVISION_CHECK_SECONDS = 1
# Each migration's file begins with its revision. Asking Alembic would load them all.
KNOWN_REVISIONS = frozenset(
    file.name.partition("_")[0] for file in Path(__file__).parent.glob("schema/migrations/versions/*.py")
)


class Contended(ServiceMissing):
    pass


def _set_up_session(connection: Any, _: object) -> None:
    connection.execute(f"SET idle_in_transaction_session_timeout = '{FROZEN_SECONDS}s'; SET jit = off")
    connection.commit()


def _refuse_newer(connection: Connection) -> None:
    if connection.exec_driver_sql("SELECT to_regclass('alembic_version')").scalar():
        found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if found and found not in KNOWN_REVISIONS:
            raise ServiceMissing(
                f"The database belongs to a newer Claimdesk or to another program (revision {found}). "
                "Upgrade this one, or check CLAIMDESK_DATABASE_URL."
            )


class Database:
    def __init__(self, url: str) -> None:
        try:
            address = make_url(url)
        except (ArgumentError, ValueError):
            address = None
        if address is None or not address.drivername.startswith("postgres"):
            raise BadInput(
                "CLAIMDESK_DATABASE_URL is not valid. It looks like postgresql://user:password@host/database"
            )
        address = address.set(drivername="postgresql+psycopg")
        self.engine = create_engine(address, connect_args=CONNECTION, pool_pre_ping=True, hide_parameters=True)
        event.listen(self.engine, "connect", _set_up_session)
        self._check_revision_at = 0.0

    @classmethod
    def find(cls, settings: Settings) -> "Database":
        return cls(Services.find(settings).database_url)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Commits if the block succeeds."""
        try:
            if time.monotonic() >= self._check_revision_at:
                with self.engine.connect() as connection:
                    _refuse_newer(connection)
                self._check_revision_at = time.monotonic() + REVISION_CHECK_SECONDS
            with self.engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            state = getattr(error.orig, "sqlstate", None)
            if state in _NO_SUCH_TABLE_OR_COLUMN:
                raise ServiceMissing("The database is not set up for this version. Run: claimdesk migrate") from None
            if state == _DISK_FULL:
                raise ServiceMissing("The database's disk is full. Free some space there.") from None
            if state == _DEADLOCK:
                raise Contended("Two writers got in each other's way. Try again.") from None
            if state.startswith(_OUTAGES) if state else isinstance(error, OperationalError):
                cause = str(error.orig).partition("\n")[0].rpartition("failed: ")[2]
                raise ServiceMissing(
                    f"The database cannot be used ({cause}). "
                    "Start it with `claimdesk up`, or check CLAIMDESK_DATABASE_URL."
                ) from None
            raise
