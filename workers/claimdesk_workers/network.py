"""A worker process for a queue that waits on the network: many threads, each with one job at a time."""

import threading
from contextlib import suppress
from pkgutil import resolve_name

from claimdesk.errors import ServiceMissing
from claimdesk.settings import Settings
from claimdesk_db.database import Database
from claimdesk_db.jobs import workers
from claimdesk_db.jobs.queues import NetworkQueue
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_db.services import Services
from claimdesk_workers.drain import Drain
from claimdesk_workers.heartbeat import Heartbeat
from claimdesk_workers.work import NetworkWork

# Each is made from the settings and the database. They are given by name, so that a worker imports only its own.
WORK = {
    NetworkQueue.RESEARCH: "claimdesk_workers.research:ResearchWork",
    NetworkQueue.NOTIFICATIONS: "claimdesk_workers.notifications:NotificationWork",
}
# Shown in place of a device. Such a worker takes no share of its host's cores.
DEVICE = "the network"


class NetworkProcess:
    def __init__(self, work: NetworkWork, settings: Settings, database: Database, waker: Waker) -> None:
        self._database = database
        self._poll_seconds = settings.poll_seconds
        self._heartbeat = Heartbeat([work.stage], settings, DEVICE)
        self._woken = threading.Event()
        self._stopping = threading.Event()
        self._listening = threading.Lock()
        drains = [Drain(work, database, waker, self._heartbeat, settings.lease_seconds) for _ in range(work.threads)]
        self._threads = [threading.Thread(target=self._serve, args=[drain], daemon=True) for drain in drains]

    @classmethod
    def of(cls, queue: NetworkQueue, settings: Settings) -> "NetworkProcess":
        services = Services.find(settings)
        database = Database(services.database_url)
        return cls(resolve_name(WORK[queue])(settings, database), settings, database, Waker(services.redis_url))

    def start(self) -> None:
        self.wake()
        for thread in self._threads:
            thread.start()

    def wake(self) -> None:
        """Send one idle thread to look for work. If it finds more than one job, it wakes the next."""
        self._woken.set()

    def stop(self) -> None:
        """Finish the jobs in hand."""
        self._stopping.set()
        self.wake()
        for thread in self._threads:
            thread.join()
        with suppress(ServiceMissing), self._database.transaction() as connection:
            workers.leave(connection, self._heartbeat.name)

    def _serve(self, drain: Drain) -> None:
        while self._wait_for_turn():
            while drain.run(self._stopping) and not self._stopping.is_set():
                pass

    def _wait_for_turn(self) -> bool:
        """One idle thread at a time waits for a wake-up or the timer. False once the process is stopping."""
        with self._listening:
            if not self._stopping.is_set():
                self._woken.wait(self._poll_seconds or None)
                self._woken.clear()
        return not self._stopping.is_set()
