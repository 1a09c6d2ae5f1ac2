"""The paper's Tables 3 to 6 and the grid of its Figure 2."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import Any

import orjson
import torch

from claimdesk.errors import BadInput
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.language.terms import page_names
from claimdesk.papers.surface.embedding import Embedding
from claimdesk.papers.surface.networks import Shape
from claimdesk.papers.surface.training.baseline import tfidf_mlp
from claimdesk.papers.surface.training.encoding import Retriever, digest, encoded
from claimdesk.papers.surface.training.fitting import Scores, Selection, Training, fit, scores
from claimdesk.training.metrics import Gold

log = logging.getLogger(__name__)

FOLDS = 5
# The paper names no K and M for its tables. Of those that add up to five, these find most on FEVER's tuning claims.
K, M = 2, 3
GRID = (0, 1, 2, 3, 5)
GRID_EPOCHS = 15
MEASURES = ("precision", "recall", "f1", "accuracy", "fever_score")

# Each model's shape and L2 penalty. The paper gives dropout and a penalty to its plain verifier alone.
MODELS = {
    **{f"Verifier-{n}": (Shape(kind="plain", layers=n, dropout=0.5), 0.1) for n in (1, 2)},
    **{f"Verifier-{n}+MT+G": (Shape(kind="gumbel", layers=n), 0.0) for n in (1, 2)},
    **{f"Verifier-{n}+MT": (Shape(kind="multitask", layers=n), 0.0) for n in (1, 2)},
}
# Not in the paper. It tells the gain of multitask learning from the cost of that penalty.
CONTROL = {"Verifier-2, no penalty": (Shape(kind="plain", layers=2), 0.0)}

Row = dict[str, Any]


@dataclass(frozen=True)
class Run:
    """It is tested on `test`, or else on one `fold` of `train`."""

    shape: Shape
    training: Training
    embedding: Embedding
    train: Path
    test: Path | None = None
    fold: int | None = None
    k: int = K
    m: int = M

    def __call__(self) -> dict[str, Scores]:
        train = _selection(self.train, self.embedding, self.k, self.m)
        claims = torch.randperm(len(train.labels), generator=torch.Generator().manual_seed(0))
        held_out = torch.arange(len(claims)) % FOLDS == (-1 if self.fold is None else self.fold)
        network = fit(self.shape, train, claims[~held_out], self.training)
        if self.test is None:
            return scores(network, train, claims[held_out])
        test = _selection(self.test, self.embedding, self.k, self.m)
        return scores(network, test, torch.arange(len(test.labels)))


@lru_cache(maxsize=2)
def _selection(file: Path, embedding: Embedding, k: int, m: int) -> Selection:
    return Selection(encoded(file, embedding), k, m)


@dataclass(frozen=True)
class Split:
    gold: Sequence[Gold]
    corpus: Path

    def retrieve(self, retriever: Retriever, mapped: bool = True) -> Path:
        return retriever.run(self.gold, Corpus(self.corpus), mapped=mapped)

    def covered_by(self, folder: Path) -> "Split":
        """The claims that name one of that corpus's pages, and have their evidence there if they need any."""
        corpus = Corpus(folder)

        def has(title: str) -> bool:
            return any(
                hit.passage.title == title for name in page_names(title) for hit in corpus.openings([name], "", 20)
            )

        named = [gold for gold in self.gold if any(m.first <= 1 and m.capitalised for m in corpus.mentions(gold.claim))]
        covered = [g for g in named if not g.groups or any(all(has(title) for title, _ in group) for group in g.groups)]
        if not covered:
            raise BadInput(f"None of the claims is about a page of {folder}.")
        return Split(covered, folder)


@dataclass(frozen=True)
class Baseline:
    train: Split
    dev: Split

    def __call__(self) -> dict[str, Scores]:
        return {"all": tfidf_mlp(self.train.gold, Corpus(self.train.corpus), self.dev.gold, Corpus(self.dev.corpus))}

    def __repr__(self) -> str:
        return repr([(digest(split.gold), Corpus(split.corpus).version) for split in (self.train, self.dev)])


@dataclass(frozen=True)
class Experiments:
    """`whole_pages` has the claims and corpus for the mapping and the grid. A run kept in `folder` is not repeated."""

    train: Split
    dev: Split
    whole_pages: Split
    retriever: Retriever
    embedding: Embedding
    folder: Path
    processes: int
    epochs: int

    def rows(self) -> Iterator[Row]:
        log.info("The vectors have %d dimensions.", self.embedding.width)
        if len(self.train.gold) < FOLDS or not self.dev.gold:
            raise BadInput(f"The experiments need at least {FOLDS} claims to train on, and one to test on.")
        (self.folder / "runs").mkdir(parents=True, exist_ok=True)
        pool = ProcessPoolExecutor(self.processes, get_context("spawn"), torch.set_num_threads, (1,))
        try:
            for heading, futures in self._start(pool):
                results = [future.result() for future in futures]
                for shown in results[0]:
                    means = {name: round(fmean(r[shown][name] or 0 for r in results), 4) for name in MEASURES}
                    yield heading | {"filtered": shown == "filtered"} | means
        finally:
            pool.shutdown(cancel_futures=True)

    def _start(self, pool: Executor) -> list[tuple[Row, list[Future[dict[str, Scores]]]]]:
        def start(heading: Row, *runs: Run | Baseline) -> tuple[Row, list[Future[dict[str, Scores]]]]:
            return heading, [pool.submit(_kept, run, self.folder / "runs") for run in runs]

        baseline = start({"table": "dev", "model": "TF-IDF + MLP"}, Baseline(self.train, self.dev))
        train, dev, mapped = (split.retrieve(self.retriever) for split in (self.train, self.dev, self.whole_pages))
        runs = {
            name: Run(shape, Training(self.epochs, l2), self.embedding, train)
            for name, (shape, l2) in (MODELS | CONTROL).items()
        }
        quick = replace(runs["Verifier-2+MT"], training=Training(min(GRID_EPOCHS, self.epochs)), test=mapped)
        unmapped = replace(quick, test=self.whole_pages.retrieve(self.retriever, mapped=False))
        return [
            *(
                start({"table": "train", "model": name}, *(replace(runs[name], fold=fold) for fold in range(FOLDS)))
                for name in MODELS
            ),
            baseline,
            *(start({"table": "dev", "model": name}, replace(run, test=dev)) for name, run in runs.items()),
            start({"table": "mapping", "model": "mapped into the lead"}, quick),
            start({"table": "mapping", "model": "not mapped"}, unmapped),
            *(
                start({"table": "grid", "k": k, "m": m}, replace(quick, k=k, m=m))
                for k, m in product(GRID, GRID)
                if k + m
            ),
        ]


def _kept(run: Callable[[], dict[str, Scores]], folder: Path) -> dict[str, Scores]:
    file = folder / f"{sha256(repr(run).encode()).hexdigest()[:16]}.json"
    if not file.exists():
        file.with_suffix(".new").write_bytes(orjson.dumps(run()))
        file.with_suffix(".new").replace(file)
    return dict(orjson.loads(file.read_bytes()))
