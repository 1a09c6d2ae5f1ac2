"""FrameNet frames: find the words that evoke one, then choose among the frames that each can evoke."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import orjson
from safetensors.numpy import load_file

from claimdesk.papers.surface.files import FRAMES_FILE, LEXICON_FILE
from claimdesk.papers.vectors import Vectors

# For each lexical unit, such as "run.v", its frames and how often running text had each.
Lexicon = Mapping[str, Mapping[str, int]]

# Prepositions and auxiliaries are left out: nearly every pair of sentences would share their frames.
PARTS_OF_SPEECH = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "adv", "NUM": "num"}
MAX_UNIT_WORDS = 4
WINDOW = 6

_GLOSS = re.compile(r"[_ ]?[(\[].*[)\]]")


class Word(NamedTuple):
    """In lower case, with its Universal Dependencies part of speech."""

    text: str
    lemma: str
    part: str


class Target(NamedTuple):
    unit: str
    first: int
    last: int


def unit_name(name: str) -> str:
    """A unit without FrameNet's glosses, as in "bow_(down).v". One of several words needs no part of speech."""
    lemma, _, part = _GLOSS.sub("", name).lower().rpartition(".")
    lemma = lemma.replace("_", " ").replace("-", " - ").strip()
    return lemma if " " in lemma else f"{lemma}.{part}"


def context(vectors: Vectors, first: int, last: int) -> Vectors:
    """The mean vectors of a target, the word before, the word after and the words around."""
    spans = (first, last), (first - 1, first), (last, last + 1), (first - WINDOW, last + WINDOW)
    pieces = (vectors[max(start, 0) : end] for start, end in spans)
    return np.concatenate([piece.sum(0) / max(len(piece), 1) for piece in pieces])


def frame_numbers(lexicon: Lexicon) -> dict[str, int]:
    return {frame: number for number, frame in enumerate(sorted({f for frames in lexicon.values() for f in frames}))}


class FrameModel:
    def __init__(self, folder: Path) -> None:
        self.lexicon: Lexicon = orjson.loads((folder / LEXICON_FILE).read_bytes())
        self._weights = {name: values.astype(np.float32) for name, values in load_file(folder / FRAMES_FILE).items()}
        self._numbers = frame_numbers(self.lexicon)
        self._opens_phrase = {unit.partition(" ")[0] for unit in self.lexicon if " " in unit}

    def frames(self, words: Sequence[Word], vectors: Vectors) -> frozenset[str]:
        return frozenset(self.choose(target, vectors) for target in self.targets(words))

    def targets(self, words: Sequence[Word]) -> Iterator[Target]:
        """From left to right, the longest first."""
        first = 0
        while first < len(words):
            target = next((target for target in self._possible(words, first) if target.unit in self.lexicon), None)
            first = target.last if target else first + 1
            if target:
                yield target

    def _possible(self, words: Sequence[Word], first: int) -> Iterator[Target]:
        # As written comes first, because FrameNet has "born.v" beside "bear.v".
        text, lemma, part = words[first]
        if text in self._opens_phrase or lemma in self._opens_phrase:
            for last in range(min(first + MAX_UNIT_WORDS, len(words)), first + 1, -1):
                rest = words[first + 1 : last]
                yield Target(" ".join([text, *(word.text for word in rest)]), first, last)
                yield Target(" ".join([lemma, *(word.lemma for word in rest)]), first, last)
        if part in PARTS_OF_SPEECH:
            yield from (Target(f"{form}.{PARTS_OF_SPEECH[part]}", first, first + 1) for form in (text, lemma))

    def choose(self, target: Target, vectors: Vectors) -> str:
        """The frame that best fits the context, given how common each is for the unit."""
        counts, weights = self.lexicon[target.unit], self._weights
        if len(counts) == 1:
            return next(iter(counts))
        meaning = np.tanh(weights["context"] @ context(vectors, target.first, target.last))
        fits = weights["frames"][[self._numbers[frame] for frame in counts]] @ meaning
        return list(counts)[np.argmax(fits + weights["prior"] * np.log1p(list(counts.values())))]
