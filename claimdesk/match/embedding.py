"""Texts as unit vectors, and those vectors as bytes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from claimdesk.detect.cleaning import clean
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED

Vectors = NDArray[np.float32]

# The quick model's vectors are stored, so changing it takes a migration that clears them.
STORED_WIDTH = 384
TEXTS_PER_CHUNK = 16
VECTORS_PER_PRODUCT = 64
# The models read no further.
MAX_CHARACTERS = 3000

_TAG = re.compile(r"[#@](\w+)")
_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])")


def spelt_out(text: str) -> str:
    """Without links and emoji, and with "#AustralianFires" as two words."""
    return clean(_TAG.sub(lambda tag: f" {_BETWEEN_WORDS.sub(' ', tag[1])}", text[:MAX_CHARACTERS]))


class Embedder:
    def __init__(self, name: Literal["quick", "careful"], runtime: Runtime) -> None:
        self._model = load_model(SHIPPED / f"{name}-matcher", runtime)
        self._runtime = runtime

    def embed(self, texts: Sequence[str]) -> Vectors:
        if not texts:
            return np.empty((0, STORED_WIDTH), np.float32)
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        rows = self._runtime.in_chunks(self._embed, [spelt_out(texts[index]) for index in order], TEXTS_PER_CHUNK)
        vectors = np.array(rows)[np.argsort(order)]
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))

    def _embed(self, texts: Sequence[str]) -> list[Vectors]:
        return [vector for vector, *_ in self._model.run(self._model.vocabulary.each_alone(texts))]


def packed(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


def unpacked(stored: Iterable[bytes]) -> Vectors:
    return np.frombuffer(b"".join(stored), "<f2").reshape(-1, STORED_WIDTH).astype(np.float32)


def cosines_with(table: Vectors, vectors: Vectors) -> Iterator[Vectors]:
    """For each vector, its cosine with every row of the table. A few at a time, to bound the memory."""
    for start in range(0, len(vectors), VECTORS_PER_PRODUCT):
        yield from vectors[start : start + VECTORS_PER_PRODUCT] @ table.T


def highest(scores: Vectors, count: int) -> NDArray[np.intp]:
    """The places of the highest scores, best first."""
    places = np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    return places[np.argsort(-scores[places], kind="stable")]
