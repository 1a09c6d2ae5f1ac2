"""The paper's E(·): a text as the mean of its words' vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import shake_128

import numpy as np

from claimdesk.language.terms import terms, words
from claimdesk.papers.vectors import Vectors, load_vectors

CODE_SCALE = 0.6


@dataclass(frozen=True)
class Embedding:
    """With `code_bytes`, each word's vector goes on with a code of its stem, so that the cosine sees shared words."""

    vectors: str
    code_bytes: int = 0

    @property
    def width(self) -> int:
        return int(load_vectors(self.vectors).table.shape[1]) + 8 * self.code_bytes

    def of(self, titled: Sequence[tuple[str, str]]) -> tuple[Vectors, Vectors]:
        """For each text and its page's title, a vector and the number of words in it.

        The title's words are left out. A claim shares them with its evidence, whether it is true or not.
        """
        table = load_vectors(self.vectors)
        means, lengths = np.zeros((len(titled), self.width), np.float32), np.zeros(len(titled), np.float32)
        for row, (text, title) in enumerate(titled):
            subject = set(words(title.lower()))
            if kept := [word for word in words(text) if word.lower() not in subject]:
                means[row] = np.hstack([table.of(kept), [_code(word, self.code_bytes) for word in kept]]).mean(0)
                lengths[row] = len(kept)
        return means, lengths


@lru_cache(maxsize=50_000)
def _code(word: str, size: int) -> Vectors:
    """Nearly at right angles to every other stem's. A stop word has none."""
    stem = " ".join(terms(word))
    bits = np.unpackbits(np.frombuffer(shake_128(stem.encode()).digest(size), np.uint8))
    return np.asarray((2.0 * bits - 1) * CODE_SCALE * bool(stem), np.float32)
