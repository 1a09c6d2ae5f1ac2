"""Indexing and retrieval, on the benchmark corpus and on two million pages: python benchmarks/corpus.py DATA

The further copies keep their common words and get names of their own, as more of an encyclopedia would.
"""

import os
import re
import subprocess
import sys
import time
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson
import psutil

from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.inference.spec import SHIPPED
from claimdesk.training.datasets import Datasets

CLAIMS = 1500
SUFFIXES = ("", *(consonant + vowel for consonant in "bdfgkmptv" for vowel in ("a", "i", "o", "u", "ar", "on")))

_NAME = re.compile(rb"(?<![\\\w])(?!(?:The|This|They|There|His|Her|She|Its)\b)[A-Z][a-z]{2,}\b")


def write_pages(data: Datasets, file: Path, copies: int) -> int:
    rows = chain(data.rows("fever/pages"), data.rows("wikipedia/articles-*"))
    lines = [orjson.dumps({"title": r["title"], "text": r.get("text") or " ".join(r["sentences"])}) for r in rows]
    marked = _NAME.sub(b"\\g<0>\0", b"\n".join(lines) + b"\n")
    with file.open("wb") as pages:
        pages.writelines(marked.replace(b"\0", suffix.encode()) for suffix in SUFFIXES[:copies])
    return len(lines) * copies


def index(file: Path, folder: Path, pages: int) -> None:
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "claimdesk_cli", "corpus", "add", file]
    with psutil.Popen(command, env=os.environ | {"CLAIMDESK_CORPUS": str(folder)}) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.1)
    seconds = time.perf_counter() - start
    print(f"  corpus add: {pages:,} pages in {seconds:.1f} s, and {peak / 1e6:,.0f} MB at most", flush=True)


def retrieve(data: Datasets, folder: Path) -> None:
    claims = [row["claim"] for row in islice(data.rows("fever/dev"), CLAIMS)]
    corpus, shortlister = Corpus(folder), Shortlister.load(SHIPPED / "verifier")
    start = time.process_time()
    for claim in claims:
        shortlister.find(corpus, claim)
    milliseconds, memory = (time.process_time() - start) / CLAIMS * 1000, psutil.Process().memory_info()
    print(f"  retrieval: {milliseconds:.2f} ms a claim, {(memory.rss - memory.shared) / 1e6:,.0f} MB of private memory")
    print(f"  on disk: {corpus.size_in_bytes() / 1e6:,.0f} MB")


if __name__ == "__main__":
    data = Datasets(Path(sys.argv[1]), Path())
    if len(sys.argv) > 2:  # in a process of its own, so that its memory is only retrieval's
        retrieve(data, Path(sys.argv[2]))
        sys.exit()
    for copies in (1, len(SUFFIXES)):
        with TemporaryDirectory() as scratch:
            file, folder = Path(scratch, "pages.jsonl"), Path(scratch, "corpus")
            index(file, folder, write_pages(data, file, copies))
            subprocess.run([sys.executable, __file__, sys.argv[1], folder], check=True)
            addition = Path(scratch, "addition.txt")
            addition.write_text("Quillport is a harbour town. It was founded in 1802.")
            index(addition, folder, 1)
