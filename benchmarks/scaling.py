"""With stand-in models, what the queue costs and how workers scale: python benchmarks/scaling.py DATA"""

import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path

import orjson
import psutil
from cluster import CLAIMDESK, STANDIN_WORKER, Cluster, cluster, wait_until

from claimdesk.training.datasets import Datasets

DOCUMENTS = 200_000
DOCUMENT_SECONDS, CLAIM_SECONDS = 0.006, 0.016
WINDOW_SECONDS = 12


def ingest(servers: Cluster, data: Datasets, count: int) -> None:
    """Real posts, every other one with a claim of its own, as in `streams/posts`."""
    posts = zip(range(count), cycle([row["text"] for row in data.rows("streams/posts")]))
    rows = ({"id": n, "text": f"{n} {text} // " if n % 2 else text} for n, text in posts)
    (file := servers.folder / "posts.jsonl").write_bytes(b"\n".join(map(orjson.dumps, rows)))
    subprocess.run([*CLAIMDESK, "ingest", file], env=servers.environment, check=True, capture_output=True)


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(member.cpu_times()[:4]) for one in processes for member in (one, *one.children(recursive=True)))


def measure_cost(data: Datasets) -> None:
    with cluster() as servers:
        workers = [servers.start([*STANDIN_WORKER, stage]) for stage in ("detection", "verification")]
        wait_until(lambda: servers.count_workers() == 2)
        parts = {"Postgres": [servers.postgres], "Redis": [servers.redis], "workers": workers}

        def spent() -> dict[str, float]:
            own = {name: cpu_seconds([psutil.Process(c.process.pid) for c in some]) for name, some in parts.items()}
            return own | {"ingest": sum(psutil.Process().cpu_times()[2:4])}

        before, start = spent(), time.perf_counter()
        ingest(servers, data, DOCUMENTS)
        wait_until(lambda: not servers.count("(SELECT FROM job LIMIT 1) AS any_job"), pause=0.5)
        seconds, used = time.perf_counter() - start, {name: value - before[name] for name, value in spent().items()}
        ((size, log),) = servers.query("SELECT pg_database_size('postgres'), pg_current_wal_lsn() - '0/0'")
        for worker in workers:
            worker.process.terminate()
        for words, count in ((["recheck"], DOCUMENTS // 2), (["purge", "--older-than", "0"], DOCUMENTS)):
            start = time.perf_counter()
            subprocess.run([*CLAIMDESK, *words], env=servers.environment, check=True)
            print(f"{words[0]}: {count / (time.perf_counter() - start):,.0f} a second")
    print(f"{DOCUMENTS / sum(used.values()):,.0f} documents a CPU-second, {DOCUMENTS / seconds:,.0f} a second")
    print("microseconds a document:", {name: round(1e6 * value / DOCUMENTS) for name, value in used.items()})
    print(f"bytes a document: {size / DOCUMENTS:,.0f} stored, {log / DOCUMENTS:,.0f} of write-ahead log")


def work_rate(servers: Cluster) -> float:
    """Seconds of the models' work that are stored each second, from the end of one batch to the end of another."""

    def next_stored() -> tuple[float, float]:
        def done() -> float:
            counts = dict(servers.query("SELECT measure, sum(amount)::int FROM tally GROUP BY 1"))
            verdicts = sum(counts.get(label, 0) for label in ("SUPPORTED", "REFUTED", "UNSURE"))
            return float(counts.get("documents", 0) * DOCUMENT_SECONDS + verdicts * CLAIM_SECONDS)

        before = done()
        wait_until(lambda: done() > before, pause=0.01)
        return done(), time.perf_counter()

    first, start = next_stored()
    time.sleep(WINDOW_SECONDS)
    last, end = next_stored()
    return (last - first) / (end - start)


def measure_scaling(data: Datasets) -> None:
    with cluster() as servers:
        ingest(servers, data, DOCUMENTS)
        rates: dict[int, float] = {}
        for count in (1, 2, 4, 8, 16):
            for _ in range(count - max(rates, default=0)):  # they join while the others run
                servers.start(
                    [*STANDIN_WORKER, "detection,verification"], STANDIN_WAIT=f"{DOCUMENT_SECONDS} {CLAIM_SECONDS}"
                )
            wait_until(lambda: servers.count_workers("busy") == count)  # noqa: B023
            rates[count] = work_rate(servers)
            print(f"{count} workers: {rates[count] / rates[1] / count:.0%} of linear")


if __name__ == "__main__":
    data = Datasets(Path(sys.argv[1]), Path())
    for name in sys.argv[2:] or ["cost", "scaling"]:
        {"cost": measure_cost, "scaling": measure_scaling}[name](data)
