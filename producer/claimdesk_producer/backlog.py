"""Whether the workers are so far behind that a producer should wait."""

import time

from claimdesk_db.database import Database
from claimdesk_db.jobs import queues

CHECK_SECONDS = 1


class Backlog:
    def __init__(self, database: Database, limit: int) -> None:
        self._database, self._limit = database, limit
        self._full, self._known_until = False, 0.0
        self.message = f"Waiting, since the backlog is over {limit:,} jobs (CLAIMDESK_MAX_BACKLOG)."

    def is_full(self) -> bool:
        if time.monotonic() >= self._known_until:
            with self._database.transaction() as connection:
                self._full = queues.backlog_exceeds(connection, self._limit)
            self._known_until = time.monotonic() + CHECK_SECONDS
        return self._full
