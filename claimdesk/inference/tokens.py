"""Token sequences, and batches of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

MAX_TOKENS = 512
INPUT_NAMES = ("ids", "segments", "mask")

Batch = tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]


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

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def single(self, text: str) -> Tokens:
        return Tokens([self.start, *self.encode(text)[: MAX_TOKENS - 2], self.separator])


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


def pad(inputs: Sequence[Tokens], width: int | None = None) -> Batch:
    """Token ids, segment ids and the attention mask."""
    width = width or max(len(tokens.ids) for tokens in inputs)
    ids, segments, mask = np.zeros((3, len(inputs), width), np.int64)
    for row, tokens in enumerate(inputs):
        length = len(tokens.ids)
        ids[row, :length] = tokens.ids
        segments[row, tokens.split : length] = 1
        mask[row, :length] = 1
    return ids, segments, mask
