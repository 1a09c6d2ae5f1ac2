"""For a word of any language, the English word whose vector is nearest."""

import threading
from collections.abc import Iterable

import numpy as np
from cachetools import LRUCache

from claimdesk.inference.encoder import MULTILINGUAL, Encoder, Vectors

WORDS_FILE = MULTILINGUAL / "words.txt"
WORDS_KEPT = 100_000
# All lone words share a few directions, which say nothing of their meaning. So many are evened out.
EVENED_DIRECTIONS = 100
# Words that the encoder does not know all get much the same vector, so the nearest of them is no translation.
VAGUE_SHARE = 0.02
# The least cosine at which a word is translated. It is higher where either is a name.
ALIKE_WORD, ALIKE_NAME = 0.6, 0.85


class Dictionary:
    """The first one on a machine takes half a minute to embed the English words."""

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder
        self._words = WORDS_FILE.read_text("utf-8").split()
        self._is_name = np.array([word.istitle() for word in self._words])
        vectors = encoder.embed_once(list(map(_repeated, self._words)), "words")
        variances, directions = np.linalg.eigh(np.cov(vectors.T))
        self._mean = vectors.mean(0)
        self._evening = (directions / np.sqrt(variances + variances[-EVENED_DIRECTIONS])).astype(np.float32)
        self._is_vague = vectors @ self._mean >= np.quantile(vectors @ self._mean, 1 - VAGUE_SHARE)
        self._table = self._evened(vectors)
        self._kept: LRUCache[str, str | None] = LRUCache(WORDS_KEPT)
        self._using_kept = threading.Lock()

    def look_up(self, words: Iterable[str]) -> dict[str, str | None]:
        """None for a word that has no near one."""
        wanted = set(words)
        with self._using_kept:
            found = {word: self._kept[word] for word in wanted if word in self._kept}
        new = sorted(wanted - found.keys())
        cosines = self._evened(self._encoder.embed(list(map(_repeated, new)))) @ self._table.T
        found |= {word: self._english(word, row) for word, row in zip(new, cosines, strict=True)}
        with self._using_kept:
            self._kept.update(found)
        return found

    def _english(self, word: str, cosines: Vectors) -> str | None:
        near = np.where(cosines >= np.where(self._is_name | word.istitle(), ALIKE_NAME, ALIKE_WORD), cosines, 0)
        return self._words[near.argmax()] if near.any() and not self._is_vague[near.argmax()] else None

    def _evened(self, vectors: Vectors) -> Vectors:
        evened = (vectors - self._mean) @ self._evening
        return np.asarray(evened / np.linalg.norm(evened, axis=1, keepdims=True))


def _repeated(word: str) -> str:
    """The encoder was trained on sentences, and makes little of a word that stands alone."""
    return f"{word} {word} {word}"
