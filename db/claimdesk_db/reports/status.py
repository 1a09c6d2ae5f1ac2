"""The state of the whole system, in counts."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, select

from claimdesk_db.ingest import sources
from claimdesk_db.jobs import deployment, queues, workers
from claimdesk_db.jobs.queues import QUEUES, Queue, Stage
from claimdesk_db.schema.claims import appearance, claim
from claimdesk_db.schema.documents import document, revision
from claimdesk_db.schema.jobs import job
from claimdesk_db.schema.matches import factcheck
from claimdesk_db.schema.reviews import review
from claimdesk_db.schema.verdicts import verdict

MAX_FAILURES_SHOWN = 5
MANY_JOBS = 10_000


@dataclass(frozen=True, slots=True)
class Failure:
    stage: Queue
    error: str
    jobs: int


@dataclass(frozen=True, slots=True)
class Backlog:
    jobs: int = 0
    oldest_seconds: float = 0
    failed: int = 0


@dataclass(frozen=True, slots=True)
class Status:
    documents: int
    not_english: int
    skipped: dict[str, int]
    claims: int
    appearances: int
    verdicts: int
    reviews: int
    factchecks: int
    pending: int
    failed: int
    backlog: dict[str, int]
    backlog_seconds: dict[str, float]
    producers_wait: bool
    failures: list[Failure]
    workers: list[workers.Worker]
    sources: list[sources.Summary]
    engine: str
    model_version: str
    corpus_version: str | None


def read(connection: Connection, max_backlog: int) -> Status:
    # One snapshot, or a job that moves between the stages could be counted in neither.
    connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    def count(table: Table, *conditions: ColumnElement[Any]) -> int:
        return connection.scalar(select(func.count()).select_from(table).where(*conditions)) or 0

    waiting, deployed = backlog(connection), deployment.current(connection)
    skipped = select(revision.c.language, func.count()).where(revision.c.skipped).group_by(revision.c.language)
    return Status(
        documents=count(document, document.c.deleted_at.is_(None)),
        not_english=count(revision, ~revision.c.english),
        skipped=dict(connection.execute(skipped).all()),
        claims=count(claim),
        appearances=count(appearance),
        verdicts=count(verdict),
        reviews=count(review),
        factchecks=count(factcheck),
        pending=sum(queue.jobs for queue in waiting.values()),
        failed=sum(queue.failed for queue in waiting.values()),
        backlog={stage: queue.jobs for stage, queue in waiting.items()},
        backlog_seconds={stage: queue.oldest_seconds for stage, queue in waiting.items()},
        producers_wait=queues.backlog_exceeds(connection, max_backlog),
        failures=failures(connection),
        workers=workers.alive(connection),
        sources=sources.summaries(connection),
        engine=deployed.engine,
        model_version=deployed.model_version,
        corpus_version=deployed.corpus_version,
    )


def backlog(connection: Connection) -> dict[str, Backlog]:
    """Of every stage, and of each network queue that has jobs."""
    age = func.coalesce(func.date_part("epoch", func.now() - func.min(job.c.created_at).filter(queues.PENDING)), 0)
    pending, failed = func.count().filter(queues.PENDING), func.count().filter(job.c.due.is_(None))
    query = select(job.c.stage, pending, age, failed).group_by(job.c.stage)
    found = {stage: Backlog(*counts) for stage, *counts in connection.execute(query)}
    shown = [name for name, queue in QUEUES.items() if isinstance(queue, Stage) or name in found]
    return {name: found.get(name, Backlog()) for name in shown}


def backlog_roughly(connection: Connection) -> int:
    """The count stops at MANY_JOBS, so that a page's time does not depend on it."""
    waiting = select(job.c.id).where(queues.PENDING).limit(MANY_JOBS).subquery()
    return connection.scalar(select(func.count()).select_from(waiting)) or 0


def failures(connection: Connection) -> list[Failure]:
    """The commonest errors of the jobs that were set aside."""
    query = select(job.c.stage, job.c.error, func.count()).where(job.c.due.is_(None)).group_by("stage", "error")
    return [Failure(*row) for row in connection.execute(query.order_by(func.count().desc()).limit(MAX_FAILURES_SHOWN))]
