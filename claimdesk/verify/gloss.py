"""A text in English, word by word. It is no translation to read, but enough to search by and to apply the rules to.

Numbers, dates and the words on which a rule rests come from the language's own module. Any other word becomes the
English word with the nearest vector, or stays as it is where none is near.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from claimdesk.language.locales import Locale, locale
from claimdesk.language.locales.glossary import LETTER
from claimdesk.language.periods import YEAR
from claimdesk.language.terms import terms
from claimdesk.language.units import CURRENCY_AFTER, UNIT
from claimdesk.language.words import MONTHS, NUMBERS
from claimdesk.verify.dictionary import Dictionary

MAX_NAME_WORDS = 8
SPELT_ALIKE = 0.75

_WORD = re.compile(rf"((?<![\w]){LETTER}+)")
_MEASURE = re.compile(f"{UNIT}|{CURRENCY_AFTER}", re.IGNORECASE)
_QUOTES = (re.compile(r"„([^“”]*)[“”]"), re.compile(r"« ?([^«»]*?) ?»"), re.compile(r"»([^«»]*)«"))
_OPENS_A_SENTENCE = re.compile(r"(?:^|[.!?:] )\W*$")
_AFTER_AN_ARTICLE = re.compile(r"\b(?i:the|a|no|its|his|their) (?:[a-z]+ )?$")
_BEFORE_A_CAPITAL = re.compile(r"[ -][A-ZÀ-Þ]")
# What the rules need of English's word order, since they look for phrases.
_IDIOMS = [
    (re.compile(r"\b(?:a|the) (?=\d[\d,.]*(?:%| percent))"), ""),
    (re.compile(rf"\bof(?= {YEAR} (?:to|in|until) {YEAR})"), "from"),
    (re.compile(rf"(from {YEAR}) (?:in|until)\b"), r"\1 to"),
    (re.compile(r"\b(\d[\d,.]*) ([a-z]+) (more|fewer)\b"), r"\1 \3 \2"),
    (re.compile(r"\b(?:not|no) (is|are|was|were|has|have|had|can)\b(?! no\b)"), r"\1 not"),
    (re.compile(r"\bnot ((?:\w+ )?(?:no|nothing|nobody|never))\b"), r"\1"),
    (re.compile(r"(?<=\d)(?:\.?[ºª]|ème|e\b|er\b)"), "th"),
    (re.compile(rf"\bthat(?= (?:in )?{YEAR})"), "than"),
]
_YEAR_WITH_WORD = re.compile(rf"(\w+) ({YEAR})")
_BEFORE_A_YEAR = {*"in of year the since from to until between and before after during for by about".split(), *MONTHS}


@dataclass(frozen=True, slots=True)
class _Piece:
    """A word, a phrase or what lies between them. `english` is None for a word that is still to be looked up."""

    written: str
    english: str | None
    is_phrase: bool = False


@dataclass(frozen=True, slots=True)
class Gloss:
    """`is_exact` says that every word but its names came from the glossary."""

    text: str
    is_exact: bool


@dataclass(frozen=True)
class Glosser:
    dictionary: Dictionary

    def gloss(self, texts: Sequence[str], language: str, english: str = "") -> list[Gloss]:
        """A name that the text `english` has too stays as it is."""
        known = locale(language)
        pieces = [list(_pieces(text, known, english)) for text in texts]
        words = [piece.written for some in pieces for piece in some if piece.english is None]
        entries = self.dictionary.look_up([*words, *(word.lower() for word in words if known.capitalises_nouns)])
        return [self._gloss(some, entries, known, english) for some in pieces]

    def _gloss(
        self, pieces: Sequence[_Piece], entries: Mapping[str, str | None], language: Locale, beside: str
    ) -> Gloss:
        text, is_exact = "", True
        for place, piece in enumerate(pieces):
            word, english = piece.written, piece.english
            has_own_capital = word[:1].isupper() and not (_OPENS_A_SENTENCE.search(text) or language.capitalises_nouns)
            if english is None:
                following = "".join(one.written for one in pieces[place + 1 : place + 5])
                is_noun = language.capitalises_nouns and _stands_as_a_noun(text, following)
                english = _nearest(word, entries, is_noun=is_noun)
                english = english[0].upper() + english[1:] if has_own_capital else english
                is_exact &= not english.islower()
            elif piece.is_phrase and has_own_capital and not english[:1].isupper():
                # A part of a name: "Los Angeles" stays, and "Torre Eiffel" does not.
                english = word if word.lower() in language.common_words else english.title()
            elif piece.is_phrase and word.endswith(("'", "’")):
                english += " "
            text += english
        return Gloss(_named_as_in(beside, _idiomatic(text)), is_exact)


def _stands_as_a_noun(before: str, following: str) -> bool:
    """After an article, unless it opens a run of capitals, as a name does."""
    return bool(_AFTER_AN_ARTICLE.search(before[-30:])) and not _BEFORE_A_CAPITAL.match(following)


def _nearest(word: str, entries: Mapping[str, str | None], *, is_noun: bool) -> str:
    """A noun that has a capital only by German's rule must lose it, or it would be taken for a name."""
    english, kept = entries[word], word
    if is_noun and word.istitle():
        english, kept = english or entries[word.lower()], word.lower()
    if not english or _MEASURE.fullmatch(word) or not (word.islower() or word.istitle()):
        return kept
    # To an encoder one unit or number is much like another, so these must be spelt alike too.
    is_measure = _MEASURE.fullmatch(english) or english in NUMBERS
    return kept if is_measure and SequenceMatcher(None, word.lower(), english).ratio() < SPELT_ALIKE else english


