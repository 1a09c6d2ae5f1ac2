"""One worker process: its models, its connections, and the timer that finds work when no wake-up comes."""

import logging
import threading
from collections.abc import Sequence
from contextlib import suppress

from claimdesk.errors import ServiceMissing
from claimdesk.inference.runtime import Runtime
from claimdesk.settings import Settings
from claimdesk_db.database import Database
from claimdesk_db.jobs import workers
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_db.reports import tallies
from claimdesk_db.services import Services
from claimdesk_workers.drain import SLICE_SECONDS, Drain
from claimdesk_workers.heartbeat import Heartbeat

log = logging.getLogger(__name__)


class WorkerProcess:
    def __init__(self, settings: Settings, stages: Sequence[Stage], process: int) -> None:
        from claimdesk_workers.stages import WORK  # Celery's parent process has no use for the models' libraries

        services, runtime = Services.find(settings), Runtime.from_settings(settings, process)
        self._database, self._waker = Database(services.database_url), Waker(services.redis_url)
        self._presences = {stage: Heartbeat(stage, settings, runtime) for stage in stages}
        self._drains = {
            stage: Drain(
                stage,
                WORK[stage](settings, runtime, self._database),
                self._database,
                self._waker,
                self._presences[stage],
                settings.lease_seconds,
            )
            for stage in stages
        }
        self._poll_seconds = settings.poll_seconds
        self._working, self._stopping = threading.Lock(), threading.Event()

    def start(self) -> None:
        """Look for work once now, which loads the models, and then on the timer."""
        threading.Thread(target=self._watch, name="timer", daemon=True).start()

    def drain(self, stage: Stage) -> bool:
        """Work for a slice of time, and pass the rest on in a wake-up. False if that could not be sent."""
        if not self._working.acquire(timeout=SLICE_SECONDS):
            return self._waker.wake(stage)
        try:
            more = self._drains[stage].run(self._stopping)
        finally:
            self._working.release()
        return not more or self._waker.wake(stage)

    def stop(self) -> None:
        """Finish the batch in hand."""
        self._stopping.set()
        with self._working, suppress(ServiceMissing), self._database.transaction() as connection:
            for presence in self._presences.values():
                workers.leave(connection, presence.state.name)

    def _watch(self) -> None:
        with suppress(ServiceMissing), self._database.transaction() as connection:
            for presence in self._presences.values():
                presence.repeat(connection)
        while not self._stopping.is_set():
            try:
                with suppress(ServiceMissing), self._database.transaction() as connection:
                    tallies.sample_backlog(connection)
                passed_on = [self.drain(stage) for stage in self._drains]
                if not all(passed_on):
                    continue  # with Redis away, this thread carries on by itself
            except Exception:
                log.exception("Looking for work failed.")
            self._stopping.wait(self._poll_seconds or None)
