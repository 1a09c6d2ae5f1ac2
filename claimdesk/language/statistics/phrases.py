"""Text as plain words, and tables of phrases to look up in them."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any, Generic, TypeVar

from claimdesk.language.terms import fold

Meaning = TypeVar("Meaning")

# A possessive, a hyphen and the dots of "U.S." are dropped. Symbols that change a meaning are words.
WORD = re.compile(r"(?:[^\W\d_]\.){2,}|[^\W_]+(?:['’](?!s\b)[^\W_]+)*|[%$£€&?/<>≤≥≠+]|(?P<possessive>['’]s\b)")
_CHOICE = re.compile(r"\(([^()]*)\)")


def plain(word: str) -> str:
    return "and" if word == "&" else fold(word.replace("’", "'").replace(".", "").replace("₂", "2"))


def plain_words(text: str) -> tuple[str, ...]:
    return tuple(plain(found[0]) for found in WORD.finditer(text) if not found["possessive"])


@cache
def listed_in(name: str) -> dict[str, Any]:
    """One of the word lists beside this file."""
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def plain_terms(listed: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """Each phrase with the terms under which it is listed."""
    return {phrase: tuple(terms.split()) for terms, phrases in listed.items() for phrase in _spellings(phrases)}


def _spellings(pattern: str) -> Iterator[str]:
    """ "out of (work|a job)" stands for two phrases. Commas part patterns."""
    for one in pattern.split(","):
        pieces = _CHOICE.split(one)
        choices = [piece.split("|") if index % 2 else [piece] for index, piece in enumerate(pieces)]
        yield from ("".join(chosen) for chosen in product(*choices))


class Phrases(Generic[Meaning]):
    def __init__(self, meanings: Mapping[str, Meaning]) -> None:
        self._meanings = {words: meaning for phrase, meaning in meanings.items() if (words := plain_words(phrase))}
        self._longest: dict[str, int] = {}
        for words in self._meanings:
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def get(self, phrase: str) -> Meaning | None:
        return self._meanings.get(plain_words(phrase))

    def at(self, words: Sequence[str], start: int) -> tuple[int, Meaning] | None:
        """The length and the meaning of the longest phrase that begins there."""
        for length in range(min(self._longest.get(words[start], 0), len(words) - start), 0, -1):
            if (phrase := tuple(words[start : start + length])) in self._meanings:
                return length, self._meanings[phrase]
        return None
