"""Wait until what has been enqueued is verified, however much arrives after it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from claimdesk.errors import Unavailable
from claimdesk_db.database import Database
from claimdesk_db.jobs import queues, workers
from claimdesk_db.jobs.queues import Stage

MIN_PAUSE_SECONDS = 0.03
MAX_PAUSE_SECONDS = 1.0
PAUSE_PER_JOB_SECONDS = 0.001
# Long enough for a worker to restart, or to notice a new corpus.
PATIENCE_SECONDS = 30


@dataclass(frozen=True, slots=True)
class Remaining:
    """`obstacle` says why nothing is moving."""

    stage: Stage
    jobs: int
    obstacle: str | None


def wait_until_verified(database: Database) -> Iterator[Remaining]:
    for stage in Stage:
        with database.transaction() as connection:
            last = queues.last_id(connection)
        moving_at = time.monotonic()
        while True:
            with database.transaction() as connection:
                left = queues.count_pending(connection, stage, last)
                obstacle = workers.obstacle(workers.alive(connection), stage) if left else None
            yield Remaining(stage, left, obstacle)
            if not left:
                break
            if not obstacle:
                moving_at = time.monotonic()
            elif time.monotonic() - moving_at > PATIENCE_SECONDS:
                raise Unavailable(f"The documents are stored, and wait for {stage}. {obstacle}")
            time.sleep(min(MIN_PAUSE_SECONDS + left * PAUSE_PER_JOB_SECONDS, MAX_PAUSE_SECONDS))
