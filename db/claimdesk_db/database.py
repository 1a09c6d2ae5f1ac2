"""Transactions, and the difference between an outage and a fault."""

from collections.abc import Iterator
from contextlib import contextmanager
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
_DEADLOCK = "40P01"
_NO_SUCH_TABLE_OR_COLUMN = ("42P01", "42703")


class Contended(ServiceMissing):
    pass


def _set_up_session(connection: Any, _: object) -> None:
    connection.execute(f"SET idle_in_transaction_session_timeout = '{FROZEN_SECONDS}s'; SET jit = off")
    connection.commit()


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

    @classmethod
    def find(cls, settings: Settings) -> "Database":
        return cls(Services.find(settings).database_url)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Commits if the block succeeds."""
        try:
            with self.engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            state = getattr(error.orig, "sqlstate", None)
            if state in _NO_SUCH_TABLE_OR_COLUMN:
                raise ServiceMissing("The database is not set up for this version. Run: claimdesk migrate") from None
            if state == _DEADLOCK:
                raise Contended("Two writers got in each other's way. Try again.") from None
            if state.startswith(_OUTAGES) if state else isinstance(error, OperationalError):
                cause = str(error.orig).partition("\n")[0].rpartition("failed: ")[2]
                raise ServiceMissing(
                    f"The database cannot be used ({cause}). "
                    "Start it with `claimdesk up`, or check CLAIMDESK_DATABASE_URL."
                ) from None
            raise
