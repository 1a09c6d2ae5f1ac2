"""The workers of the queues that wait on the network."""

import threading
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from claimdesk.settings import load_settings
from claimdesk_cli.launcher import on_demand
from claimdesk_cli.launcher.children import Child, Children
from claimdesk_db.jobs import queues, workers
from claimdesk_db.jobs.queues import QUICK_RETRIES, NetworkQueue
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_db.reports import status
from claimdesk_workers.network import NetworkProcess
from support import count, eventually, lease, query

QUEUE = NetworkQueue.RESEARCH


def schedule(database, *subjects, **later):
    with database.transaction() as connection:
        queues.schedule(connection, QUEUE, dict.fromkeys(subjects, datetime.now(UTC) + timedelta(**later)))


class HangsOnTheFirst:
    stage, following, retries, budget, threads = QUEUE, (), QUICK_RETRIES, 1, 2

    def __init__(self):
        self.answered, self.done = threading.Event(), []

    def prepare(self):
        pass

    def compute(self, lease):
        if lease.subjects == (1,):
            self.answered.wait()
        return lambda _, held: self.done.extend(held)


def test_a_job_that_hangs_holds_up_no_other(database):
    work = HangsOnTheFirst()
    process = NetworkProcess(work, load_settings(poll_seconds=0.05), database, Waker(None))
    schedule(database, 1, 2, 3)
    process.start()
    eventually(lambda: work.done == [2, 3])
    work.answered.set()
    process.stop()
    assert (work.done, count(database, "job"), count(database, "worker")) == ([2, 3, 1], 0, 0)


def test_a_job_for_later_is_no_backlog_and_can_be_brought_forward(database):
    schedule(database, 1, 2, hours=1)
    with database.transaction() as connection:
        assert (status.backlog(connection)[QUEUE].jobs, queues.has_work(connection, QUEUE)) == (0, False)
    assert lease(database, QUEUE) is None
    schedule(database, 2)
    schedule(database, 2, hours=2)
    assert lease(database, QUEUE).subjects == (2,)
    schedule(database, 2)
    assert lease(database, QUEUE) is None, "a lease stands"


def test_jobs_on_the_network_never_make_the_producers_wait(database):
    schedule(database, *range(10))
    with database.transaction() as connection:
        assert not queues.backlog_exceeds(connection, 3)


@pytest.mark.parametrize(("waited", "missed"), [(0, False), (60, True)])
def test_a_network_worker_is_missed_only_once_jobs_have_waited_for_it(database, waited, missed):
    schedule(database, 1, seconds=-waited)
    with database.transaction() as connection:
        assert ("--queue research" in str(workers.holding_up(connection, QUEUE))) == missed


def test_up_runs_a_network_worker_only_while_it_has_jobs(database, tmp_path, monkeypatch):
    children, worker = Children(tmp_path / "processes.json"), Child("The worker", ["sleep", "600"])
    demand = on_demand.OnDemand([on_demand.Standby(worker, partial(queues.has_work, stage=QUEUE))], children, database)

    def running():
        demand.follow_the_work()
        return [child.process.poll() for child in children.started]

    schedule(database, 1, hours=1)
    assert running() == []
    schedule(database, 1)
    assert running() == running() == [None]
    query(database, "DELETE FROM job")
    assert running() == [None]
    monkeypatch.setattr(on_demand, "IDLE_SECONDS", 0)
    assert (running(), worker.process.poll()) == ([], -15)
