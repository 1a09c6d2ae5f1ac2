"""Each model on a GPU, beside a `transformers` pipeline on the same card and beside the CPU's answers.

python benchmarks/gpu.py DATA [MODEL...]
"""

import os
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np
import torch
from transformers import pipeline
from transformers.utils import logging

from claimdesk import Checker
from claimdesk.detect.scoring import SENTENCES_PER_CHUNK
from claimdesk.inference.model import Model, load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED
from claimdesk.settings import load_settings
from claimdesk.training.datasets import Datasets
from claimdesk.verify.engines import BASE, CLAIMS_PER_CHUNK, LARGE, SMALL, TINY
from claimdesk.verify.layout import lay_out

MODELS = {
    "detector": SHIPPED / "detector",
    **{name: SHIPPED / "verifier" / name for name in (TINY, SMALL, BASE, LARGE)},
    **{name: SHIPPED / f"{name}-matcher" for name in ("quick", "careful")},
}
TAKE_POSTS = ("detector", "quick", "careful")
# The plain stack's settings, and the quickest that the pipeline offers.
PIPELINES = {"stock": (torch.float32, 16), "tuned": (torch.float16, 256)}
COMPARED = 500


def per_second(work: Callable[[Sequence[Any]], object], items: Sequence[Any]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work(items)
        return len(items) / (time.perf_counter() - start)

    work(items)
    return median(once() for _ in range(3))


def logits(model: Model, runtime: Runtime, items: Sequence[Any]) -> list[Any]:
    """From text, as the pipeline starts from text."""
    alone = isinstance(items[0], str)

    def chunk(part: Sequence[Any]) -> list[Any]:
        if alone:
            return model.run(model.vocabulary.each_alone(part))
        return model.run([one.tokens for one in lay_out(model.vocabulary, part, claim_first=model.spec.claim_first)])

    size = SENTENCES_PER_CHUNK if alone else CLAIMS_PER_CHUNK
    return [heads[0] for heads in runtime.in_chunks(chunk, items, size)]


def measure(name: str, items: Sequence[Any], gpu: Runtime, cpu: Runtime) -> None:
    model = load_model(MODELS[name], gpu)
    ours = per_second(partial(logits, model, gpu), items)
    report = [f"{name}: {ours:,.0f} a second"]
    texts = [
        item
        if isinstance(item, str)
        else {"text": " ".join(f"{s.title}: {s.text}" for s in item[1]), "text_pair": item[0]}
        for item in items[:2048]
    ]
    for label, (dtype, size) in PIPELINES.items():
        base = str(model.spec.base_folder(gpu.models))
        stock = pipeline("text-classification", base, dtype=dtype, device=gpu.device, truncation=True, max_length=512)
        rate = per_second(partial(stock, batch_size=size), texts)
        report.append(f"{label} pipeline {rate:,.0f} ({ours / rate:.1f}x)")
    if name in (BASE, LARGE):
        print("; ".join(report), flush=True)
        return
    half, eight = (np.array(logits(load_model(MODELS[name], r), r, items[:COMPARED])) for r in (gpu, cpu))
    if not model.spec.labels:
        cosines = (half * eight).sum(1) / np.linalg.norm(half, axis=1) / np.linalg.norm(eight, axis=1)
        report.append(f"cosine with the CPU's vectors at least {cosines.min():.3f}")
    else:
        same = (half > 0) == (eight > 0) if name == "detector" else half.argmax(1) == eight.argmax(1)
        report.append(f"{same.mean():.1%} as on the CPU, logits {np.abs(half - eight).mean():.3f} apart")
    print("; ".join(report), flush=True)


def measure_stages(data: Datasets, posts: list[str]) -> None:
    corpus = data.corpus("fever/pages").folder
    claims = [claim.text for claim in data.claims("fever/dev")]
    gpu, cpu = Checker(corpus, device="cuda"), Checker(corpus, device="cpu")
    print(f"detect: {per_second(gpu.detect, posts):,.0f} posts a second")
    print(f"verify: {per_second(gpu.verify, claims):,.0f} claims a second")
    singly = per_second(lambda some: [gpu.verify([claim]) for claim in some], claims[:50])
    print(f"verify, one claim at a time: {1000 / singly:.0f} ms")
    pairs = zip(gpu.verify(claims[:COMPARED]), cpu.verify(claims[:COMPARED]), strict=True)
    print(f"{fmean(one.label == other.label for one, other in pairs):.1%} of verdicts as on the CPU")


if __name__ == "__main__":
    logging.set_verbosity_error()
    os.environ["TOKENIZERS_PARALLELISM"] = "true"  # or the first pipeline turns it off for the whole process
    data = Datasets.cached(Path(sys.argv[1]), load_settings().cache)
    gpu, cpu = (Runtime.from_settings(load_settings(device=device)) for device in ("cuda", "cpu"))
    posts = list(dict.fromkeys(row["text"] for row in data.rows("streams/posts")))
    cases = [(claim.text, claim.evidence[:5]) for claim in data.claims("fever/tune") if claim.evidence]
    print(torch.cuda.get_device_name(gpu.device))
    for name in sys.argv[2:] or [*MODELS, "stages"]:
        if name == "stages":
            measure_stages(data, posts)
        else:
            measure(name, posts if name in TAKE_POSTS else cases, gpu, cpu)
