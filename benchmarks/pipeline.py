"""The running system with the real models: python benchmarks/pipeline.py DATA [PART...]

CLAIMDESK_CORPUS must name a folder that holds the benchmark corpus. The part `load` runs for 30 minutes.
For the parts `cost` and `load`, CHECKOUT may name another checkout of Claimdesk, whose commands are then measured.
"""

import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count, cycle, islice
from pathlib import Path
from statistics import fmean, median, quantiles
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import httpx
import orjson
import psutil
from cluster import CLAIMDESK, cluster

from claimdesk import Checker
from claimdesk.training.datasets import Datasets

BULK_POSTS, BACKLOG, PASTES, LOAD_MINUTES = 1_000_000, 100_000, 60, 30
# For each set, the field that has its text, and how many rows are taken if not all.
SAMPLES = {"streams/posts": ("text", None), "streams/news": ("text", 200), "fever/dev": ("claim", 200)}
PACKAGES = (".", "cli", "db", "dashboard", "producer", "workers")


def timed(*words: str | Path) -> tuple[float, list[Any]]:
    start = time.perf_counter()
    output = subprocess.run([*CLAIMDESK, *words], check=True, stdout=subprocess.PIPE).stdout
    return time.perf_counter() - start, list(map(orjson.loads, output.splitlines())) if "--json" in words else []


def saved(rows: Iterable[Any], folder: Path) -> Path:
    with (file := folder / "rows.jsonl").open("wb") as lines:
        lines.writelines(orjson.dumps(row) + b"\n" for row in rows)
    return file


def distinct_posts(data: Datasets) -> Iterator[dict[str, Any]]:
    """Each round of the same posts gets other words, or its claims would be known already."""
    texts = [row["text"] for row in data.rows("streams/posts")]
    return ({"id": n, "text": text.replace(" ", f" {n // len(texts)} ", 1)} for n, text in zip(count(), cycle(texts)))


@contextmanager
def running() -> Iterator[tuple[Path, str]]:
    """Its home and its dashboard's address, with the models loaded."""
    with TemporaryDirectory() as home:
        os.environ["CLAIMDESK_HOME"] = home
        with subprocess.Popen([*CLAIMDESK, "up", "--port", "0"], stdout=subprocess.PIPE, text=True) as system:
            try:
                url = system.stdout.readline().split()[-1]
                timed("ingest", saved([{"text": "Mars has two moons."}], Path(home)), "--wait")
                yield Path(home), url
            finally:
                system.terminate()


def gigabytes() -> float:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e9


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """With that of their children that have ended."""
    total = 0.0
    for process in processes:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


def spent(notes: Path) -> Counter[str]:
    """The CPU-seconds so far of all that this process has started, and of some parts of that."""
    everything = psutil.Process().children(recursive=True)
    seconds = Counter(all=cpu_seconds(everything) + sum(psutil.Process().cpu_times()[2:4]))
    for child in psutil.Process().children()[0].children():
        name = "Postgres" if child.name() == "postgres" else child.cmdline()[-1]
        family = [child, *child.children(recursive=True)]
        seconds[name] = cpu_seconds(family)
        files = (notes / str(member.pid) for member in family)
        seconds[f"{name} models"] = sum(sum(map(float, file.read_text().split())) for file in files if file.exists())
    return seconds


def start(_: Datasets) -> None:
    with running():
        for words in (("--help",), ("status",), ("check", "--text", "The Eiffel Tower is in Rome.")):
            print(f"{words[0]}: {min(timed(*words)[0] for _ in range(3)):.2f} s")


def library(data: Datasets) -> None:
    """The Python API, with its models loaded."""
    checker, claims = Checker(), [claim.text for claim in data.claims("fever/tune")[:500]]
    checker.check(claims[:1])
    for size in (1, len(claims)):
        begun = time.perf_counter()
        for first in range(0, max(size, 100), size):
            checker.check(claims[first : first + size])
        print(f"check, {size} at a time: {1000 * (time.perf_counter() - begun) / max(size, 100):.0f} ms a claim")


def matching(data: Datasets) -> None:
    with running():
        seconds, (counts,) = timed("factchecks", "add", *data.files("matching/factchecks"), "--json")
        print(f"factchecks add: {counts['accepted'] / seconds:.0f} a second")
        print(f"match --text: {timed('match', '--text', 'Drinking bleach cures the virus.')[0]:.1f} s")
        seconds, rows = timed("match", *data.files("matching/train"), "--json")
        print(f"match: {len(rows) / seconds:.0f} posts a second, nearly all with a close fact-check")


