"""What Verifier-2+MT's accuracy depends on: python benchmarks/surface.py DATA VECTORS [EVIDENCE...]

VECTORS is a spaCy pipeline or a GloVe file. It trains as the paper did, on a part of FEVER, once for each way of
choosing the evidence. The ways that look at the label would be no use on a new claim.
"""

import random
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import torch

from claimdesk.inference.spec import SHIPPED
from claimdesk.papers.surface.embedding import Embedding
from claimdesk.papers.surface.retrieval import Ranking
from claimdesk.papers.surface.training.encoding import Encoded, Retriever, encoded
from claimdesk.papers.surface.training.experiments import MODELS, K, M
from claimdesk.papers.surface.training.fitting import Selection, Training, fit
from claimdesk.settings import load_settings
from claimdesk.training.datasets import Datasets
from claimdesk.verify.cases import LABELS

TRAINING_CLAIMS = 40_000
SHAPE, _ = MODELS["Verifier-2+MT"]


def without_evidence(claims: Encoded) -> Encoded:
    """Every claim gets the same sentence."""
    return replace(claims, rankings=[Ranking([], [0])] * len(claims.gold))


def by_label(claims: Encoded, for_unsure: int) -> Encoded:
    """The annotators' sentences among those found. An UNSURE claim has none, and gets so many of the lead's."""
    chance, rankings = random.Random(0), []
    for gold, found in zip(claims.gold, claims.rankings, strict=True):
        if evidence := frozenset().union(*gold.groups):
            rows = [row for row in dict.fromkeys(found.framed + found.lead) if evidence & claims.keys[row]]
        else:
            rows = chance.sample(found.lead, min(for_unsure, len(found.lead)))
        rankings.append(Ranking([], rows))
    return replace(claims, rankings=rankings)


EVIDENCE: dict[str, Callable[[Encoded], Encoded]] = {
    "none": without_evidence,
    "retrieved": lambda claims: claims,
    "annotated": lambda claims: by_label(claims, for_unsure=1),
    "annotated-only": lambda claims: by_label(claims, for_unsure=0),
}


def measure(train: Selection, dev: Selection) -> str:
    network = fit(SHAPE, train, torch.arange(len(train.labels)), Training())
    with torch.no_grad():
        logits = network(dev.batch(torch.arange(len(dev.labels)))[0]).labels
    right = (logits.argmax(1) == dev.labels).float()
    # Over half of the training claims are SUPPORTED, and a third of dev's.
    evened = (logits - train.labels.bincount().log()).argmax(1) == dev.labels
    recalls = ", ".join(f"{label} {right[dev.labels == column].mean():.2f}" for column, label in enumerate(LABELS))
    return f"accuracy {right.mean():.3f} ({recalls}); {evened.float().mean():.3f} with even priors"


if __name__ == "__main__":
    folder, vectors, *chosen = sys.argv[1:]
    data = Datasets.cached(Path(folder), load_settings().cache)
    data = replace(data, work=data.work / "fever-alone")  # training's corpora have Wikipedia's articles too
    retriever = Retriever(SHIPPED / "surface", data.work)
    splits = [
        encoded(retriever.run(data.gold(name)[:TRAINING_CLAIMS], data.corpus(pages)), Embedding(vectors))
        for name, pages in (("fever/train", "fever/train_pages"), ("fever/dev", "fever/pages"))
    ]
    for name in chosen or EVIDENCE:
        print(name, measure(*(Selection(EVIDENCE[name](split), K, M) for split in splits)), flush=True)
