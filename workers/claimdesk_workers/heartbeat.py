"""A worker's row in Postgres: that it is alive, what holds it up, and its share of the cores."""

import os
import socket
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from sqlalchemy import Connection

from claimdesk.inference.runtime import Runtime, usable_cores
from claimdesk.settings import Settings
from claimdesk_db.jobs import workers
from claimdesk_db.jobs.queues import Stage

MISSED_REPORTS = 3

# Containers on one host have different names and the same boot.
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


class Heartbeat:
    def __init__(self, stage: Stage, settings: Settings, runtime: Runtime) -> None:
        host = socket.gethostname()
        cores = f"{_BOOT_ID.read_text().strip()} {sorted(os.sched_getaffinity(0))}" if _BOOT_ID.exists() else host
        self.state = workers.Worker(f"{host}:{os.getpid()}", stage, runtime.device, cores)
        self._runtime = runtime
        self._shares_cores = runtime.device == "cpu" and settings.threads is None
        self._valid_for = timedelta(seconds=max(settings.lease_seconds, MISSED_REPORTS * settings.poll_seconds))

    def report(self, connection: Connection, *, busy: bool, problem: str | None = None) -> None:
        self.state = replace(self.state, busy=busy, problem=problem)
        self.repeat(connection)

    def repeat(self, connection: Connection) -> None:
        workers.report(connection, self.state, self._valid_for)
        if self.state.busy and self._shares_cores:
            self._runtime.threads = max(usable_cores() // max(workers.count_busy(connection, self.state.cores), 1), 1)
