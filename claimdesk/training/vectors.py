"""Word vectors, from a GloVe or word2vec text file or from a spaCy pipeline."""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from claimdesk.errors import BadInput, ModelMissing
from claimdesk.inference.lstm import VECTORS_FILE
from claimdesk.readers.source import Source

# Both kinds of source list the commonest words first.
MAX_WORDS = 100_000
UNKNOWN, START, END = _MARKS = ("[UNK]", "[CLS]", "[SEP]")


@dataclass(frozen=True)
class WordVectors:
    words: list[str]
    vectors: NDArray[np.float32]

    @classmethod
    def load(cls, name: str) -> "WordVectors":
        return cls._from_text(name) if Path(name).is_file() else cls._from_spacy(name)

    @classmethod
    def _from_text(cls, name: str) -> "WordVectors":
        rows = [line.rstrip().split(" ") for _, line in islice(Source(name).lines(), MAX_WORDS)]
        rows = [row for row in rows if len(row) > 2]  # word2vec begins with a line of two counts
        try:
            width = len(rows[0]) - 1
            return cls([" ".join(row[:-width]) for row in rows], np.array([row[-width:] for row in rows], np.float32))
        except (IndexError, ValueError):
            raise BadInput(f"{name} is not a text file with a word and its numbers on each line.") from None

    @classmethod
    def _from_spacy(cls, name: str) -> "WordVectors":
        try:
            import spacy

            vocabulary = spacy.load(name).vocab
        except (ImportError, OSError):
            raise ModelMissing(
                f"{name} is neither a file nor an installed spaCy pipeline. "
                f"Install it: pip install spacy && python -m spacy download {name}"
            ) from None
        rows = dict(islice(vocabulary.vectors.key2row.items(), MAX_WORDS))
        return cls([vocabulary.strings[key] for key in rows], np.asarray(vocabulary.vectors.data)[list(rows.values())])

    def save_as_base(self, folder: Path) -> None:
        """With a tokenizer, as the base of a model. An unknown word is all zeros."""
        rows = {word: row for row, word in enumerate(self.words) if word not in _MARKS and word.isprintable()}
        ids = {word: id for id, word in enumerate([*_MARKS, *rows])}
        tokenizer = Tokenizer(models.WordLevel(ids, UNKNOWN))
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        if not any(word[0].isupper() for word in rows if word):
            tokenizer.normalizer = normalizers.Lowercase()
        marks = [(START, ids[START]), (END, ids[END])]
        tokenizer.post_processor = processors.TemplateProcessing(f"{START} $A {END}", special_tokens=marks)
        folder.mkdir(parents=True, exist_ok=True)
        tokenizer.save(str(folder / "tokenizer.json"))
        table = np.concatenate([np.zeros((len(_MARKS), self.vectors.shape[1])), self.vectors[list(rows.values())]])
        save_file({"vectors": table.astype(np.float16)}, folder / VECTORS_FILE)
