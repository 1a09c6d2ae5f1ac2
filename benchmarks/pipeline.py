"""The running system beside `check`, and each command's start: python benchmarks/pipeline.py DATA

CLAIMDESK_CORPUS must name a folder that holds the benchmark corpus.
"""

import os
import subprocess
import sys
import time
from itertools import chain, cycle, islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import orjson
import psutil

from claimdesk.training.datasets import Datasets

CLAIMDESK = [sys.executable, "-m", "claimdesk_cli"]
POSTS, ARTICLES, BULK_POSTS = 2000, 50, 200_000


def timed(*words: str | Path) -> tuple[float, list[Any]]:
    start = time.perf_counter()
    output = subprocess.run([*CLAIMDESK, *words], check=True, stdout=subprocess.PIPE).stdout
    return time.perf_counter() - start, list(map(orjson.loads, output.splitlines())) if "--json" in words else []


def main(data: Datasets, scratch: Path) -> None:
    mixed, bulk = scratch / "mixed.jsonl", scratch / "bulk.jsonl"
    rows = chain(islice(data.rows("streams/posts"), POSTS), islice(data.rows("streams/news"), ARTICLES))
    mixed.write_bytes(b"\n".join(map(orjson.dumps, rows)))
    many = zip(range(BULK_POSTS), cycle(data.rows("streams/posts")))
    bulk.write_bytes(b"\n".join(orjson.dumps(row | {"id": id}) for id, row in many))

    one_claim = ("check", "--text", "The Eiffel Tower is in Rome.")
    for words in (("--help",), ("status",), one_claim):
        print(f"{words[0]}: {min(timed(*words)[0] for _ in range(3)):.2f} s")
    seconds, counts = timed("ingest", mixed, "--wait", "--json")
    print(f"ingest --wait: {seconds:.1f} s, {counts}, then {timed('ingest', mixed, '--json')[1]}")
    print({name: value for name, value in timed("status", "--json")[1][0].items() if isinstance(value, int)})
    memory = sum(process.memory_full_info().pss for process in psutil.Process().children(recursive=True))
    print(f"memory of all that up started: {memory / 1e9:.2f} GB")
    stored = {row["claim"]: row["verdict"] for row in timed("export", "--json")[1]}
    seconds, checked = timed("check", mixed, "--json")
    equal = fmean(stored.get(claim["claim"]) == claim["verdict"] for row in checked for claim in row["claims"])
    print(f"check: {seconds:.1f} s, with {equal:.2%} of its verdicts equal to the stored ones")
    print(f"ingest, beside busy workers: {BULK_POSTS / timed('ingest', bulk)[0]:,.0f} posts a second")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.environ["CLAIMDESK_HOME"] = folder
        with subprocess.Popen([*CLAIMDESK, "up", "--port", "0"], stdout=subprocess.PIPE) as system:
            try:
                assert system.stdout
                system.stdout.readline()
                main(Datasets(Path(sys.argv[1]), Path()), Path(folder))
            finally:
                system.terminate()
