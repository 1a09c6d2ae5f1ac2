"""Token sequences, and batches of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import AddedToken, Tokenizer

MAX_TOKENS = 512
INPUT_NAMES = ("ids", "segments", "mask")

# One matrix for each of INPUT_NAMES.
Batch = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Tokens:
    """A model's input. The second segment, if any, begins at `split`."""

    ids: list[int]
    split: int = MAX_TOKENS


class Vocabulary:
    def __init__(self, file: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(file))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        # "[SEP]" in a post is text like any other.
        self._tokenizer.encode_special_tokens = True
        self.start, self.separator = self._tokenizer.encode("").ids

    def save(self, file: Path) -> None:
        """Without the options that make no difference here, so that equal vocabularies make equal files."""
        special = [token.content for token in self._tokenizer.get_added_tokens_decoder().values() if token.special]
        self._tokenizer.add_special_tokens([AddedToken(content, normalized=False) for content in special])
        self._tokenizer.save(str(file), pretty=False)

    def encode(self, texts: Iterable[str]) -> dict[str, list[int]]:
        """Each distinct text's ids. The tokenizer takes them in one call, during which other threads run."""
        if not (distinct := list(dict.fromkeys(texts))):
            return {}
        encodings = self._tokenizer.encode_batch_fast(distinct, add_special_tokens=False)
        return {text: encoding.ids for text, encoding in zip(distinct, encodings, strict=True)}

    def each_alone(self, texts: Sequence[str]) -> list[Tokens]:
        ids = self.encode(texts)
        return [Tokens([self.start, *ids[text][: MAX_TOKENS - 2], self.separator]) for text in texts]


def batches_by_length(inputs: Sequence[Tokens], max_tokens: int) -> Iterator[list[int]]:
    """Indices of `inputs`, in groups of similar length with at most `max_tokens` once padded."""
    batch: list[int] = []
    for index in sorted(range(len(inputs)), key=lambda index: len(inputs[index].ids)):
        if batch and (len(batch) + 1) * len(inputs[index].ids) > max_tokens:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def pad(inputs: Sequence[Tokens], multiple: int = 1) -> Batch:
    """Token ids, segment ids and the attention mask, in a width that is a multiple of `multiple`."""
    lengths, splits = np.array([(len(tokens.ids), tokens.split) for tokens in inputs]).T[..., None]
    columns = np.arange(-(-lengths.max() // multiple) * multiple)
    filled = columns < lengths
    batch = np.zeros((3, *filled.shape), np.int64)
    batch[0, filled] = np.fromiter(chain.from_iterable(tokens.ids for tokens in inputs), np.int64)
    batch[1], batch[2] = filled & (columns >= splits), filled
    return batch
