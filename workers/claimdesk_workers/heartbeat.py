"""A worker process's rows in Postgres, one a stage: that it is alive, whether it is busy, and what holds it up."""

import os
import socket
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from sqlalchemy import Connection

from claimdesk.settings import Settings
from claimdesk_db.jobs import workers
from claimdesk_db.jobs.queues import Queue

MISSED_REPORTS = 3

# Containers on one host have different names and the same boot.
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


def own_cores() -> str:
    """Equal for processes that run on the same cores."""
    if _BOOT_ID.exists():
        return f"{_BOOT_ID.read_text().strip()} {sorted(os.sched_getaffinity(0))}"
    return socket.gethostname()


class Heartbeat:
    def __init__(self, stages: Sequence[Queue], settings: Settings, device: str) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self._states = {stage: workers.Worker(self.name, stage, device, own_cores()) for stage in stages}
        self._valid_for = timedelta(seconds=max(settings.lease_seconds, MISSED_REPORTS * settings.poll_seconds))

    def report(self, connection: Connection, stage: Queue, *, busy: bool, problem: str | None = None) -> None:
        self._states[stage] = replace(self._states[stage], busy=busy, problem=problem)
        self.repeat(connection)

    def repeat(self, connection: Connection) -> None:
        """For every stage, so that one does not seem dead while another has a long batch."""
        for state in self._states.values():
            workers.report(connection, state, self._valid_for)
