"""The network queues' workers, which run only while they have jobs. A feature that is off then holds no memory."""

import time
from collections.abc import Mapping
from contextlib import suppress

from claimdesk.errors import ServiceMissing
from claimdesk_cli.launcher.children import Child, Children
from claimdesk_db.database import Database
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import NetworkQueue

# Long enough that a person at work seldom waits for a worker to start.
IDLE_SECONDS = 15 * 60


class OnDemand:
    def __init__(self, workers: Mapping[NetworkQueue, Child], children: Children, database: Database) -> None:
        self._workers = workers
        self._children = children
        self._database = database
        self._needed_at: dict[NetworkQueue, float] = {}

    def follow_the_jobs(self) -> None:
        """Start the workers that have jobs, and stop those that have long had none."""
        with suppress(ServiceMissing):
            with self._database.transaction() as connection:
                needed = {queue for queue in self._workers if queues.has_work(connection, queue)}
            for queue in needed:
                if queue not in self._needed_at:
                    self._children.start(self._workers[queue])
                self._needed_at[queue] = time.monotonic()
            for queue in self._needed_at.keys() - needed:
                if time.monotonic() - self._needed_at[queue] > IDLE_SECONDS:
                    self._children.retire(self._workers[queue])
                    del self._needed_at[queue]
