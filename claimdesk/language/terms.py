"""Text as the index sees it: stemmed terms for ranking, and names for linking to titles."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

MAX_NAME_WORDS = 10
MAX_TERM_BYTES = 64

STOP_WORDS = frozenset(
    """a an the and or but nor if then than so as of at by for from in into on to with about
    is am are was were be been being has have had having do does did will would can could
    i me my we our you your he him his she her it its they them their this that these those there
    who whom whose which what when where s t not no also only just very""".split()
)

_WORD = re.compile(r"[^\W_]+")
_QUALIFIER = re.compile(r" \([^()]*\)$")
_FOLD = TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.lowercase()).filter(Filter.ascii_fold()).build()
_TERMS = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.remove_long(MAX_TERM_BYTES))
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.custom_stopword(sorted(STOP_WORDS)))
    .filter(Filter.stemmer("english"))
    .build()
)


# Each step of verification asks again for the terms of a claim, its sentences and their titles.
_recent_terms = lru_cache(maxsize=4096)(_TERMS.analyze)
MAX_REMEMBERED_CHARACTERS = 1500


def terms(text: str) -> list[str]:
    return _recent_terms(text).copy() if len(text) <= MAX_REMEMBERED_CHARACTERS else _TERMS.analyze(text)


def absent_terms(text: str, *others: str) -> set[str]:
    """The terms of `text` that none of the others has."""
    return set(terms(text)).difference(*map(terms, others))


def words(text: str) -> list[str]:
    return _WORD.findall(text)


def fold(text: str) -> str:
    """Lower case without accents."""
    return text.lower() if text.isascii() else "".join(_FOLD.analyze(text))


def unqualified(title: str) -> str:
    """ "Mercury (planet)" without what tells it from its namesakes."""
    return _QUALIFIER.sub("", title)


def page_names(title: str, aliases: Sequence[str] = ()) -> list[str]:
    """The names by which a text may refer to a page."""
    plain = unqualified(title)
    forms = (fold(" ".join(words(form))) for form in (plain, plain.partition(", ")[0], *aliases))
    names = (form.removeprefix("the ") for form in forms)
    return [name for name in dict.fromkeys(names) if name and name.count(" ") < MAX_NAME_WORDS]
