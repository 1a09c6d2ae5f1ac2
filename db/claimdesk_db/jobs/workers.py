"""Which workers are alive, and which of them compete for the same cores."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from datetime import timedelta

from sqlalchemy import Connection, delete, func, select
from sqlalchemy.dialects.postgresql import insert

from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import NetworkQueue, Queue
from claimdesk_db.schema.jobs import worker

# `up` starts a network queue's worker when its first job is due. It has had time to by then.
STARTED_WITHIN = timedelta(seconds=30)

_ALIVE = worker.c.expires_at > func.now()


@dataclass(frozen=True, slots=True)
class Worker:
    name: str
    stage: Queue
    device: str
    cores: str
    busy: bool = False
    problem: str | None = None


def report(connection: Connection, state: Worker, valid_for: timedelta) -> None:
    values = {**asdict(state), "expires_at": func.now() + valid_for}
    connection.execute(
        insert(worker).values(values).on_conflict_do_update(index_elements=["name", "stage"], set_=values)
    )


def count_busy(connection: Connection, cores: str) -> int:
    processes = select(func.count(worker.c.name.distinct()))
    busy = processes.where(worker.c.cores == cores, worker.c.device == "cpu", worker.c.busy, _ALIVE)
    return connection.scalar(busy) or 0


def alive(connection: Connection) -> list[Worker]:
    query = select(*worker.c["name", "stage", "device", "cores", "busy", "problem"]).where(_ALIVE)
    return [Worker(*row) for row in connection.execute(query.order_by(worker.c.stage, worker.c.name))]


def obstacle(alive: Iterable[Worker], stage: Queue) -> str | None:
    """Why none of these workers can take this stage's jobs."""
    problems = [one.problem for one in alive if one.stage == stage]
    if not problems:
        return f"No {stage} worker is running. Start one: claimdesk worker --queue {stage}"
    return problems[0] if all(problems) else None


def holding_up(connection: Connection, stage: Queue) -> str | None:
    """The obstacle now. A network queue needs no worker until its jobs have waited for one."""
    if isinstance(stage, NetworkQueue) and not queues.has_overdue(connection, stage, STARTED_WITHIN):
        return None
    return obstacle(alive(connection), stage)


def leave(connection: Connection, name: str) -> None:
    """Also clears away workers that could not say goodbye."""
    connection.execute(delete(worker).where((worker.c.name == name) | ~_ALIVE))
