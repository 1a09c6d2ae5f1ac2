"""What a person typed in the search box, as a condition on claims.

The database's function `searchable` takes accents, hyphens and the separators of thousands out of both sides.
"""

import re
from dataclasses import dataclass
from itertools import groupby

from sqlalchemy import ColumnElement, and_, cast, false, func, literal_column, or_
from sqlalchemy.dialects.postgresql import TSQUERY

from claimdesk.language.terms import STOP_WORDS
from claimdesk.text import storable
from claimdesk_db.schema.claims import claim

_TERM = re.compile(r'(?P<minus>-?)(?:["“](?P<phrase>[^"”]*)["”]?|(?P<word>[^\s"“]+))')
_EVERY_WORD: ColumnElement[str] = literal_column("'every_word'::regconfig")
_SMALL_WORDS = STOP_WORDS | {"us"}


@dataclass(frozen=True, slots=True)
class _Term:
    text: str
    quoted: bool
    excluded: bool

    @property
    def is_or(self) -> bool:
        return self.text.lower() == "or" and not self.quoted and not self.excluded

    @property
    def is_small(self) -> bool:
        return self.text.lower() in _SMALL_WORDS

    @property
    def is_filler(self) -> bool:
        return self.is_small and not (self.text.isupper() and self.text[1:]) and not self.quoted and not self.excluded


def matching(search: str) -> ColumnElement[bool]:
    """Whether a claim matches a search made of words, `"a phrase"`, `or` and `-word`."""
    terms = _terms(storable(search))
    # Capitals tell "WHO" from "who", unless the whole search is in capitals.
    capitals_count = len(terms) == 1 or not search.isupper()
    alternatives = [list(group) for is_or, group in groupby(terms, lambda term: term.is_or) if not is_or]
    return or_(false(), *(_all_of(alternative, capitals_count) for alternative in alternatives))


def _terms(search: str) -> list[_Term]:
    terms = (
        _Term(found["word"] or found["phrase"], quoted=not found["word"], excluded=bool(found["minus"]))
        for found in _TERM.finditer(search)
    )
    return [term for term in terms if any(map(str.isalnum, term.text))]


def _all_of(terms: list[_Term], capitals_count: bool) -> ColumnElement[bool]:
    """Words such as "the" are passed over, unless there is nothing else to look for."""
    if any(not term.is_filler and not term.excluded for term in terms):
        terms = [term for term in terms if not term.is_filler]
    return and_(*(_holds(term, capitals_count) for term in terms))


def _holds(term: _Term, capitals_count: bool) -> ColumnElement[bool]:
    query: ColumnElement[str] = func.phraseto_tsquery(_EVERY_WORD, func.searchable(term.text))
    if capitals_count and term.is_small and re.fullmatch("[A-Z]{2,5}", term.text):
        query = cast(term.text, TSQUERY)
    found = claim.c.words.bool_op("@@")(query)
    return ~found if term.excluded else found
