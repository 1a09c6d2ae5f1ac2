from datetime import timedelta

from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import QUICK_RETRIES, Priority, RetryPolicy, Stage
from support import add, count, lease, query


def act(database, action, *arguments):
    with database.transaction() as connection:
        return action(connection, *arguments)


def expire(database):
    query(database, "UPDATE job SET due = now() WHERE due IS NOT NULL")


def test_leases_do_not_overlap_and_go_in_order(database):
    add(database, "one", "two", "three")
    first, second = lease(database, budget=2), lease(database, budget=2)
    assert (first.subjects, first.more_due) == ((1, 2), True)
    assert (second.subjects, second.more_due) == ((3,), False)
    assert lease(database) is None


def test_long_documents_make_shorter_batches(database):
    add(database, "a" * 30_000, "b" * 30_000, "c")
    assert lease(database, budget=50).subjects == (1,)
    assert lease(database, budget=150).subjects == (2, 3)


def test_a_person_goes_ahead_of_the_stream_and_lifts_a_waiting_job(database):
    act(database, queues.add, Stage.VERIFICATION, {1: 1, 2: 1, 3: 1}, Priority.STREAM)
    act(database, queues.add, Stage.VERIFICATION, {3: 1, 4: 1}, Priority.PERSON)
    act(database, queues.add, Stage.VERIFICATION, {4: 1}, Priority.STREAM)
    urgent = lease(database, Stage.VERIFICATION)
    assert (urgent.subjects, urgent.priority) == ((3, 4), Priority.PERSON)


def test_a_worker_that_lost_its_lease_cannot_finish_the_job(database):
    add(database, "one")
    frozen = lease(database, seconds=0)
    successor = lease(database)
    assert act(database, queues.finish, frozen) == set()
    assert act(database, queues.finish, successor) == {1}


def test_a_renewed_lease_is_not_taken(database):
    add(database, "one")
    act(database, queues.renew, lease(database, seconds=0), timedelta(minutes=1))
    assert lease(database) is None


def test_jobs_of_a_failed_batch_are_retried_one_at_a_time(database):
    add(database, "one", "two", "three")
    act(database, queues.fail, lease(database), "boom")
    assert [lease(database).subjects for _ in range(3)] == [(1,), (2,), (3,)]


def test_a_job_that_keeps_failing_is_set_aside_and_can_be_retried(database):
    add(database, "poison")
    for _ in range(QUICK_RETRIES.attempts):
        act(database, queues.fail, lease(database), "bad \0 byte")
        expire(database)
    assert lease(database) is None
    assert query(database, "SELECT due, error FROM job") == [(None, "bad   byte")]
    assert act(database, queues.retry) == 1
    assert lease(database).subjects == (1,)


def test_a_job_that_keeps_killing_its_worker_is_set_aside(database):
    add(database, "poison")
    for _ in range(QUICK_RETRIES.attempts):
        assert lease(database, seconds=0).subjects == (1,)
    add(database, "harmless")
    assert lease(database).subjects == (2,)
    assert query(database, "SELECT error FROM job WHERE due IS NULL") == [(queues.WORKER_DIED,)]


def test_a_release_gives_the_attempt_back(database):
    add(database, "one", "two")
    act(database, queues.release, lease(database))
    assert count(database, "job WHERE attempts = 0") == 2
    assert lease(database).subjects == (1, 2)


def test_a_stage_retries_by_its_own_policy(database):
    add(database, "one")
    patient, waits = RetryPolicy(attempts=6, delay=timedelta(hours=1)), []
    while taken := act(database, queues.lease, Stage.DETECTION, 1, timedelta(minutes=1), Priority.STREAM, patient):
        act(database, queues.fail, taken, "no answer")
        waits += query(database, "SELECT round(date_part('epoch', due - now()) / 3600) FROM job")[0]
        expire(database)
    assert waits == [0, 1, 2, 3, 4, None]
