"""Whether two texts belong to one story, by their meaning and by the words that they share."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from claimdesk.language.locales import locale
from claimdesk.language.names import is_place
from claimdesk.language.sentences import sentence_spans
from claimdesk.language.subjects import Name, Naming, later_names, names, subject_names
from claimdesk.language.terms import terms
from claimdesk.match.differences import figures_clash
from claimdesk.match.embedding import MAX_CHARACTERS, Embedded, cosine_of, spelt_out
from claimdesk.match.opposites import are_opposed
from claimdesk.records.languages import ENGLISH

# A statement is one sentence of up to this many words. Anything longer is a post.
MAX_STATEMENT_WORDS = 60
# Statements below these cosines are apart. Those of more than SHORT_TERMS, and above all those of one document, come
# close without saying the same.
LEAST_COSINE, LONG, WITHIN_A_DOCUMENT = 0.6, 0.8, 0.87
SHORT_TERMS = 8
# Shared words raise a cosine by themselves, as in "Lemon water cures cancer" and "Lemon water cures diabetes". So it
# takes a very high one to need no judge, unless one only adds words to the other, or they share few of their terms.
CLEAR, ADDING_WORDS, IN_OTHER_WORDS = 0.93, 0.85, 0.66
FEW_SHARED = 0.25
# A statement of fewer terms says so little that it follows from almost anything on its subject.
LEAST_JUDGED_TERMS = 3
# A negation hardly moves a vector, so a true denial is at least this close to what it denies.
DENIAL = 0.7
# The judge reads only English. Other statements need this cosine, and up to this much above the least if their words
# are nearly the same.
UNJUDGED, OWED_TO_WORDS = 0.78, 0.45
# A statement of this many terms, all of which another has, is an excerpt of that one.
EXCERPT_TERMS = 6
# A post's score is this much cosine, and the rest overlap. Reposts keep their wording and add to it.
POST_MEANING, LEAST_POST_SCORE = 0.25, 0.375
# Two short posts share a name or a greeting by chance, so each counts as if it had this many more words.
CHANCE_WORDS, LEAST_SHARED_WORDS = 4, 3
# In a longer post, another figure or name is as likely to be a detail as the point.
MAX_VETOED_WORDS = 25
# No shared words confirm a translation, and the model reads only the opening of a post.
TRANSLATED_STATEMENT, TRANSLATED_POST = 0.8, 0.95

_RUN_OF_TAGS = re.compile(r"(?:[#@]\w++\W*+){3,}")
_STEM_LETTERS = 6


class Bond(Enum):
    """What one text is to another. A rival says much the same of another place, person or figure.

    A doubtful pair takes a judge to tell.
    """

    SAME = auto()
    OPPOSITE = auto()
    RIVAL = auto()
    DOUBTFUL = auto()
    NONE = auto()


@dataclass(frozen=True, eq=False)
class Text(Embedded):
    """A claim or a post with a number for the `document` in which it first appeared.

    What else a comparison needs is worked out when one does.
    """

    document: int | None = None

    @cached_property
    def plain(self) -> str:
        return spelt_out(_RUN_OF_TAGS.sub(" ", unicodedata.normalize("NFKC", self.text[:MAX_CHARACTERS])))

    @cached_property
    def length(self) -> int:
        return len(self.plain.split())

    @cached_property
    def is_statement(self) -> bool:
        return self.length <= MAX_STATEMENT_WORDS and len(list(sentence_spans(self.text))) <= 1

    @cached_property
    def terms(self) -> frozenset[str]:
        found = terms(self.plain) if self.language == ENGLISH else locale(self.language).terms(self.plain)
        return frozenset(term[:_STEM_LETTERS] for term in found)

    @cached_property
    def longer_terms(self) -> frozenset[str]:
        """Posts with text read from images are full of stray letters."""
        return frozenset(term for term in self.terms if len(term) > 2 or term.isdigit())

    @cached_property
    def in_english(self) -> str:
        """With its figures, and the words that negate or compare, as English has them."""
        if self.language == ENGLISH:
            return self.plain
        own = locale(self.language)
        return "".join(english or piece for piece, english in own.glossary.split(own.figures_in_english(self.plain)))

    @cached_property
    def names(self) -> list[Name]:
        if locale(self.language).capitalises_nouns:
            return []
        opening = self.plain.partition(" ")[0].removesuffix("'s")
        first = names(opening) if is_place(opening) else subject_names(self.plain) if self.language == ENGLISH else []
        return first + later_names(self.plain)

    @cached_property
    def naming(self) -> Naming:
        return Naming(self.plain)


def cosine(one: Text, other: Text) -> float:
    return cosine_of(one.vectors, other.vectors)


def bond(one: Text, other: Text) -> Bond:
    if one.plain == other.plain:
        return Bond.SAME
    if one.language != other.language:
        are_statements = one.is_statement and other.is_statement
        is_alike = cosine(one, other) >= (TRANSLATED_STATEMENT if are_statements else TRANSLATED_POST)
    elif one.is_statement and other.is_statement:
        return _bond_of_statements(one, other)
    else:
        is_alike = post_score(one, other) >= LEAST_POST_SCORE
    if not is_alike:
        return Bond.NONE
    if max(one.length, other.length) > MAX_VETOED_WORDS:
        return Bond.SAME
    if _are_rivals(one, other):
        return Bond.RIVAL
    return Bond.OPPOSITE if are_opposed(one.in_english, other.in_english) else Bond.SAME


def post_score(one: Text, other: Text) -> float:
    if (shared := len(one.longer_terms & other.longer_terms)) < LEAST_SHARED_WORDS:
        return 0
    fewer, more = sorted(len(text.longer_terms) + CHANCE_WORDS for text in (one, other))
    overlap: float = shared / (fewer ** (2 / 3) * more ** (1 / 3))
    return POST_MEANING * cosine(one, other) + (1 - POST_MEANING) * overlap


def _bond_of_statements(one: Text, other: Text) -> Bond:
    if (closeness := cosine(one, other)) < LEAST_COSINE:
        return Bond.NONE
    shared = len(one.terms & other.terms)
    fewer, more = sorted(len(text.terms) or 1 for text in (one, other))
    is_excerpt = shared >= max(fewer, EXCERPT_TERMS)
    in_one_document = one.document is not None and one.document == other.document
    least = WITHIN_A_DOCUMENT if in_one_document else LONG if more > SHORT_TERMS else LEAST_COSINE
    if closeness < least and not is_excerpt:
        return Bond.NONE
    if _are_rivals(one, other):
        return Bond.RIVAL
    is_opposed = are_opposed(one.in_english, other.in_english)
    if is_opposed and closeness < DENIAL:
        return Bond.NONE
    if one.language == ENGLISH and _have_swapped_names(one, other):
        return Bond.DOUBTFUL
    if shared == more:
        return Bond.OPPOSITE if is_opposed else Bond.SAME
    if one.language != ENGLISH:
        owed = OWED_TO_WORDS * shared**2 / (fewer * more)
        is_alike = is_excerpt or (shared > 1 and closeness >= max(UNJUDGED, LEAST_COSINE + owed))
        return Bond.NONE if not is_alike else Bond.OPPOSITE if is_opposed else Bond.SAME
    if closeness >= _clear_cosine(one, other) and not is_opposed:
        return Bond.SAME
    return Bond.DOUBTFUL if fewer >= LEAST_JUDGED_TERMS or closeness >= ADDING_WORDS else Bond.NONE


def _clear_cosine(one: Text, other: Text) -> float:
    shorter, longer = sorted((one.terms, other.terms), key=len)
    if len(longer) <= SHORT_TERMS and 0 < len(shorter & longer) <= FEW_SHARED * len(shorter):
        return IN_OTHER_WORDS
    only_adds = any(all(map(str.isdigit, own)) for own in (shorter - longer, longer - shorter))
    return ADDING_WORDS if only_adds else CLEAR


def _are_rivals(one: Text, other: Text) -> bool:
    """Whether each has a figure, a date or a name where the other has another. Translations spell names anew."""
    if one.language == other.language and _has_own_name(one, other) and _has_own_name(other, one):
        return True
    return figures_clash(one.in_english, other.in_english)


def _have_swapped_names(one: Text, other: Text) -> bool:
    own, theirs = names(one.plain), names(other.plain)
    return own != theirs and sorted(own) == sorted(theirs)


def _has_own_name(text: Text, other: Text) -> bool:
    return not all(other.naming.has(name) for name in text.names)
