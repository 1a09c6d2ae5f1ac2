"""One Celery worker on a GPU, with real Postgres and Redis: python benchmarks/gpu_worker.py DATA [LOAD...]

The loads are FEVER's claims (`fever`), the claims found in posts and news (`streams`), and posts from detection on
(`posts`). Each is stored first and then made due at once, when the worker has its models. The corpus is Wikipedia's
articles with FEVER's pages, unless CLAIMDESK_CORPUS names another.
"""

import argparse
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import orjson
import psutil
from cluster import Cluster, cluster, wait_until
from pipeline import cpu_seconds, distinct_posts

from claimdesk import Checker
from claimdesk.inference.runtime import usable_cores
from claimdesk.records.claims import DetectedClaim, Detection
from claimdesk.records.documents import Document
from claimdesk.settings import load_settings
from claimdesk.training.datasets import Datasets
from claimdesk.verify.engines import model_version
from claimdesk_db.database import Database
from claimdesk_db.ingest import detections, documents
from claimdesk_db.jobs.queues import Priority, Stage
from claimdesk_db.jobs.wakeups import Waker

LOADS = ("fever", "streams", "posts")
CORPUS = ("wikipedia/articles-*", "fever/pages", "fever/train_pages")
DOCUMENTS_PER_TRANSACTION = 2000
START_SECONDS, SAMPLE_SECONDS = 150, 0.25

PROGRESS = """
SELECT (SELECT coalesce(sum(amount), 0)::int FROM tally WHERE measure = 'documents'),
       (SELECT coalesce(sum(amount), 0)::int FROM tally WHERE measure IN ('SUPPORTED', 'REFUTED', 'UNSURE')),
       count(*) FILTER (WHERE stage = 'matching'),
       count(*) FILTER (WHERE stage <> 'detection' AND token IS NOT NULL),
       count(*) FILTER (WHERE stage = ANY(:stages) AND due IS NOT NULL) > 0,
       EXISTS (SELECT FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' AND granted)
FROM job
"""


@dataclass(frozen=True)
class Sample:
    time: float
    done: dict[str, int]
    claims_in_hand: int
    has_work: bool
    is_turn_taken: bool


