"""One worker process: its models, its connections, and the timer that finds work when no wake-up comes."""

import logging
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial

from claimdesk.errors import ServiceMissing
from claimdesk.inference.runtime import Runtime, ServerAddress
from claimdesk.settings import Settings
from claimdesk_db.database import Database
from claimdesk_db.jobs import workers
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_db.services import Services
from claimdesk_workers import chores
from claimdesk_workers.drain import SLICE_SECONDS, URGENT_POLL_SECONDS, Drain
from claimdesk_workers.heartbeat import Heartbeat, own_cores
from claimdesk_workers.models import Models
from claimdesk_workers.stages import WORK
from claimdesk_workers.timers import every

log = logging.getLogger(__name__)


def worker_runtime(settings: Settings, database: Database, server: ServerAddress | None) -> Runtime:
    """Unless the settings give it threads of its own, it shares the cores with its host's other busy workers."""

    def count_busy() -> int:
        with database.transaction() as connection:
            return max(workers.count_busy(connection, own_cores()), 1)

    runtime = Runtime.from_settings(settings.model_copy(update={"device": "cpu"}), server)
    return runtime if settings.threads else replace(runtime, count_sharers=count_busy)


class WorkerProcess:
    """With no `server` to run its models, it runs them on the CPU."""

    def __init__(
        self, settings: Settings, stages: Sequence[Stage], server: ServerAddress | None, models_class: type[Models]
    ) -> None:
        services = Services.find(settings)
        self._database = Database(services.database_url)
        self._waker = Waker(services.redis_url)
        runtime = worker_runtime(settings, self._database, server)
        models = models_class(settings, runtime)
        self._heartbeat = Heartbeat(stages, settings, runtime.device)
        self._drains = {
            stage: Drain(
                WORK[stage](models, self._database),
                self._database,
                self._waker,
                self._heartbeat,
                settings.lease_seconds,
            )
            for stage in stages
        }
        self._settings = settings
        self._working, self._stopping = threading.Lock(), threading.Event()

    def start(self) -> None:
        """Look for work once now, which loads the models, and then on the timer."""
        threading.Thread(target=self._watch, name="timer", daemon=True).start()

    def drain(self, stage: Stage) -> bool:
        """Work for a slice of time, and pass the rest on in a wake-up. False if that could not be sent."""
        if not self._working.acquire(timeout=SLICE_SECONDS):
            return self._waker.wake(stage)
        try:
            with ExitStack() as beside:
                for other in (drain for drain in self._drains.values() if drain.stage != stage):
                    beside.enter_context(every(URGENT_POLL_SECONDS, partial(other.run_urgent, self._stopping)))
                more = self._drains[stage].run(self._stopping)
        finally:
            self._working.release()
        return not more or self._waker.wake(stage)

    def stop(self) -> None:
        """Finish the batch in hand."""
        self._stopping.set()
        with self._working, suppress(ServiceMissing), self._database.transaction() as connection:
            workers.leave(connection, self._heartbeat.name)

    def _watch(self) -> None:
        with suppress(ServiceMissing), self._database.transaction() as connection:
            self._heartbeat.repeat(connection)
        while not self._stopping.is_set():
            try:
                chores.do_all(self._database, self._waker, self._settings)
                passed_on = [self.drain(stage) for stage in self._drains]
                if not all(passed_on):
                    continue  # with Redis away, this thread carries on by itself
            except Exception:
                log.exception("Looking for work failed.")
            self._stopping.wait(self._settings.poll_seconds or None)
