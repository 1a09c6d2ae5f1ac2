"""A language's phrases with their English."""

import re
from collections.abc import Iterator
from functools import cached_property

# Python's \w lacks the vowel signs of Hebrew, Arabic and the Indian scripts, and Turkish's dot above.
LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u05b0-\u05bd\u064b-\u065f\u0900-\u0963\u0a81-\u0ae3])"


class Glossary:
    """It is written as "more than: más de; claims: afirm*, aleg*". A "*" stands for any ending.

    Entries are divided by semicolons or lines. The phrase with most words wins, then the longest. Case is ignored.
    """

    def __init__(self, *written: str) -> None:
        entries = (entry.partition(":") for entry in re.split("[;\n]", "\n".join(written)) if entry.strip())
        pairs = [(phrase.strip(), english.strip()) for english, _, some in entries for phrase in some.split(",")]
        self._pairs = sorted(pairs, key=lambda pair: (pair[0].count(" "), len(pair[0].rstrip("*"))), reverse=True)

    def split(self, text: str) -> Iterator[tuple[str, str | None]]:
        """The whole text in pieces, each with its English if it is one of the phrases."""
        done = 0
        for found in self._any_phrase.finditer(text) if self._pairs else ():
            yield text[done : found.start()], None
            yield found[0], next(english for phrase, english in self._phrases if phrase.fullmatch(found[0]))
            done = found.end()
        yield text[done:], None

    @cached_property
    def _phrases(self) -> list[tuple[re.Pattern[str], str]]:
        return [(re.compile(_pattern(phrase), re.IGNORECASE), english) for phrase, english in self._pairs]

    @cached_property
    def _any_phrase(self) -> re.Pattern[str]:
        phrases = "|".join(phrase.pattern for phrase, _ in self._phrases)
        return re.compile(rf"(?<!{LETTER})(?<!\d)(?:{phrases})(?:(?<=['’])|(?!{LETTER}))", re.IGNORECASE)


def _pattern(phrase: str) -> str:
    return re.escape(phrase).replace(r"\*", f"{LETTER}*").replace("'", "['’]")