class Run:
    """One worker, which does the matching too unless it is `alone`."""

    def __init__(self, servers: Cluster, corpus: Path, options: argparse.Namespace) -> None:
        self.servers, self.options = servers, options
        self.stages = [stage for stage in Stage if not (options.alone and stage is Stage.MATCHING)]
        app = "without_gpu" if options.without_gpu else "claimdesk_workers"
        command = [sys.executable, "-m", "celery", "-A", app, "worker", "-Q", ",".join(self.stages)]
        worker = servers.start(
            [*command, "--concurrency", str(options.processes)],
            CLAIMDESK_CORPUS=str(corpus),
            CLAIMDESK_DEVICE="cuda",
            CLAIMDESK_SEPARATE_MATCHING=str(options.alone),
        )
        self.worker = psutil.Process(worker.process.pid)

    @contextmanager
    def holding_jobs(self) -> Iterator[None]:
        """The jobs that are added meanwhile wait for `release`."""
        self.servers.query("ALTER TABLE job ALTER due SET DEFAULT now() + interval '1 day'")
        yield
        self.servers.query("ALTER TABLE job ALTER due SET DEFAULT now()")

    def release(self, stage: Stage, most: int | None = None) -> None:
        first = "SELECT id FROM job WHERE stage = :stage AND token IS NULL ORDER BY id LIMIT :most"
        self.servers.query(f"UPDATE job SET due = now() WHERE id IN ({first})", stage=stage, most=most)
        Waker(self.servers.redis_url).wake(stage)

    def add(self, texts: Iterable[str], *, as_claims: bool = False) -> None:
        remaining = iter(dict.fromkeys(texts))
        batches = iter(lambda: list(islice(remaining, DOCUMENTS_PER_TRANSACTION)), [])
        with ProcessPoolExecutor(max(usable_cores() * 3 // 4, 1), get_context("fork")) as pool:
            list(pool.map(partial(store, self.servers.database_url, as_claims=as_claims), batches))

    def wait_for_due_jobs(self, stages: Sequence[Stage]) -> None:
        def are_done() -> bool:
            if self.worker.status() == psutil.STATUS_ZOMBIE:
                sys.exit("The worker has stopped.")
            due = "SELECT 1 FROM job WHERE stage = ANY(:stages) AND due < now() + interval '1 hour' LIMIT 1"
            return not self.servers.query(due, stages=list(stages))

        wait_until(are_done, START_SECONDS, SAMPLE_SECONDS)

    def sample(self) -> Sample:
        ((detected, verified, unplaced, *others),) = self.servers.query(PROGRESS, stages=self.stages)
        done = {"documents": detected, "verdicts": verified, "claims placed": verified - unplaced}
        return Sample(time.perf_counter(), done, *others)

    def parts(self) -> dict[str, list[psutil.Process]]:
        children, postgres = self.worker.children(), psutil.Process(self.servers.postgres.process.pid)
        return {
            "pool": [child for child in children if "celery" in child.cmdline()],
            "model process": [child for child in children if "claimdesk.inference.server" in child.cmdline()],
            "Postgres": [postgres, *postgres.children()],
            "Redis": [psutil.Process(self.servers.redis.process.pid)],
        }

    def spent(self) -> Counter[str]:
        return Counter({name: cpu_seconds(processes) for name, processes in self.parts().items()})

    def measure(self, load: str, stage: Stage) -> None:
        self.servers.query("ANALYZE")
        waiting, first = self.servers.count(f"job WHERE stage = '{stage}'"), self.sample()
        self.release(stage)
        before, samples = self.spent(), [self.sample()]
        while samples[-1].has_work and samples[-1].time - samples[0].time < self.options.seconds:
            time.sleep(SAMPLE_SECONDS)
            samples.append(self.sample())
        used, seconds, parts = self.spent() - before, samples[-1].time - samples[0].time, self.parts()
        ending = "stopped after" if samples[-1].has_work else "done in"
        how = f"{len(parts['pool'])} processes, {'without' if self.options.alone else 'with'} matching"
        print(f"{load} ({how}): {waiting:,} {stage} jobs, {ending} {seconds:.1f} s")
        for name, start in first.done.items():
            counts = [sample.done[name] - start for sample in samples]
            if counts[-1] > 0:
                steady = name == "verdicts" and steady_rate(samples, counts)
                rates = f"{counts[-1] / seconds:,.0f} a second in all" + (f", {steady:,.0f} steady" if steady else "")
                print(f"  {counts[-1]:,} {name}: {rates}")
        print("  cores used:", ", ".join(f"{name} {used[name] / seconds:.2f}" for name in parts))
        memory = sum(process.memory_full_info().pss for process in parts["pool"]) / 1e9
        turn, retried = np.mean([one.is_turn_taken for one in samples]), self.servers.count("job WHERE error <> ''")
        print(f"  placing's turn taken {turn:.0%} of the time; pool {memory:.1f} GB; {retried} jobs failed", flush=True)
        self.servers.query(
            "DELETE FROM job WHERE id IN (SELECT id FROM job WHERE token IS NULL FOR UPDATE SKIP LOCKED)"
        )
        if load != self.options.loads[-1]:
            self.wait_for_due_jobs(self.stages)
            self.servers.query("DELETE FROM job")


def store(database_url: str, texts: Sequence[str], *, as_claims: bool) -> None:
    """As documents, and if each is a claim, as detection would leave them."""
    database = Database(database_url)
    with database.transaction() as connection:
        documents.add(connection, list(map(Document, texts)), "benchmark", Priority.STREAM)
        if as_claims:
            own = connection.exec_driver_sql("DELETE FROM job WHERE stage = 'detection' RETURNING subject")
            found = [
                (one, Detection(True, (DetectedClaim(one.text, 0, len(one.text), 0.9, 0.5, needs_context=False),)))
                for one in documents.texts(connection, own.scalars().all())
            ]
            detections.store_claims(connection, found, Priority.STREAM)
    database.engine.dispose()


def steady_rate(samples: Sequence[Sample], counts: Sequence[int]) -> float | None:
    """The processes tend to end their batches together, so this is from the first round to the last whole one."""
    size = max(sample.claims_in_hand for sample in samples)
    if not size or (later := (counts[-1] // size - 1) * size) <= 0:
        return None
    stored_at = np.array([sample.time for sample in samples])[np.searchsorted(counts, np.arange(size + later) + 1)]
    seconds = float(stored_at[later:].mean() - stored_at[:size].mean())
    return later / seconds if seconds else None


def cpu_labels(claims: Sequence[str], corpus: Path, file: Path | None) -> dict[str, str]:
    """From `file` if it has those of the same models and claims. Otherwise they are worked out, and written there."""
    version = model_version(load_settings())
    kept = orjson.loads(file.read_bytes()) if file and file.exists() else {}
    if kept.get("version") == version and set(claims) <= kept["labels"].keys():
        return {claim: kept["labels"][claim] for claim in claims}
    verdicts = Checker(corpus, device="cpu").verify(claims)
    labels = {claim: verdict.label.value for claim, verdict in zip(claims, verdicts, strict=True)}
    if file:
        file.write_bytes(orjson.dumps({"version": version, "labels": labels}))
    return labels


def compare(stored: dict[str, str], on_cpu: dict[str, str]) -> None:
    pairs = Counter((label, stored[claim]) for claim, label in on_cpu.items() if claim in stored)
    others = {f"{cpu} to {gpu}": count for (cpu, gpu), count in pairs.items() if cpu != gpu}
    print(f"{pairs.total() - sum(others.values())} of {pairs.total()} stored verdicts are as on the CPU.", others or "")


def measure_loads(run: Run, data: Datasets, compared: Sequence[str]) -> None:
    options, begun = run.options, time.perf_counter()
    with run.holding_jobs():
        run.add(compared, as_claims=True)
        first = run.servers.count("job")
        if "fever" in options.loads:
            rows = chain.from_iterable(data.rows(f"fever/{name}") for name in ("dev", "tune", "train"))
            run.add(islice((row["claim"] for row in rows), options.most), as_claims=True)
    run.release(Stage.VERIFICATION, first)
    run.wait_for_due_jobs(run.stages)
    print(f"The claims were stored and the worker was ready after {time.perf_counter() - begun:.0f} s.", flush=True)
    if "fever" in options.loads:
        run.measure("fever", Stage.VERIFICATION)
    if "streams" in options.loads:
        with run.holding_jobs():
            run.add(
                islice((row["text"] for row in chain(*map(data.rows, ("streams/posts", "streams/news")))), options.most)
            )
            run.release(Stage.DETECTION)
            run.wait_for_due_jobs([Stage.DETECTION])
        run.measure("streams", Stage.VERIFICATION)
    if "posts" in options.loads:
        with run.holding_jobs():
            run.add(row["text"] for row in islice(distinct_posts(data), options.most))
        run.measure("posts", Stage.DETECTION)


def main(options: argparse.Namespace) -> None:
    settings = load_settings()
    data = Datasets.cached(options.data, settings.cache)
    corpus = settings.corpus or data.corpus(*CORPUS).folder
    compared = [row["claim"] for row in islice(data.rows("fever/dev"), options.compared)]
    if options.logs:
        options.logs.mkdir(parents=True, exist_ok=True)
    with cluster() as servers:
        try:
            measure_loads(Run(servers, corpus, options), data, compared)
            stored = dict(servers.query("SELECT text, label FROM claim WHERE text = ANY(:texts)", texts=compared))
        finally:
            if options.logs:
                for log in [*servers.folder.glob("*.log"), *servers.folder.glob("logs/*.log")]:
                    shutil.copy(log, options.logs)
    if options.logs:
        (options.logs / "verdicts.json").write_bytes(orjson.dumps(stored))
    if not options.no_comparison:
        compare(stored, cpu_labels(compared, corpus, options.reference))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("loads", nargs="*", default=LOADS, help=", ".join(LOADS))
    parser.add_argument("--alone", action="store_true", help="leave out matching and placing in stories")
    parser.add_argument("--processes", type=int, default=0, help="in the pool, in place of the worker's own choice")
    parser.add_argument("--most", type=int, default=120_000, help="claims or documents in a load")
    parser.add_argument("--seconds", type=float, default=60, help="after which a load is stopped")
    parser.add_argument("--compared", type=int, default=500, help="claims that warm the worker up, and are compared")
    parser.add_argument("--no-comparison", action="store_true", help="do not compare their verdicts with the CPU's")
    parser.add_argument("--reference", type=Path, help="a file that keeps the CPU's verdicts for the next run")
    parser.add_argument("--logs", type=Path, help="a folder for the logs and the compared claims' verdicts")
    parser.add_argument("--without-gpu", action="store_true", help="try the benchmark itself, with torch on the CPU")
    options = parser.parse_args()
    if unknown := set(options.loads).difference(LOADS):
        parser.error(f"There is no load {unknown.pop()}.")
    options.loads = [load for load in LOADS if load in options.loads]
    main(options)
