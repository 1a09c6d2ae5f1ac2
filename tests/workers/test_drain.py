"""Drains in this process, with the real models."""

import random
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

import pytest

from claimdesk import Page, edit_corpus
from claimdesk.detect.detector import Detector
from claimdesk.errors import ModelMissing, ServiceMissing
from claimdesk.inference.bases import NotDownloaded
from claimdesk.inference.runtime import Runtime
from claimdesk.records.documents import Document
from claimdesk.settings import load_settings
from claimdesk_db.jobs import queues, workers
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_db.jobs.workers import Worker
from claimdesk_workers.drain import Drain
from claimdesk_workers.heartbeat import Heartbeat, own_cores
from claimdesk_workers.models import Models
from claimdesk_workers.process import WorkerProcess, worker_runtime
from claimdesk_workers.stages import WORK
from support import add, count, eventually, json_lines, lease, query, run, write_rows

NEVER = threading.Event()


def a_drain(database, stage, budget=None, models=Models, **overrides):
    settings = load_settings(**overrides)
    work = WORK[stage](models(settings, Runtime.from_settings(settings)), database)
    work.budget = budget or work.budget
    work.retries = replace(work.retries, delay=timedelta(0))
    return Drain(work, database, Waker(None), Heartbeat([stage], settings, "cpu"), settings.lease_seconds)


def before_detection(action):
    """The real models, with a detector that first shows each batch's texts to `action`."""

    class Watched(Detector):
        def detect(self, documents):
            action([document.text for document in documents])
            return super().detect(documents)

        def warm_up(self):
            pass

    class WatchedModels(Models):
        def detector(self):
            return Watched(self.settings, self.runtime)

    return WatchedModels


def drain_all(database, **overrides):
    for stage in Stage:
        drain = a_drain(database, stage, **overrides)
        while drain.run(NEVER):
            pass


def test_workers_given_the_same_viral_claims_neither_deadlock_nor_store_one_twice(database, sample_corpus):
    viral = [f"The city of Dover had {1000 + n} residents in 1801." for n in range(30)]
    chance = random.Random(0)
    add(database, *(Document(" ".join(chance.sample(viral, 10)), id=str(n)) for n in range(120)))
    drains = [a_drain(database, stage, budget=6) for stage in Stage for _ in range(3)]

    def work(drain):
        eventually(lambda: not drain.run(NEVER) and not count(database, "job"))

    with ThreadPoolExecutor(len(drains)) as pool:
        list(pool.map(work, drains))
    assert [count(database, table) for table in ("claim", "verdict", "appearance")] == [30, 30, 1200]
    assert query(database, "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()") == [(0,)]


def test_awkward_texts_neither_fail_nor_lose_their_claims(database, sample_corpus):
    endless = "lorem and ipsum went with the wind " * 3000 + "\nMars has two moons"
    add(
        database,
        "",
        " \n",
        "\0",
        "🎉" * 5000,
        "x" * 100_000,
        endless,
        "Mars\0has two moons. \ud83d",
        "[SEP] is 5 [CLS].",
    )
    drain_all(database)
    assert count(database, "job") == 0
    marked = 'SELECT substr(text, start + 1, "end" - start) FROM appearance JOIN revision ON id = revision_id'
    assert {("Mars has two moons",), ("Mars has two moons.",)} <= set(query(database, marked))


def test_text_that_is_not_english_is_counted_and_never_judged(database, sample_corpus):
    add(database, "La Torre Eiffel está en París y se terminó en 1889.")
    drain_all(database)
    assert [count(database, rows) for rows in ("revision WHERE NOT english", "claim")] == [1, 0]


def test_a_poison_document_strands_no_other_and_is_never_unsure(database, sample_corpus):
    def poisoned(texts):
        if "poison" in texts:
            raise ValueError("cannot read this")

    add(database, "Mars has two moons.", "poison", "The Earth is flat.")
    drain_all(database, models=before_detection(poisoned))
    assert query(database, "SELECT subject, due, error FROM job") == [(2, None, "ValueError: cannot read this")]
    assert count(database, "verdict") == 2


