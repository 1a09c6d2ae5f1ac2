"""Real worker processes, on real Postgres and Redis."""

import os
import signal
import sys
from pathlib import Path

import psutil
import pytest

from claimdesk.records.documents import Document
from support import add, count, eventually, query, run, write_rows

POSTS = 240

pytestmark = pytest.mark.usefixtures("broker", "sample_corpus")


@pytest.fixture
def posts(tmp_path):
    rows = ({"id": n, "text": f"The Eiffel Tower was completed in {1700 + n}. Good night, all!"} for n in range(POSTS))
    return write_rows(tmp_path / "posts.jsonl", rows)


def start_workers(start, database):
    workers = {stage: start("worker", "--queue", stage) for stage in ("detection", "verification")}
    eventually(lambda: count(database, "worker") == 3)
    return workers


def assert_each_post_is_there_once(database):
    eventually(lambda: not count(database, "job"))
    assert [count(database, table) for table in ("revision", "claim", "appearance", "verdict")] == [POSTS] * 4
    assert count(database, "claim WHERE verdict_id IS NULL") == 0


def freeze_while_busy(worker, database):
    eventually(lambda: count(database, "job WHERE stage = 'verification' AND token IS NOT NULL"))
    os.killpg(worker.pid, signal.SIGSTOP)
    assert count(database, "job WHERE stage = 'verification'")


def test_a_document_crosses_both_queues_through_redis_with_the_timer_off(database, broker, start, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_POLL_SECONDS", "0")
    start("worker", "--queue", "detection")
    start("-A", "claimdesk_workers", "worker", "-Q", "verification", program=Path(sys.executable).with_name("celery"))
    # Each looks once as it starts. The first post shows that both have, so the second needs the wake-ups.
    for number, post in enumerate(["Mars has two moons.", "The Earth is flat."], 1):
        broker.config_resetstat()
        assert run("ingest", "-", stdin=post).returncode == 0
        eventually(lambda: count(database, "verdict") == number and not count(database, "worker WHERE busy"))  # noqa: B023
    assert broker.info("commandstats")["cmdstat_lpush"]["calls"] >= 2
    assert query(database, "SELECT label FROM verdict ORDER BY id") == [("SUPPORTED",), ("REFUTED",)]
    eventually(lambda: count(database, "embedding") == 2)


def test_matching_can_have_workers_of_its_own(database, start, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_SEPARATE_MATCHING", "true")
    for stage in ("detection", "verification", "matching"):
        start("worker", "--queue", stage)
    assert run("ingest", "-", "--wait", stdin="Mars has two moons.").returncode == 0
    assert query(database, "SELECT count(*), count(DISTINCT name) FROM worker") == [(3, 3)]
    assert count(database, "embedding") == 1


def test_a_killed_worker_loses_and_repeats_nothing(database, start, posts, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_LEASE_SECONDS", "3")
    workers = start_workers(start, database)
    start("ingest", posts)
    freeze_while_busy(workers["verification"], database)
    os.killpg(workers["verification"].pid, signal.SIGKILL)
    assert count(database, "job WHERE token IS NOT NULL")
    start("worker", "--queue", "verification")
    assert_each_post_is_there_once(database)


def test_a_flushed_broker_loses_no_document(database, broker, start, posts):
    workers = start_workers(start, database)
    for worker in workers.values():
        os.killpg(worker.pid, signal.SIGSTOP)
    assert run("ingest", posts).returncode == 0
    broker.flushall()
    for worker in workers.values():
        os.killpg(worker.pid, signal.SIGCONT)
    eventually(lambda: broker.flushall() and not count(database, "job"))
    assert_each_post_is_there_once(database)


def test_a_worker_finds_unannounced_work_loads_only_its_own_stage_and_leaves_cleanly(database, start):
    worker = start("worker", "--queue", "detection")
    eventually(lambda: count(database, "worker"))
    add(database, Document("Mars has two moons."))
    eventually(lambda: count(database, "claim"))
    assert run("status", "--worker-here").returncode == 0
    mapped = {part.path for child in psutil.Process(worker.pid).children() for part in child.memory_maps()}
    assert not any("torch" in path or path.endswith(".store") for path in mapped)
    worker.terminate()
    assert worker.wait(60) == 0
    assert (count(database, "worker"), count(database, "verdict")) == (0, 0)


def test_a_worker_runs_the_surface_engine_and_stores_its_frames(pipeline, database, start):
    assert run("migrate", "--engine", "surface").returncode == 0
    start_workers(start, database)
    run("ingest", "-", "--wait", stdin="The Eiffel Tower was completed in 1889.")
    assert query(database, "SELECT model_version LIKE 'surface-%' FROM verdict") == [(True,)]
    assert count(database, "evidence WHERE text LIKE '%1889%' AND frames <> '{}'")
