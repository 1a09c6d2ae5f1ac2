"""Word vectors, from a GloVe or word2vec text file or from a spaCy pipeline."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from claimdesk.errors import BadInput, ModelMissing
from claimdesk.readers.files import InputFile

Vectors = NDArray[np.float32]

# The files list the commonest words first. The largest have millions, most of them noise.
MAX_FILE_WORDS = 400_000


@dataclass(frozen=True)
class WordVectors:
    """Several words may share a row of the table."""

    rows: dict[str, int]
    table: Vectors

    def of(self, words: Iterable[str]) -> Vectors:
        """A row for each word. An unknown word's is all zeros."""
        rows = np.array([self.rows.get(word, self.rows.get(word.lower(), -1)) for word in words], int)
        return np.asarray(self.table[rows] * (rows >= 0)[:, None])


@cache
def load_vectors(name: str) -> WordVectors:
    if Path(name).is_file():
        return _from_text(name)
    vocabulary = load_pipeline(name).vocab
    rows = {vocabulary.strings[key]: row for key, row in vocabulary.vectors.key2row.items()}
    return WordVectors(rows, np.asarray(vocabulary.vectors.data))


@cache
def load_pipeline(name: str) -> Any:
    try:
        import spacy

        return spacy.load(name, exclude=["parser", "senter"])
    except (ImportError, OSError):
        raise ModelMissing(
            f"The spaCy pipeline {name} is not installed. "
            f"Install it: pip install 'claimdesk[papers]' && python -m spacy download {name}"
        ) from None


def _from_text(name: str) -> WordVectors:
    lines = (line.rstrip().split(" ") for _, line in islice(InputFile(name).lines(), MAX_FILE_WORDS))
    vectors: dict[str, Vectors] = {}
    width = 0
    try:
        for fields in (fields for fields in lines if len(fields) > 2):  # word2vec begins with a line of two counts
            width = width or len(fields) - 1
            vectors.setdefault(" ".join(fields[:-width]), np.array(fields[-width:], np.float32))
        return WordVectors({word: row for row, word in enumerate(vectors)}, np.stack(list(vectors.values())))
    except ValueError:
        raise BadInput(f"{name} is not a text file with a word and its numbers on each line.") from None
