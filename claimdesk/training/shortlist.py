"""Fitting of the shortlist: which sentence of those found for a claim is its evidence."""

import random
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from claimdesk.evidence.corpus.features import Matrix, Related
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import gather
from claimdesk.training.cases import is_gold
from claimdesk.training.datasets import Datasets
from claimdesk.training.labelled import LabelledClaim
from claimdesk.training.linear import minimise

FEVER_CLAIMS = 2500
# SciFact is small, and the only set here whose titles are not names and whose evidence is not in an introduction.
SCIFACT_REPEATS = 3


def fit_shortlist(data: Datasets, related: Related) -> dict[str, float]:
    fever, wikipedia = data.fever()
    decided = random.Random(0).sample([claim for claim in fever if claim.evidence], FEVER_CLAIMS)
    samples = [*_samples(decided, wikipedia, related), *list(_samples(*data.scifact(), related)) * SCIFACT_REPEATS]
    names = list(samples[0][0])
    rows = [torch.stack([torch.from_numpy(columns[name]).float() for name in names], dim=1) for columns, _ in samples]
    features = pad_sequence(rows, batch_first=True)
    wanted = pad_sequence([gold / gold.sum() for _, gold in samples], batch_first=True)
    padding = pad_sequence([torch.zeros_like(gold) for _, gold in samples], batch_first=True, padding_value=-1e4)
    weights = minimise(lambda weights: cross_entropy(features @ weights + padding, wanted), len(names))
    return dict(zip(names, weights.tolist(), strict=True))


def _samples(
    claims: Sequence[LabelledClaim], corpus: Corpus, related: Related
) -> Iterator[tuple[dict[str, Matrix], Tensor]]:
    for claim in claims:
        found = gather(corpus, claim.text, related)
        titles = {sentence.title for sentence in claim.evidence}
        gold = [p.title in titles and is_gold(p.sentences[index], claim.evidence) for p, index in found.places]
        if any(gold):
            yield found.features, torch.tensor(gold, dtype=torch.float32)
