"""The work to do, taken in leased batches.

Whatever waits for several jobs' locks takes them in order of subject, so workers cannot deadlock.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum, StrEnum
from typing import Any
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, bindparam, case, delete, func, select, text, update

from claimdesk.text import storable
from claimdesk_db.bulk import insert_all, one_of
from claimdesk_db.schema.jobs import job

MAX_ERROR_CHARACTERS = 500
WORKER_DIED = "The worker stopped while it had this job."


class Stage(StrEnum):
    """In the order in which a document meets them. Each has a queue of its own name."""

    DETECTION = "detection"
    VERIFICATION = "verification"
    MATCHING = "matching"


class NetworkQueue(StrEnum):
    """Work that waits on the network. It has workers of its own, so that it never holds up the stages."""

    RESEARCH = "research"
    NOTIFICATIONS = "notifications"


Queue = Stage | NetworkQueue
QUEUES: dict[str, Queue] = {queue.value: queue for queue in (*Stage, *NetworkQueue)}
OF_THE_STREAM = job.c.stage.in_(Stage)
# Due, or in a worker's hands.
_CURRENT = (job.c.due <= func.now()) | job.c.token.is_not(None)
# A job on the network that is scheduled for later is no part of the backlog.
PENDING = job.c.due.is_not(None) & (OF_THE_STREAM | _CURRENT)

# A job's subject is a claim in these queues, a revision in detection, and a channel in notifications.
CLAIM_STAGES = (Stage.VERIFICATION, Stage.MATCHING, NetworkQueue.RESEARCH)


class Priority(IntEnum):
    RECHECK = -1
    STREAM = 0
    PERSON = 1


@dataclass(frozen=True, slots=True)
class RetryPolicy:
    """A job is set aside after `attempts`. The wait before its next attempt grows by `delay` each time.

    The second attempt comes at once, since the first is in a batch, where the fault may be another job's.
    """

    attempts: int
    delay: timedelta


# For work that only computes. What fails four times in a row there will not mend by waiting.
QUICK_RETRIES = RetryPolicy(attempts=4, delay=timedelta(seconds=1))


@dataclass(frozen=True, slots=True)
class Lease:
    stage: Queue
    token: str
    subjects: tuple[int, ...]
    priority: Priority
    more_due: bool
    retries: RetryPolicy


def add(connection: Connection, stage: Queue, costs: Mapping[int, int], priority: Priority) -> None:
    """A job for each subject. One that is already waiting is lifted to this priority."""
    if costs:
        rows = [{"stage": stage, "subject": s, "priority": priority, "cost": costs[s]} for s in sorted(costs)]
        lifting = insert_all(job, rows).on_conflict_do_update(
            index_elements=["stage", "subject"], set_={"priority": priority}, where=job.c.priority < priority
        )
        connection.execute(lifting)


def schedule(
    connection: Connection, stage: Queue, times: Mapping[int, datetime], priority: Priority = Priority.STREAM
) -> None:
    """A job for each subject, due at its time. One that is waiting for later, or was set aside, is brought forward."""
    if times:
        rows = [{"stage": stage, "subject": s, "priority": priority, "cost": 1, "due": times[s]} for s in sorted(times)]
        adding = insert_all(job, rows)
        sooner = {
            "due": func.least(job.c.due, adding.excluded.due),
            "priority": func.greatest(job.c.priority, priority),
            "attempts": 0,
        }
        unleased = job.c.token.is_(None)
        connection.execute(
            adding.on_conflict_do_update(index_elements=["stage", "subject"], set_=sooner, where=unleased)
        )


def lift(connection: Connection, stage: Queue, subjects: Iterable[int]) -> None:
    """A person now waits for those of these that are still to do."""
    connection.execute(update(job).where(_locked(_of(stage, subjects))).values(priority=Priority.PERSON))


def lease(
    connection: Connection,
    stage: Queue,
    budget: int,
    duration: timedelta,
    least: Priority = Priority.RECHECK,
    retries: RetryPolicy = QUICK_RETRIES,
) -> Lease | None:
    """The most urgent jobs whose costs fit the budget. The attempt counts now, since a crash cannot report itself."""
    # After a burst the planner's statistics are stale, and it would sort the whole backlog.
    connection.execute(text("SET LOCAL enable_sort = off"))
    first_due = (
        select(job.c.subject, job.c.priority, job.c.cost, job.c.attempts)
        .where(job.c.stage == stage, job.c.priority >= least, job.c.due <= func.now())
        .order_by(job.c.priority.desc(), job.c.id)
        .limit(budget + 1)
        .with_for_update(skip_locked=True)
    )
    while True:
        due = connection.execute(first_due).all()
        if not (spent := [row.subject for row in due if row.attempts >= retries.attempts]):
            break
        connection.execute(update(job).where(_of(stage, spent)).values(due=None, token=None, error=WORKER_DIED))
    if not due:
        return None
    subjects, token = tuple(_batch(due, budget)), uuid4().hex
    taken = {"due": func.now() + duration, "attempts": job.c.attempts + 1, "token": token}
    connection.execute(update(job).where(_of(stage, subjects)).values(taken))
    return Lease(stage, token, subjects, Priority(due[0].priority), more_due=len(due) > len(subjects), retries=retries)


def _batch(due: Sequence[Any], budget: int) -> Iterator[int]:
    """A job that has failed before goes alone, so that one poison document strands no others."""
    first, *others = due
    yield first.subject
    budget -= first.cost
    for row in others:
        budget -= row.cost
        if budget < 0 or first.attempts or row.attempts or row.priority != first.priority:
            return
        yield row.subject


def renew(connection: Connection, lease: Lease, duration: timedelta) -> None:
    connection.execute(update(job).where(_held(lease, wait=False)).values(due=func.now() + duration))


def finish(connection: Connection, lease: Lease) -> set[int]:
    """The subjects that this lease still holds. Only their results may be stored, in this same transaction."""
    return set(connection.scalars(delete(job).where(_held(lease)).returning(job.c.subject)))


def release(connection: Connection, lease: Lease) -> None:
    """Give the jobs and their attempts back, after an outage or at a shutdown."""
    connection.execute(update(job).where(_held(lease)).values(due=func.now(), token=None, attempts=job.c.attempts - 1))


def fail(connection: Connection, lease: Lease, error: str) -> None:
    due = case((job.c.attempts < lease.retries.attempts, func.now() + (job.c.attempts - 1) * lease.retries.delay))
    failed = {"due": due, "token": None, "error": storable(error[:MAX_ERROR_CHARACTERS])}
    connection.execute(update(job).where(_held(lease)).values(failed))


def retry(connection: Connection) -> int:
    """Queue again every job that was set aside. Returns the count."""
    set_aside = _locked(job.c.due.is_(None))
    return connection.execute(update(job).where(set_aside).values(due=func.now(), attempts=0, error=None)).rowcount


def cancel(connection: Connection, stage: Queue, subjects: Iterable[int]) -> None:
    connection.execute(delete(job).where(_locked(_of(stage, subjects))))


def hold(connection: Connection, stage: Queue, subjects: Iterable[int]) -> None:
    """Wait for the workers that are storing these subjects' results, and keep others from starting to."""
    connection.execute(select(job.c.id).where(_locked(_of(stage, subjects))))


