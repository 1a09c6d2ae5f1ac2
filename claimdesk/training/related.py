"""A table of words that mean nearly the same, so that the shortlist can follow a paraphrase without running a model."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path

import torch
from transformers import AutoModel

from claimdesk.inference.tokens import Vocabulary, batches_by_length, pad
from claimdesk.language.terms import terms
from claimdesk.training.datasets import Datasets

ARTICLES = 8000
TERMS = 14_000
MAX_RELATED = 20
MIN_SIMILARITY = 0.42
BATCH_TOKENS = 2048

_COMMON_WORD = re.compile(r"\b[a-z]{3,}\b")


def related_terms(data: Datasets, encoder_folder: Path) -> dict[str, dict[str, float]]:
    """For each common term, the nearest ones and their similarity."""
    prose = (row["text"] for row in islice(data.rows("wikipedia/articles-*"), ARTICLES))
    counts = Counter(word for text in prose for word in _COMMON_WORD.findall(text))
    spelling: dict[str, str] = {}
    for word, _ in counts.most_common():
        for term in terms(word):
            spelling.setdefault(term, word)
    names = list(spelling)[:TERMS]
    vectors = _embed([spelling[name] for name in names], encoder_folder)
    table = {}
    for name, vector in zip(
        names, (row for block in torch.split(vectors, 512) for row in block @ vectors.T), strict=True
    ):
        nearest = vector.topk(min(MAX_RELATED + 1, len(names)))
        pairs = zip(nearest.indices.tolist(), nearest.values.tolist(), strict=True)
        if related := {names[i]: round(value, 2) for i, value in pairs if value >= MIN_SIMILARITY and names[i] != name}:
            table[name] = related
    return table


@torch.inference_mode()
def _embed(words: list[str], encoder_folder: Path) -> torch.Tensor:
    encoder, vocabulary = AutoModel.from_pretrained(encoder_folder), Vocabulary(encoder_folder / "tokenizer.json")
    inputs = vocabulary.each_alone(words)
    vectors = torch.zeros(len(words), encoder.config.hidden_size)
    for indices in batches_by_length(inputs, BATCH_TOKENS):
        ids, _, mask = map(torch.from_numpy, pad([inputs[index] for index in indices]))
        vectors[indices] = (encoder(ids, mask).last_hidden_state * mask.unsqueeze(-1)).sum(1)
    return torch.nn.functional.normalize(vectors - vectors.mean(0))
