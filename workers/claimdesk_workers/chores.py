"""What must be looked at from time to time, though no job asks for it. The stages' workers do it on their timers."""

import logging
from collections.abc import Callable, Iterable

from sqlalchemy import Connection

from claimdesk.errors import ServiceMissing
from claimdesk.settings import Settings
from claimdesk_db.alerts import lookout
from claimdesk_db.database import Database
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import NetworkQueue, Queue
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_db.reports import tallies
from claimdesk_db.research import requests

log = logging.getLogger(__name__)

# A chore is a few quick queries, which several workers may begin at once. It returns the queues that it gave jobs to.
Chore = Callable[[Connection, Settings], Iterable[Queue]]


def _sample_backlog(connection: Connection, _: Settings) -> Iterable[Queue]:
    tallies.sample_backlog(connection)
    return ()


def _look_out(connection: Connection, _: Settings) -> Iterable[Queue]:
    to_send = lookout.look(connection) and queues.has_work(connection, NetworkQueue.NOTIFICATIONS)
    return [NetworkQueue.NOTIFICATIONS] if to_send else []


def _spend_research_budget(connection: Connection, settings: Settings) -> Iterable[Queue]:
    asked = settings.research and requests.spend_budget(connection, settings.research_budget)
    return [NetworkQueue.RESEARCH] if asked else []


CHORES: tuple[Chore, ...] = (_sample_backlog, _look_out, _spend_research_budget)


def do_all(database: Database, waker: Waker, settings: Settings) -> None:
    """Each in a transaction of its own, so that one which fails costs nothing else."""
    for chore in CHORES:
        try:
            with database.transaction() as connection:
                given_jobs = chore(connection, settings)
        except ServiceMissing:
            continue
        except Exception:
            log.exception("The chore %s failed.", chore.__name__)
            continue
        for queue in given_jobs:
            waker.wake(queue)
