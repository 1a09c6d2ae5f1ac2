"""A few words found among thousands, without making a string of each."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]

_SPACE, _NEWLINE = b" \n"
_MARKS = 1 << 16


class Sifted(NamedTuple):
    """`lengths` counts each text's words. For each one that was wanted, in order, the others say where and which."""

    lengths: Numbers
    texts: Numbers
    words: Numbers


class Sieve:
    """Only those of a text's words that begin and end like a wanted one are looked up."""

    def __init__(self, wanted: Iterable[str]) -> None:
        words = list(wanted)
        self._numbers = {word.encode(): number for number, word in enumerate(words)}
        self._passes = np.zeros(_MARKS, bool)
        self._passes[_Words(words).marks] = True

    def sift(self, texts: list[str]) -> Sifted:
        """Each text is one line, with spaces between its words."""
        words = _Words(texts)
        passed = self._passes[words.marks].nonzero()[0]
        numbers = np.array([self._numbers.get(word, -1) for word in words.at(passed)], np.intp)
        is_wanted = numbers >= 0
        return Sifted(
            np.bincount(words.texts, minlength=len(texts)), words.texts[passed[is_wanted]], numbers[is_wanted]
        )


class _Words:
    """For each word, the number of its text, and a mark made of its first two and last two bytes."""

    def __init__(self, texts: list[str]) -> None:
        self._bytes = "\n".join(["", *texts, ""]).encode()
        letters = np.frombuffer(self._bytes, np.uint8)
        gaps = (letters <= _SPACE).nonzero()[0]
        starts, ends = gaps[:-1] + 1, gaps[1:]
        is_word = starts < ends
        self._starts, self._ends = starts[is_word], ends[is_word]
        self.texts = (letters[gaps[:-1]] == _NEWLINE).cumsum()[is_word] - 1
        # A word of one letter has no second, so the gaps around it must all look the same.
        pairs = np.ndarray(len(letters) - 1, np.uint16, self._bytes.replace(b"\n", b" "), strides=1)
        self.marks = pairs[self._starts] * 251 + pairs[self._ends - 2]

    def at(self, places: Numbers) -> list[bytes]:
        spans = zip(self._starts[places].tolist(), self._ends[places].tolist(), strict=True)
        return [self._bytes[start:end] for start, end in spans]
