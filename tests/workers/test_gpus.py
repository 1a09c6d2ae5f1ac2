"""A real GPU worker on real Postgres and Redis, whose model process runs torch on the CPU."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from claimdesk.settings import load_settings
from claimdesk_workers import gpus
from support import ROOT, add, count, eventually, query

CLAIMS = ["Mars has two moons.", "The Earth is flat.", "The Eiffel Tower was completed in 1889."]


@pytest.fixture
def start_worker(database, broker, sample_corpus, start, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "benchmarks"), prepend=os.pathsep)
    monkeypatch.setenv("CLAIMDESK_THREADS", "2")
    monkeypatch.setenv("CLAIMDESK_POLL_SECONDS", "0.5")

    def start_worker(queues, rows):
        worker = start("-m", "celery", "-A", "without_gpu", "worker", "-Q", queues, program=sys.executable)
        eventually(lambda: count(database, "worker") == rows)
        return worker

    return start_worker


def children(worker, word):
    return [child for child in psutil.Process(worker.pid).children() if is_alive(child) and word in child.cmdline()]


def model_processes(worker):
    return children(worker, "claimdesk.inference.server")


def is_alive(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def has_torch(process):
    return any("libtorch" in part.path for part in process.memory_maps())


def socket_folder(model_process):
    return Path(model_process.cmdline()[-2]).parent


def test_processes_without_torch_share_one_model_process_and_give_the_cpus_verdicts(database, start_worker, checker):
    worker = start_worker("detection,verification", rows=6)
    add(database, *CLAIMS)
    eventually(lambda: count(database, "embedding") == len(CLAIMS))
    expected = {claim: verdict.label for claim, verdict in zip(CLAIMS, checker.verify(CLAIMS), strict=True)}
    assert dict(query(database, "SELECT text, label FROM claim")) == expected
    (model_process,) = model_processes(worker)
    assert has_torch(model_process)
    assert list(map(has_torch, [psutil.Process(worker.pid), *children(worker, "celery")])) == [False] * 3
    folder = socket_folder(model_process)
    worker.terminate()
    assert worker.wait(60) == 0
    assert (is_alive(model_process), folder.exists(), count(database, "worker")) == (False, False, 0)


def test_a_killed_model_process_is_replaced_and_costs_its_jobs_no_attempt(database, start_worker):
    worker = start_worker("detection", rows=2)
    query(database, "CREATE TABLE history AS SELECT attempts, error FROM job")
    query(
        database,
        "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS "
        "'BEGIN INSERT INTO history VALUES (NEW.attempts, NEW.error); RETURN NEW; END';"
        "CREATE TRIGGER noting AFTER UPDATE ON job FOR EACH ROW EXECUTE FUNCTION note()",
    )
    add(database, CLAIMS[0])
    eventually(lambda: count(database, "claim"))
    (first,) = model_processes(worker)
    first.suspend()
    query(database, "DELETE FROM history")
    add(database, CLAIMS[1])
    eventually(lambda: count(database, "job WHERE token IS NOT NULL"))
    first.kill()
    eventually(lambda: count(database, "claim") == 2)
    assert set(query(database, "SELECT attempts, error FROM history")) == {(0, None), (1, None)}
    (second,) = model_processes(worker)
    assert second.pid != first.pid


def test_the_model_process_ends_with_a_killed_worker(start_worker):
    worker = start_worker("detection", rows=2)
    (model_process,) = model_processes(worker)
    folder = socket_folder(model_process)
    worker.kill()
    eventually(lambda: not is_alive(model_process))
    assert not folder.exists()


def test_a_worker_that_waits_on_the_network_is_one_process_without_models(start_worker):
    worker = start_worker("notifications", rows=1)
    assert (len(children(worker, "celery")), model_processes(worker)) == (1, [])


@pytest.mark.parametrize(
    ("cores", "gigabytes", "cards", "threads", "expected"),
    [(12, 128, 1, None, 12), (12, 8, 1, None, 4), (96, 512, 2, None, 32), (2, 1, 4, None, 4), (96, 512, 1, 6, 6)],
)
def test_the_pool_fits_the_cores_and_the_memory(monkeypatch, cores, gigabytes, cards, threads, expected):
    monkeypatch.setattr(gpus, "usable_cores", lambda: cores)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=gigabytes * 1024**3))
    assert gpus.pool_size(cards, load_settings(threads=threads)) == expected
