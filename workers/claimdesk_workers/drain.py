"""Take a stage's jobs, a leased batch at a time, until none is due or the slice of time is over."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from datetime import timedelta

from sqlalchemy import Connection

from claimdesk.errors import ServiceMissing, Unavailable
from claimdesk.inference.bases import NotDownloaded
from claimdesk.text import storable
from claimdesk_db.database import Database
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Lease, Priority
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_workers.heartbeat import Heartbeat
from claimdesk_workers.timers import every
from claimdesk_workers.work import Work

log = logging.getLogger(__name__)

SLICE_SECONDS = 3
RENEWALS_PER_LEASE = 3
URGENT_POLL_SECONDS = 0.2
# A batch that takes longer has hung. Its lease is left to run out, so that another worker takes it.
MAX_BATCH_SECONDS = 900
# A download can take long to fail, and the process's other stages wait meanwhile. The next try waits this much longer.
REST_PER_FAILED_SECOND = 20


class Drain:
    def __init__(
        self, work: Work, database: Database, waker: Waker, heartbeat: Heartbeat, lease_seconds: float
    ) -> None:
        self.stage = work.stage
        self._work = work
        self._database = database
        self._waker = waker
        self._heartbeat = heartbeat
        self._duration = timedelta(seconds=lease_seconds)
        self._unfinished: Lease | None = None
        self._last_problem: str | None = None
        self._resting_until = 0.0

    def run(self, stopping: threading.Event, least: Priority = Priority.RECHECK) -> bool:
        """Take the jobs of at least this priority. Returns whether some may still be due."""
        began = time.monotonic()
        if began < self._resting_until:
            self._hold_off()
            return False
        deadline = began + SLICE_SECONDS
        try:
            while not stopping.is_set() and (began := time.monotonic()) < deadline:
                if not self._batch(least):
                    return False
        except Exception as error:
            if isinstance(error, NotDownloaded):
                self._resting_until = began + REST_PER_FAILED_SECOND * (time.monotonic() - began)
            foreseen = isinstance(error, Unavailable)
            problem = storable(str(error) if foreseen else f"{type(error).__name__}: {error}")
            if problem != self._last_problem:
                log.warning("Taking no %s work. %s", self.stage, problem, exc_info=not foreseen)
            self._last_problem = problem
            self._hold_off()
            return False
        return True

    def run_urgent(self, stopping: threading.Event) -> None:
        """Take only what a person waits for, as while this process is busy with another stage."""
        with self._database.transaction() as connection:
            waiting = queues.has_urgent(connection, self.stage)
        if waiting and not self._last_problem:
            self.run(stopping, Priority.PERSON)

    def _hold_off(self) -> None:
        with suppress(ServiceMissing), self._database.transaction() as connection:
            self._give_back(connection)
            self._heartbeat.report(connection, self.stage, busy=False, problem=self._last_problem)

    def _lease(self, connection: Connection, least: Priority) -> Lease | None:
        return queues.lease(connection, self.stage, self._work.budget, self._duration, least, self._work.retries)

    def _batch(self, least: Priority) -> bool:
        with self._every_so_often(self._heartbeat.repeat):  # the first load of a model may be a long download
            self._work.prepare()
        with self._database.transaction() as connection:
            self._give_back(connection)
            lease = self._lease(connection, least)
            self._heartbeat.report(connection, self.stage, busy=lease is not None)
        self._unfinished, self._last_problem = lease, None
        if lease is None:
            return False
        if lease.more_due:
            self._waker.wake(self.stage)  # an idle worker can take the next batch
        urgent = nullcontext() if lease.priority is Priority.PERSON else every(URGENT_POLL_SECONDS, self._urgent_batch)
        with urgent:
            self._attempt(lease)
        self._unfinished = None
        return True

    def _urgent_batch(self) -> None:
        """Beside the batch in hand, so that a person does not wait for its end."""
        with self._database.transaction() as connection:
            lease = self._lease(connection, Priority.PERSON) if queues.has_urgent(connection, self.stage) else None
        if lease:
            try:
                self._attempt(lease)
            except Unavailable:
                with self._database.transaction() as connection:
                    queues.release(connection, lease)

    def _attempt(self, lease: Lease) -> None:
        try:
            self._complete(lease)
        except Unavailable:
            raise
        except Exception as error:
            log.exception("A batch of %d %s jobs failed.", len(lease.subjects), self.stage)
            with self._database.transaction() as connection:
                queues.fail(connection, lease, f"{type(error).__name__}: {error}")

    def _complete(self, lease: Lease) -> None:
        give_up_at = time.monotonic() + MAX_BATCH_SECONDS

        def renew(connection: Connection) -> None:
            if time.monotonic() < give_up_at:
                queues.renew(connection, lease, self._duration)
                self._heartbeat.repeat(connection)

        with self._every_so_often(renew):
            store = self._work.compute(lease)
        with self._database.transaction() as connection:
            store(connection, queues.finish(connection, lease))
        for stage in self._work.following:
            self._waker.wake(stage)

    def _give_back(self, connection: Connection) -> None:
        """An outage is not the fault of the jobs that it interrupted."""
        if self._unfinished:
            queues.release(connection, self._unfinished)

    def _every_so_often(self, action: Callable[[Connection], None]) -> AbstractContextManager[None]:
        def in_transaction() -> None:
            with self._database.transaction() as connection:
                action(connection)

        return every(self._duration.total_seconds() / RENEWALS_PER_LEASE, in_transaction)