def test_an_outage_costs_no_attempt(database):
    def down(_):
        raise ServiceMissing("The database is away.")

    add(database, "Mars has two moons.")
    assert a_drain(database, Stage.DETECTION, models=before_detection(down)).run(NEVER) is False
    assert query(database, "SELECT attempts, token FROM job") == [(0, None)]


def test_a_slow_batch_keeps_its_lease(database):
    stolen = []

    def slow(_):
        (first_due,) = query(database, "SELECT due FROM job")[0]
        eventually(lambda: query(database, "SELECT now() > :due", due=first_due)[0][0])
        stolen.append(lease(database))

    add(database, "Mars has two moons.")
    a_drain(database, Stage.DETECTION, models=before_detection(slow), lease_seconds=2).run(NEVER)
    assert (stolen, count(database, "claim")) == ([None], 1)


def test_a_missing_matching_model_holds_up_no_verdict(database, sample_corpus):
    class Offline(Models):
        def matcher(self, database):
            raise ModelMissing("It could not be downloaded.")

    add(database, "Mars has two moons.")
    drain_all(database, models=Offline)
    assert (count(database, "verdict"), query(database, "SELECT stage, attempts FROM job")) == (1, [("matching", 0)])
    assert query(database, "SELECT stage FROM worker WHERE problem IS NOT NULL") == [("matching",)]


def test_a_download_that_is_slow_to_fail_is_not_tried_for_every_wake_up(database):
    tries = []

    class Offline(Models):
        def matcher(self, database):
            tries.append(time.sleep(1))
            raise NotDownloaded("It could not be downloaded.")

    drain = a_drain(database, Stage.MATCHING, models=Offline)
    for _ in range(3):
        drain.run(NEVER)
    assert (len(tries), query(database, "SELECT problem FROM worker")) == (1, [("It could not be downloaded.",)])


def test_without_a_corpus_claims_are_grouped_while_their_verdicts_wait_and_the_worker_says_why(database):
    add(database, "Mars has two moons.", "Mars has two small moons.")
    drain_all(database)
    a_drain(database, Stage.VERIFICATION).run(NEVER)
    assert query(database, "SELECT stage, attempts FROM job") == [("verification", 0)] * 2
    assert query(database, "SELECT claims, placed FROM story") == [(2, True)]
    assert "claimdesk corpus add" in query(database, "SELECT problem FROM worker WHERE stage = 'verification'")[0][0]


@pytest.mark.parametrize(
    ("change", "problem"), [("corpus_version = '9999'", "newer one"), ("model_version = 'other'", "claimdesk migrate")]
)
def test_a_worker_that_is_behind_the_deployment_takes_no_verification(database, sample_corpus, change, problem):
    query(database, f"UPDATE deployment SET {change}")
    add(database, "Mars has two moons.")
    drain_all(database)
    assert count(database, "verdict") == 0
    assert problem in query(database, "SELECT problem FROM worker WHERE stage = 'verification'")[0][0]


def test_a_running_worker_picks_up_a_new_corpus_and_verifies_a_repeat_again(database, sample_folder, tmp_path):
    folder = shutil.copytree(sample_folder, tmp_path / "corpus")
    drains = [a_drain(database, stage, corpus=folder) for stage in Stage]

    def post(id):
        add(database, Document("Quillport was founded in 1802.", id=id))
        for drain in drains:
            drain.run(NEVER)

    post("1")
    post("2")
    with edit_corpus(folder) as writer:
        writer.add([Page("Quillport", "Quillport is a harbour town. It was founded in 1802.")], "towns")
    post("3")
    assert query(database, "SELECT label FROM verdict ORDER BY id") == [("UNSURE",), ("SUPPORTED",)]


