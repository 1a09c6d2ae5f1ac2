"""The state of the whole system, in counts."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Table, func, select

from claimdesk_db import deployment, workers
from claimdesk_db.jobs import Stage
from claimdesk_db.tables import appearance, claim, document, job, review, revision, verdict

MAX_FAILURES_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Failure:
    stage: Stage
    error: str
    jobs: int


@dataclass(frozen=True, slots=True)
class Status:
    documents: int
    not_english: int
    claims: int
    appearances: int
    verdicts: int
    reviews: int
    pending: int
    failed: int
    backlog: dict[str, int]
    failures: list[Failure]
    workers: list[workers.Worker]
    engine: str
    model_version: str
    corpus_version: str | None


def read(connection: Connection) -> Status:
    # One snapshot, or a job that moves between the stages could be counted in neither.
    connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

    def count(table: Table, *conditions: ColumnElement[Any]) -> int:
        return connection.scalar(select(func.count()).select_from(table).where(*conditions)) or 0

    failed = job.c.due.is_(None)
    failures = select(job.c.stage, job.c.error, func.count()).where(failed).group_by(job.c.stage, job.c.error)
    waiting, deployed = backlog(connection), deployment.current(connection)
    return Status(
        documents=count(document, document.c.deleted_at.is_(None)),
        not_english=count(revision, ~revision.c.english),
        claims=count(claim),
        appearances=count(appearance),
        verdicts=count(verdict),
        reviews=count(review),
        pending=sum(waiting.values()),
        failed=count(job, failed),
        backlog=waiting,
        failures=[
            Failure(*row)
            for row in connection.execute(failures.order_by(func.count().desc()).limit(MAX_FAILURES_SHOWN))
        ],
        workers=workers.alive(connection),
        engine=deployed.engine,
        model_version=deployed.model_version,
        corpus_version=deployed.corpus_version,
    )


def backlog(connection: Connection) -> dict[str, int]:
    waiting = select(job.c.stage, func.count()).where(job.c.due.is_not(None)).group_by(job.c.stage)
    return {stage.value: 0 for stage in Stage} | dict(connection.execute(waiting).all())
