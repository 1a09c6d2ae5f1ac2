"""Texts as unit vectors, and those vectors as bytes."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from claimdesk.detect.cleaning import clean
from claimdesk.inference.encoder import Encoder
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED
from claimdesk.language.identification import language_of
from claimdesk.records.languages import ENGLISH, ENGLISH_ALONE
from claimdesk.records.matches import Space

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


def calmed(text: str) -> str:
    """Spelt out for the multilingual models, which hardly know a word in capitals. A lone one may be an acronym."""
    runs = (list(run) for _, run in groupby(spelt_out(text).split(), key=str.isupper))
    return " ".join(word.lower() if len(run) > 1 and word.isupper() else word for run in runs for word in run)


@dataclass(frozen=True, eq=False)
class Embedded:
    """A text with its unit vectors, the best space first."""

    text: str
    language: str
    vectors: Mapping[Space, Vectors]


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


class DeskEmbedder:
    """The vectors by which a desk compares texts, both with fact-checks and with each other.

    The quick model knows English best, and nothing else. A desk with other languages has the multilingual one too.
    """

    def __init__(self, runtime: Runtime, languages: Collection[str] = ENGLISH_ALONE) -> None:
        self._languages = languages
        self._quick = Embedder("quick", runtime)
        self._multilingual = Encoder(runtime) if shared_space(languages) is Space.MULTILINGUAL else None

    def embed(self, texts: Sequence[str], languages: Sequence[str] | None = None) -> list[Embedded]:
        """Their languages are told from their words, unless they are given."""
        if languages is None:
            languages = [language_of(text, self._languages) if self._multilingual else ENGLISH for text in texts]
        vectors: list[dict[Space, Vectors]] = [{} for _ in texts]
        english = [at for at, language in enumerate(languages) if language == ENGLISH or not self._multilingual]
        for at, vector in zip(english, self._quick.embed([texts[at] for at in english]), strict=True):
            vectors[at][Space.QUICK] = vector
        if self._multilingual:
            for own, vector in zip(vectors, self._multilingual.embed(list(map(calmed, texts))), strict=True):
                own[Space.MULTILINGUAL] = vector
        return list(map(Embedded, texts, languages, vectors))


def shared_space(languages: Collection[str]) -> Space:
    """The space in which every text has a vector, at a desk with these languages."""
    return Space.QUICK if tuple(languages) == ENGLISH_ALONE else Space.MULTILINGUAL


def stacked(texts: Iterable[Embedded], space: Space) -> Vectors:
    return np.array([text.vectors[space] for text in texts], np.float32).reshape(-1, STORED_WIDTH)


def packed(vector: Vectors) -> bytes:
    return vector.astype("<f2").tobytes()


def unpacked(stored: Iterable[bytes]) -> Vectors:
    return np.frombuffer(b"".join(stored), "<f2").reshape(-1, STORED_WIDTH).astype(np.float32)


def each_unpacked(stored: Mapping[Space, bytes]) -> dict[Space, Vectors]:
    return {space: np.frombuffer(vector, "<f2").astype(np.float32) for space, vector in stored.items()}


def cosine_of(one: Mapping[Space, Vectors], other: Mapping[Space, Vectors]) -> float:
    """In the best space that two texts share. They share none if the desk's languages changed between them."""
    for space, vector in one.items():
        if space in other:
            return float(vector @ other[space])
    return 0


def cosines_with(table: Vectors, vectors: Vectors) -> Iterator[Vectors]:
    """For each vector, its cosine with every row of the table. A few at a time, to bound the memory."""
    for start in range(0, len(vectors), VECTORS_PER_PRODUCT):
        yield from vectors[start : start + VECTORS_PER_PRODUCT] @ table.T


def highest(scores: Vectors, count: int) -> NDArray[np.intp]:
    """The places of the highest scores, best first."""
    places = np.argpartition(-scores, count)[:count] if len(scores) > count else np.arange(len(scores))
    return places[np.argsort(-scores[places], kind="stable")]
