"""The processes that run only while they have work. A feature that is off then holds no memory."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlalchemy import Connection

from claimdesk.errors import ServiceMissing
from claimdesk_cli.launcher.children import Child, Children
from claimdesk_db.database import Database

# Long enough that a person at work seldom waits for a worker to start.
IDLE_SECONDS = 15 * 60


@dataclass
class Standby:
    """`needed_at` is when it last had work, and None while it is not running."""

    child: Child
    has_work: Callable[[Connection], bool]
    needed_at: float | None = None


class OnDemand:
    def __init__(self, standbys: Sequence[Standby], children: Children, database: Database) -> None:
        self._standbys = standbys
        self._children = children
        self._database = database

    def follow_the_work(self) -> None:
        """Start the processes that have work, and stop those that have long had none."""
        with suppress(ServiceMissing):
            with self._database.transaction() as connection:
                needs = [standby.has_work(connection) for standby in self._standbys]
            for standby, is_needed in zip(self._standbys, needs, strict=True):
                if is_needed:
                    if standby.needed_at is None:
                        self._children.start(standby.child)
                    standby.needed_at = time.monotonic()
                elif standby.needed_at is not None and time.monotonic() - standby.needed_at > IDLE_SECONDS:
                    self._children.retire(standby.child)
                    standby.needed_at = None
