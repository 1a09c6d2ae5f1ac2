"""Sentence boundaries, as offsets into the original text.

Only the words around a full stop are examined. Against spaCy's sentencizer, that is over 30 times as fast, and its
boundary F1 is 0.966 to 0.949 on Wikipedia and equal on SciFact (benchmarks/sentences.py). It also respects the line
breaks of posts.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial

from claimdesk.language.locales import Locale, locale
from claimdesk.records.languages import ENGLISH
from claimdesk.text import MAX_CLAIM_CHARACTERS, plain_spaces

Span = tuple[int, int]

# Longer runs are read in pieces, so that every part of a text reaches the models.
MAX_SENTENCE_CHARACTERS = MAX_CLAIM_CHARACTERS
# A line at least this long that stops in mid-sentence was wrapped by an editor or mail client.
MIN_WRAPPED_LINE = 50
# Before a small letter, a word up to this long with its stop is taken for an abbreviation.
MAX_UNLISTED_ABBREVIATION = 5

_BOUNDARY = re.compile(
    r"""(?=[.!?…\n\r\u2028\u2029])(?:
          (?<![.!?…])(?P<stop>[.!?…]++)["'”’)\]]*+(?P<gap>[ \t\xa0]*+)
        | (?P<newline>\r\n|[\n\r\u2028\u2029])[ \t]*+
    )""",
    re.VERBOSE,
)
# Other languages have stops and closing marks of their own, and French puts a space before its "»".
_OTHER_BOUNDARY = re.compile(
    r"""(?<![.!?…؟۔।。！？])(?P<stop>[.!?…؟۔।。！？]++)(?>(?:["'”“’»«)\]」]|\ »(?!\w))*)(?P<gap>[ \t\xa0]*+)
      | (?P<newline>\r\n|[\n\r\u2028\u2029])[ \t]*+""",
    re.VERBOSE,
)
_NEEDS_NO_SPACE = "؟۔।。！？"
_INITIALS = re.compile(r"\d*(?:[^\W\d_]{1,2}\.)+[^\W\d_]\.|[A-Z]\.")
_ANY_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)*[^\W\d_]\.|(?:[A-Z]{2}\.){2}")
_NEXT_WORD = re.compile(r"""["'“‘(]?([A-Z][a-z]*+)[ ,]""")
_ABBREVIATIONS = frozenset(
    f"{word}."
    for word in """Mr Mrs Ms Messrs Dr Prof Rev Fr Sr Jr St Mt Ft Hon Pres Gov Sen Rep Gen Adm Col Maj Capt Lt Sgt Cpl
    Bros Co co Corp Inc Ltd Dept approx ca cf al lit pp Fig vs v b c d r fl
    Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec
    Ak Ala Ariz Ark Calif Colo Conn Del Fla Ga Ia Id Ill Ind Kan Kans Ky La Mass Md Mich Minn Miss Mo Mont Neb Nebr Nev
    Okla Ore Pa Tenn Va Wash Wis""".split()
)
_BEFORE_NUMBERS = frozenset({"No.", "no.", "Nos.", "Vol.", "vol.", "Op.", "Art.", "est."})
_OPENERS = frozenset(
    "The This That These Those It Its He She They We His Her Their There In But However As After".split()
)


def sentence_spans(text: str, language: str = ENGLISH) -> Iterator[Span]:
    """Yield each sentence's start and end. Only white space lies outside the spans."""
    ends_sentence: Callable[[str, int, re.Match[str]], bool]
    boundaries, ends_sentence = _BOUNDARY, _ends_sentence
    if language != ENGLISH:
        boundaries, ends_sentence = _OTHER_BOUNDARY, partial(_ends_other_sentence, locale(language))
    start = 0
    for boundary in boundaries.finditer(text):
        ends = _ends_line if boundary["newline"] else ends_sentence
        if ends(text, start, boundary):
            yield from _pieces(text, start, boundary.end())
            start = boundary.end()
    yield from _pieces(text, start, len(text))


def split_sentences(text: str, language: str = ENGLISH) -> list[str]:
    text = plain_spaces(text)
    return [text[start:end] for start, end in sentence_spans(text, language)]


def fitting_pieces(sentence: str) -> list[str]:
    """What its source calls one sentence stays one, unless it is too long for the models."""
    if len(sentence) > MAX_SENTENCE_CHARACTERS:
        return split_sentences(sentence)
    return [stripped] if (stripped := sentence.strip()) else []


def _ends_line(text: str, start: int, boundary: re.Match[str]) -> bool:
    end = boundary.start()
    line = text[max(0, end - MIN_WRAPPED_LINE) : end]
    wrapped = (
        len(line) == MIN_WRAPPED_LINE
        and "\n" not in line
        and line.rstrip()[-1:] not in '.!?…:"”'
        and text[boundary.end() : boundary.end() + 1].islower()
    )
    return not wrapped


def _ends_sentence(text: str, start: int, boundary: re.Match[str]) -> bool:
    following = text[boundary.end() : boundary.end() + 1]
    if following in "\r\n":
        return False  # the line break decides
    if boundary["stop"] != ".":
        quoted = boundary.end("stop") < boundary.start("gap")
        runs_on = following.islower() and (quoted or boundary["stop"][-1] in ".…")
        return bool(boundary["gap"]) and not runs_on
    word_start, word = _last_word(text, start, boundary)
    if not boundary["gap"]:  # a lost space, as in "saved lives.Your choices"
        return word[-3:-1].islower() and word[:-1].isalpha() and _opens_sentence(text, boundary)
    if word in _BEFORE_NUMBERS:
        return not following.isdigit()
    if word_start == start and word[:-1].isdigit():
        return False  # the number of a list item
    if _INITIALS.fullmatch(word) or word in _ABBREVIATIONS:
        return _opens_sentence(text, boundary)
    return True


def _ends_other_sentence(language: Locale, text: str, start: int, boundary: re.Match[str]) -> bool:
    following = text[boundary.end() : boundary.end() + 1]
    if following in "\r\n" or not (boundary["gap"] or boundary["stop"][-1] in _NEEDS_NO_SPACE):
        return False
    if boundary["stop"] != ".":
        return not following.islower()
    word_start, word = _last_word(text, start, boundary)
    if language.is_abbreviation(word) or (word_start == start and word[:-1].isdigit()):
        return False
    if _ANY_INITIALS.fullmatch(word):
        # The letter that follows a year in Polish and Bulgarian may also end its sentence.
        after_a_year = text[max(word_start - 5, 0) : word_start].strip().isdigit()
        return after_a_year and word.islower() and following.isupper()
    return not (following.islower() and len(word) <= MAX_UNLISTED_ABBREVIATION)


def _last_word(text: str, start: int, boundary: re.Match[str]) -> tuple[int, str]:
    """The word that ends in this stop, and where it begins."""
    stop = boundary.end("stop")
    word_start = max(start, stop - 20, text.rfind(" ", max(start, stop - 20), stop) + 1)
    return word_start, text[word_start:stop].lstrip("\"'“‘([")


def _opens_sentence(text: str, boundary: re.Match[str]) -> bool:
    word = _NEXT_WORD.match(text, boundary.end())
    return word is not None and word[1] in _OPENERS


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        stop = end
        if end - start > MAX_SENTENCE_CHARACTERS:
            limit = start + MAX_SENTENCE_CHARACTERS
            space = text.rfind(" ", start + 1, limit)
            stop = space if space > 0 else limit
        piece = text[start:stop]
        if stripped := piece.strip():
            first = start + len(piece) - len(piece.lstrip())
            yield first, first + len(stripped)
        start = stop
