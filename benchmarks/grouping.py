"""How well `claimdesk group` finds stories, over pairs of rows: python benchmarks/grouping.py DATA"""

import json
import os
import subprocess
import sys
from collections import Counter
from collections.abc import Hashable, Iterable
from pathlib import Path

from cluster import CLAIMDESK
from xopen import xopen


def pairs(keys: Iterable[Hashable]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(keys).values())


def report(file: Path, languages: str = "en") -> None:
    with xopen(file) as lines:
        right = [json.loads(line)["story"] for line in lines]
    environment = os.environ | {"CLAIMDESK_LANGUAGES": languages}
    output = subprocess.check_output([*CLAIMDESK, "group", str(file), "--json"], env=environment)
    found = [json.loads(line)["story"] or -number for number, line in enumerate(output.splitlines())]
    both, said, true = pairs(zip(right, found, strict=True)), pairs(found), pairs(right)
    print(f"{file.name}: F1 {2 * both / (said + true):.3f}, precision {both / said:.3f}, recall {both / true:.3f}")


if __name__ == "__main__":
    data = Path(sys.argv[1])
    for file in (*sorted(Path(__file__).parent.glob("rumours/*.jsonl")), data / "cases/stories.jsonl"):
        report(file)
    report(data / "stories/posts_dev.jsonl.gz", "en,fr,pt")
