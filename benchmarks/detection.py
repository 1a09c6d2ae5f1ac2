"""Documents detected in a CPU-second: python benchmarks/detection.py DATA

It uses only the public API, so it also times an earlier release that is put first on PYTHONPATH.
"""

import gzip
import json
import random
import sys
import time
from pathlib import Path

from claimdesk import Checker

SAMPLES = {"posts": 2000, "news": 100}

if __name__ == "__main__":
    checker = Checker(threads=1)
    checker.detect(["Mars has two moons.", "La tierra es plana.", "Ann Lee said that Kenya is big."])
    for stream, size in SAMPLES.items():
        with gzip.open(Path(sys.argv[1]) / "streams" / f"{stream}.jsonl.gz") as lines:
            texts = random.Random(0).sample([json.loads(line)["text"] for line in lines], size)
        start = time.process_time()
        claims = sum(len(detection.claims) for detection in checker.detect(texts))
        print(f"{stream}: {size / (time.process_time() - start):.1f} documents a second, {claims:,} claims")