def _pieces(text: str, language: Locale, english: str) -> Iterator[_Piece]:
    for quotes in _QUOTES:
        text = quotes.sub(r"“\1”", text)
    text = language.figures_in_english(text.replace("¿", "").replace("¡", ""))
    done = 0
    for start, end in [*_shared_names(text, language, english), (len(text), len(text))]:
        for part, phrase in language.glossary.split(text[done:start]):
            if phrase is not None:
                yield _Piece(part, phrase, is_phrase=True)
            else:
                yield from (_Piece(one, None if place % 2 else one) for place, one in enumerate(_WORD.split(part)))
        yield _Piece(text[start:end], text[start:end])
        done = end


def _shared_names(text: str, language: Locale, english: str) -> Iterator[tuple[int, int]]:
    """The longest runs from one capital to another that both texts have, as in "Guillermo del Toro"."""
    words, done = list(re.finditer(r"\w+", text)), 0
    for place, first in enumerate(words):
        if first.start() < done or not first[0][0].isupper():
            continue
        for last in reversed(words[place : place + MAX_NAME_WORDS]):
            name = text[first.start() : last.end()]
            is_name = last[0][0].isupper() and name.lower() not in language.common_words
            if is_name and name in english and re.search(rf"\b{re.escape(name)}\b", english):
                yield first.start(), (done := last.end())
                break


def _named_as_in(english: str, text: str) -> str:
    """With "the tower Eiffel" and "Eiffel-tower" as "Eiffel Tower", if the text `english` has that name."""
    for first, second in pairwise(re.findall(r"[^\W\d_]+", text)):
        if first.istitle() or second.istitle():
            names = (f"{one.title()} {other.title()}" for one, other in ((first, second), (second, first)))
            name = next((name for name in names if re.search(rf"\b{name}\b", english)), None)
            if name and len(terms(name)) == 2:
                text = re.sub(rf"\b{first}[ -]{second}\b", name, text)
    return text


def _idiomatic(text: str) -> str:
    text = " ".join(text.split())
    for phrase, english in _IDIOMS:
        text = phrase.sub(english, text)
    # German says "starb 1964".
    text = _YEAR_WITH_WORD.sub(lambda year: year[0] if year[1] in _BEFORE_A_YEAR else f"{year[1]} in {year[2]}", text)
    return text[:1].upper() + text[1:]