def pending(connection: Connection, stage: Queue, subjects: Iterable[int]) -> set[int]:
    """Those of the subjects that have a job that has not failed for good."""
    return set(connection.scalars(select(job.c.subject).where(_of(stage, subjects), job.c.due.is_not(None))))


# Built once, since a busy worker asks several times a second.
_URGENT = (
    select(job.c.id)
    .where(job.c.stage == bindparam("stage"), job.c.priority >= Priority.PERSON, job.c.due <= func.now())
    .limit(1)
)


def has_urgent(connection: Connection, stage: Queue) -> bool:
    return connection.scalar(_URGENT, {"stage": stage}) is not None


def has_work(connection: Connection, stage: Queue) -> bool:
    return connection.scalar(select(job.c.id).where(job.c.stage == stage, _CURRENT).limit(1)) is not None


def has_overdue(connection: Connection, stage: Queue, by: timedelta) -> bool:
    overdue = select(job.c.id).where(job.c.stage == stage, job.c.due < func.now() - by)
    return connection.scalar(overdue.limit(1)) is not None


def last_id(connection: Connection) -> int:
    return connection.scalar(select(func.max(job.c.id))) or 0


def count_pending(connection: Connection, stage: Queue, up_to_id: int) -> int:
    count = select(func.count()).where(job.c.stage == stage, job.c.id <= up_to_id, job.c.due.is_not(None))
    return connection.scalar(count.where(job.c.priority >= Priority.STREAM)) or 0


def backlog_exceeds(connection: Connection, limit: int) -> bool:
    if (connection.scalar(select(func.max(job.c.id) - func.min(job.c.id))) or 0) < limit:
        return False  # spares the count
    waiting = select(job.c.id).where(OF_THE_STREAM, job.c.due.is_not(None), job.c.priority >= Priority.STREAM)
    return connection.scalar(waiting.offset(limit).limit(1)) is not None


def count_failed(connection: Connection, after_id: int) -> int:
    failed = select(func.count()).where(OF_THE_STREAM, job.c.id > after_id, job.c.due.is_(None))
    return connection.scalar(failed) or 0


def _of(stage: Queue, subjects: Iterable[int]) -> ColumnElement[bool]:
    return (job.c.stage == stage) & one_of(job.c.subject, subjects)


def _held(lease: Lease, *, wait: bool = True) -> ColumnElement[bool]:
    return _locked(_of(lease.stage, lease.subjects) & (job.c.token == lease.token), wait=wait)


def _locked(which: ColumnElement[bool], *, wait: bool = True) -> ColumnElement[bool]:
    in_order = select(job.c.id).where(which).order_by(job.c.stage, job.c.subject).with_for_update(skip_locked=not wait)
    return job.c.id == func.any(func.array(in_order.correlate(None).scalar_subquery()))