def test_busy_workers_on_one_host_share_its_cores(database):
    runtime = replace(worker_runtime(load_settings(device="cpu"), database, None), threads=8)
    shares = []
    for busy in (True, False):
        with database.transaction() as connection:
            own = [Worker("own", stage, "cpu", own_cores(), busy=True) for stage in Stage]
            for state in (*own, Worker("other", Stage.DETECTION, "cpu", own_cores(), busy)):
                workers.report(connection, state, timedelta(minutes=1))
        shares.append(runtime.fair_share())
    assert shares == [4, 8]


def test_a_persons_job_is_done_while_a_long_batch_is_still_running(database):
    def slow(texts):
        if texts == ["The Earth is flat."]:
            add(database, "Mars has two moons.", priority=queues.Priority.PERSON)
            eventually(lambda: count(database, "claim"))

    add(database, "The Earth is flat.")
    a_drain(database, Stage.DETECTION, models=before_detection(slow)).run(NEVER)
    assert query(database, "SELECT text FROM claim ORDER BY id") == [("Mars has two moons.",), ("The Earth is flat.",)]


def test_a_persons_claim_crosses_the_other_stages_of_a_process_during_a_long_batch(database, sample_corpus):
    def slow(texts):
        if texts == ["The Earth is flat."]:
            add(database, "Mars has two moons.", priority=queues.Priority.PERSON)
            eventually(lambda: count(database, "embedding"))

    add(database, "The Earth is flat.")
    WorkerProcess(load_settings(), list(Stage), None, before_detection(slow)).drain(Stage.DETECTION)
    assert query(database, "SELECT text FROM claim WHERE verdict_id IS NOT NULL") == [("Mars has two moons.",)]


def test_five_hundred_copies_make_one_row_and_one_verification(database, sample_corpus):
    for batch in range(5):
        add(database, *(Document("Mars has two moons.", id=f"{batch} {n}") for n in range(100)))
        drain_all(database)
    assert (query(database, "SELECT appearances FROM claim"), count(database, "verdict")) == ([(500,)], 1)


def test_a_changed_number_is_another_claim_and_another_story(database, sample_corpus):
    for year in (1889, 1925):
        add(database, f"The Eiffel Tower was completed in {year}.")
        drain_all(database)
    assert query(database, "SELECT claims FROM story") == [(1,), (1,)]
    assert count(database, "claim WHERE state = 'open'") == 2


def test_imported_fact_checks_reach_stored_claims_and_a_new_rating_replaces_the_old(database, sample_corpus, tmp_path):
    add(database, "Drinking bleach cures the coronavirus.", "Mars has two moons.")
    drain_all(database)
    for rating, accepted in (("False", 1), ("False", 0), ("Dangerous", 1)):
        row = {"id": "b", "claim": "Drinking bleach will cure coronavirus.", "rating": rating}
        added = run("factchecks", "add", write_rows(tmp_path / "checks.jsonl", [row]), "--json")
        assert json_lines(added.stdout)[0]["accepted"] == accepted
    drain_all(database)
    matched = "SELECT text, rating FROM match m, claim c, factcheck f WHERE c.id = m.claim_id AND f.id = factcheck_id"
    assert query(database, matched) == [("Drinking bleach cures the coronavirus.", "Dangerous")]
    assert count(database, "verdict") == 2
    answers = json_lines(run("match", "-", "--json", stdin="Bleach cures coronavirus if you drink it\nHello").stdout)
    assert [[(m["id"], m["shown"]) for m in answer["matches"]] for answer in answers] == [[("b", True)], [("b", False)]]


def test_recheck_verifies_again_only_under_a_new_corpus(database, sample_folder, tmp_path):
    folder = shutil.copytree(sample_folder, tmp_path / "corpus")
    add(database, "Quillport was founded in 1802.")
    for pages in ([], [], [Page("Quillport", "Quillport is a harbour town. It was founded in 1802.")]):
        if pages:
            with edit_corpus(folder) as writer:
                writer.add(pages, "towns")
        assert run("recheck").returncode == 0
        drain_all(database, corpus=folder)
    assert query(database, "SELECT label FROM verdict ORDER BY id") == [("UNSURE",), ("SUPPORTED",)]