def streams(data: Datasets) -> None:
    """Start-up is left out on both sides."""
    for name, size in (("posts", None), ("news", 300)):
        with running() as (home, _):
            one = saved([{"text": "Venus has no moon."}], home)
            starts = timed("ingest", one, "--wait")[0], timed("check", one)[0]
            file = saved(islice(data.rows(f"streams/{name}"), size), home)
            queued, _ = timed("ingest", file, "--wait")
            stored = {row["claim"]: row["verdict"] for row in timed("export", "--json")[1]}
            direct, checked = timed("check", file, "--json")
        equal = fmean(stored.get(claim["claim"]) == claim["verdict"] for row in checked for claim in row["claims"])
        queued, direct = queued - starts[0], direct - starts[1]
        print(f"{name}: {len(checked) / queued:.1f} a second, {direct / queued:.0%} of check's speed")
        print(f"  {equal:.2%} of check's verdicts equal the stored ones")


def cost(data: Datasets) -> None:
    """The CPU time of all processes, with the fact-checks imported. Start-up is left out."""
    with TemporaryDirectory() as notes:
        clock = str(Path(__file__).absolute().with_name("model_clock"))
        clocked = {"MODEL_CLOCK": notes, "PYTHONPATH": os.pathsep.join([clock, os.environ.get("PYTHONPATH", "")])}
        with patch.dict(os.environ, clocked), running() as (home, _):
            timed("factchecks", "add", *data.files("matching/factchecks"))
            timed(
                "ingest", saved(islice(data.rows("matching/train"), 20), home), "--wait"
            )  # loads the matcher's models
            for name, (field, size) in SAMPLES.items():
                rows = [{"text": row[field]} for row in islice(data.rows(name), size)]
                file = saved(rows, home)
                earlier, before = count_verdicts(), spent(Path(notes))
                timed("ingest", file, "--wait")
                used = spent(Path(notes)) - before
                claims, without_models = count_verdicts() - earlier, used["verification"] - used["verification models"]
                parts = ", ".join(f"{part} {used[part]:.1f}" for part in ("detection", "verification", "Postgres"))
                print(f"{name}: {len(rows):,} rows and {claims:,} claims in {used['all']:.1f} CPU-seconds ({parts})")
                print(f"  the verification worker less its models: {claims / without_models:.0f} claims a CPU-second")
                print(f"  memory: {gigabytes():.2f} GB", flush=True)


def count_verdicts() -> int:
    return int(timed("status", "--json")[1][0]["verdicts"])


def ingest(data: Datasets) -> None:
    """With no worker running."""
    with cluster() as servers:
        file = saved(islice(distinct_posts(data), BULK_POSTS), servers.folder)
        begun, memory = time.perf_counter(), []
        with psutil.Popen([*CLAIMDESK, "ingest", file], env=servers.environment) as process:
            while process.poll() is None:
                memory.append(process.memory_info().rss / 1e6)
                time.sleep(0.2)
        print(f"ingest: {BULK_POSTS / (time.perf_counter() - begun):,.0f} posts a second")
        print(f"  {memory[len(memory) // 10]:.0f} MB after a tenth, and at most {max(memory):.0f}")


def load(data: Datasets) -> None:
    """A person's claims behind a full backlog, and then the memory while the load goes on."""
    with running() as (home, url):
        timed("factchecks", "add", *data.files("matching/factchecks"))
        posts = distinct_posts(data)
        timed("ingest", saved(islice(posts, BACKLOG + 30_000), home))
        token = subprocess.check_output([*CLAIMDESK, "user", "token", "editor"], text=True).strip()
        client, waits = httpx.Client(base_url=f"{url}/api/v1", headers={"Authorization": f"Bearer {token}"}), []
        begun = time.perf_counter()
        for claim in data.claims("fever/tune")[:PASTES]:
            pasted = time.perf_counter()
            key = client.post("/documents", json={"text": claim.text}).json()["key"]
            while client.get(f"/documents/{key}").json()["state"] == "waiting":
                time.sleep(0.05)
            waits.append(time.perf_counter() - pasted)
        pending = timed("status", "--json")[1][0]["pending"]
        print(
            f"a pasted claim: median {median(waits):.2f} s, 95th {quantiles(waits, n=20)[-1]:.2f}, behind {pending:,}",
            flush=True,
        )
        for minute in range(2, LOAD_MINUTES + 1, 2):
            time.sleep(max(begun + 60 * minute - time.perf_counter(), 0))
            memory, status = gigabytes(), timed("status", "--json")[1][0]
            print(
                f"minute {minute}: {memory:.2f} GB, {status['verdicts']:,} verdicts, {status['failed']} failed",
                flush=True,
            )
            timed("ingest", saved(islice(posts, 30_000), home), "--json")


if __name__ == "__main__":
    if checkout := os.environ.get("CHECKOUT"):
        os.environ["PYTHONPATH"] = os.pathsep.join(str(Path(checkout, package).absolute()) for package in PACKAGES)
    parts = {part.__name__: part for part in (start, library, matching, streams, cost, ingest, load)}
    for name in sys.argv[2:] or parts:
        parts[name](Datasets(Path(sys.argv[1]), Path()))
