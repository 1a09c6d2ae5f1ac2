"""Corrections for words that the corpus has never seen. They guide the search; models read the claim as written."""

import re
from collections.abc import Callable
from string import ascii_lowercase

from claimdesk.language.terms import STOP_WORDS, terms

# Shorter words are one slip away from too many others.
_WORD = re.compile(r"(?<![\w@#])[A-Za-z]{5,20}\b")
MAX_CORRECTIONS = 3
# A longer text has enough other words to be found by.
MAX_WORDS = 14


def respelt(text: str, correction: Callable[[str], str | None]) -> str:
    """`correction` returns None for a word that is known."""
    if len(text.split()) > MAX_WORDS:
        return text
    allowed = MAX_CORRECTIONS

    def corrected(word: re.Match[str]) -> str:
        nonlocal allowed
        if not allowed or (better := correction(word[0].lower())) is None:
            return word[0]
        allowed -= 1
        return better if word[0].islower() else better.capitalize()

    return _WORD.sub(corrected, text)


def nearest_word(word: str, frequency: Callable[[str], int]) -> str | None:
    """The commonest word one slip away from an unknown one, else that word itself. None if it is known."""
    if all(map(frequency, terms(word))):
        return None
    slips = list(_slips(word) - STOP_WORDS)
    stems = terms(" ".join(slips))
    count, best = max(zip(map(frequency, stems), slips, strict=True))
    return best if count else word


def _slips(word: str) -> set[str]:
    cuts = [(word[:cut], word[cut:]) for cut in range(1, len(word) + 1)]  # the first letter is seldom wrong
    dropped = [head + tail[1:] for head, tail in cuts]
    swapped = [head + tail[1:2] + tail[:1] + tail[2:] for head, tail in cuts]
    gaps = [*cuts, *((head, tail[1:]) for head, tail in cuts)]
    return {*dropped, *swapped, *[f"{head}{letter}{tail}" for head, tail in gaps for letter in ascii_lowercase]}
