"""Detection and matching in other languages, by language: `python benchmarks/languages.py DATA [detect|match]`.

DATA has `languages/tweets_dev`, `languages/factchecks` and `languages/posts_dev`. No service is needed.
"""

import sys
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from claimdesk import Checker
from claimdesk.match.embedding import DeskEmbedder, Embedder
from claimdesk.match.factchecks import FactCheckIndex
from claimdesk.records.documents import FactCheck
from claimdesk.training.datasets import Datasets

LANGUAGES = "en,ar,bg,de,es,fr,hi,nl,pl,pt,tr"


def report(measure: str, rows: list[dict], values: list[float]) -> None:
    by_language = defaultdict(list)
    for row, value in zip(rows, values, strict=True):
        by_language[row["language"]].append(value)
    each = " ".join(f"{code} {fmean(some):.3f}" for code, some in sorted(by_language.items()))
    print(f"{measure:<28}{fmean(values):.3f}  {each}", flush=True)


def detect(data: Datasets, checker: Checker) -> None:
    tweets = list(data.rows("languages/tweets_dev"))
    began = time.process_time()
    found = checker.detect([row["text"] for row in tweets])
    print(f"{len(tweets) / (time.process_time() - began):.0f} tweets a CPU-second")
    pairs = list(zip(tweets, found, strict=True))
    report("language told", tweets, [row["language"] == one.language for row, one in pairs])
    report("factual accuracy", tweets, [row["factual"] == bool(one.claims) for row, one in pairs])


def match(data: Datasets, checker: Checker) -> None:
    factchecks, posts = list(data.rows("languages/factchecks")), list(data.rows("languages/posts_dev"))
    claims, texts = [row["claim"] for row in factchecks], [row["text"] for row in posts]
    index, quick = FactCheckIndex(checker.runtime, checker.settings.languages), Embedder("quick", checker.runtime)
    index.add(range(len(claims)), list(map(FactCheck, claims)), quick.embed(claims))
    ranks, right, shown = [], [], []
    embedded = DeskEmbedder(checker.runtime, checker.settings.languages).embed(texts)
    for post, matches in zip(posts, index.match(embedded, order_all=True), strict=True):
        hits = [(rank, one) for rank, one in enumerate(matches, 1) if factchecks[one.id]["id"] in post["matches"]]
        ranks.append(sum(number / rank for number, (rank, _) in enumerate(hits, 1)) / len(post["matches"]))
        right.append(any(one.shown for _, one in hits))
        shown.append(any(one.shown for one in matches))
    for measure, values in {"MAP@5": ranks, "right one shown": right, "any shown": shown}.items():
        report(measure, posts, values)


if __name__ == "__main__":
    desk = Checker(languages=LANGUAGES)
    for task in sys.argv[2:] or ["detect", "match"]:
        {"detect": detect, "match": match}[task](Datasets.cached(Path(sys.argv[1]), desk.settings.cache), desk)
