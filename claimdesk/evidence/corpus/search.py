"""Search in one version of the corpus: BM25 over passages, joined with title linking."""

import copy
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path

from tantivy import Occur, Query, Searcher

from claimdesk.errors import CorpusMissing
from claimdesk.evidence.corpus.passages import SCHEMA, Passage, index_terms, marked
from claimdesk.evidence.corpus.spelling import nearest_word, respelt
from claimdesk.evidence.corpus.turns import TURNS
from claimdesk.evidence.corpus.versions import current_version, open_version, reporting_damage
from claimdesk.language.terms import MAX_NAME_WORDS, STOP_WORDS, fold, words
from claimdesk.records.languages import ENGLISH

TITLE_BOOST = 0.5
# The least that each word of a name weighs, for titles such as "In the End".
NAME_WORD = 0.6
# In a text that uses capitals, a run without any is seldom meant as a name.
UNCAPITALISED_NAME = 0.3
# Of each kind of look-up by a word or a name.
ANSWERS_KEPT = 100_000


@dataclass(frozen=True, slots=True)
class Mention:
    """A run of a text's words that is the name of some page."""

    name: str
    first: int
    last: int
    capitalised: bool

    def within(self, other: "Mention") -> bool:
        return other.first <= self.first and self.last <= other.last and other is not self


def outermost(mentions: Sequence[Mention]) -> list[Mention]:
    """Those that are not part of a longer name."""
    return [mention for mention in mentions if not any(map(mention.within, mentions))]


@dataclass(frozen=True, slots=True)
class Hit:
    passage: Passage
    score: float


class Corpus:
    """The version that is current when this is made. Later imports do not change it."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        version = current_version(self.folder)
        if version is None:
            raise CorpusMissing("There is no corpus to check claims against. Add one: claimdesk corpus add FILE")
        self.version = version
        self.language = ENGLISH
        self._searcher = open_version(self.folder / version)
        # These hold the searcher and not `self`, so an outdated version is freed as soon as its last user is done.
        self.rarity = lru_cache(ANSWERS_KEPT)(partial(_rarity, self._searcher, self.folder))
        self._as_name = lru_cache(ANSWERS_KEPT)(partial(_as_name, self._searcher))
        self._correction = lru_cache(ANSWERS_KEPT)(partial(_correction, self._searcher))

    def latest(self) -> "Corpus":
        return self if current_version(self.folder) == self.version else Corpus(self.folder)

    def in_language(self, language: str) -> "Corpus":
        """The same version, in which every search is among the pages of this language."""
        if language == self.language:
            return self
        view = copy.copy(self)
        view.language = language
        return view

    def terms(self, text: str) -> list[str]:
        return index_terms(text, self.language)

    def collections(self) -> dict[str, int]:
        """Each collection's number of pages."""
        with reporting_damage(self.folder):
            return dict(sorted(self._searcher.terms_with_prefix("opens", "", Query.all_query())))

    def size_in_bytes(self) -> int:
        return sum(file.stat().st_size for file in (self.folder / self.version).iterdir())

    def respelt(self, text: str) -> str:
        with reporting_damage(self.folder):
            return respelt(text, self._correction) if self.language == ENGLISH else text

    def mentions(self, text: str) -> list[Mention]:
        with reporting_damage(self.folder):
            return list(self._mentions(text))

    def _mentions(self, text: str) -> Iterator[Mention]:
        written = words(text)
        folded = [fold(word) for word in written]
        caseless = text[1:].islower()
        for first, word in enumerate(folded):
            capitalised = caseless or not written[first].islower()
            if word in STOP_WORDS and not capitalised:
                continue
            for last in range(first + 1, min(first + MAX_NAME_WORDS, len(folded)) + 1):
                name = " ".join(folded[first:last])
                is_name, goes_on = self._as_name(name, self.language)
                if is_name and not (last == 1 and word in STOP_WORDS):
                    yield Mention(name, first, last, capitalised)
                if not goes_on:
                    break

    def search(self, claim_terms: Iterable[str], mentions: Iterable[Mention], limit: int) -> list[Hit]:
        """The best passages for these terms, with a lift for pages that are named."""
        clauses = [
            _term(field, term, boost)
            for term in claim_terms
            for field, boost in (("body", 1.0), ("title", TITLE_BOOST))
        ]
        clauses += [self._named(mention.name, self._name_boost(mention)) for mention in mentions]
        return self._hits(_any(clauses), limit)

    def search_named(self, claim_terms: Iterable[str], names: Iterable[str], limit: int) -> list[Hit]:
        """The best passages for these terms among the pages of these names."""
        named = _any([self._named(name, 0.1) for name in names])
        relevant = [(Occur.Should, _term("body", term, 1.0)) for term in claim_terms]
        return self._hits(Query.boolean_query([(Occur.Must, named), *relevant]), limit)

    def openings(self, names: Iterable[str], context: str, limit: int) -> list[Hit]:
        """The first passages of the pages of these names, those that are most like `context` first."""
        in_context = [(Occur.Should, _term("body", term, 1.0)) for term in dict.fromkeys(self.terms(context))]
        named = [(Occur.Must, _any([self._named(name, 0.1) for name in names])), (Occur.Must, self._opens_page)]
        return self._hits(Query.boolean_query(named + in_context), limit)

    def page(self, key: str, limit: int) -> list[Passage]:
        """Up to `limit` of a page's passages, in order."""
        hits = self._hits(Query.term_query(SCHEMA, "page", key), limit)
        return sorted((hit.passage for hit in hits), key=lambda passage: passage.offset)

    @cached_property
    def _opens_page(self) -> Query:
        return _any([_term("opens", collection, 0) for collection in self.collections()])

    def _named(self, name: str, boost: float) -> Query:
        return _term("name", marked(name, self.language), boost)

    def _name_boost(self, mention: Mention) -> float:
        # Every name is rare as a name, so weigh it by its words instead: "Film" is not "Colombiana".
        rarest = math.log(2 + self._searcher.num_docs)
        weight = max(
            sum(map(self.rarity, self.terms(mention.name))) / rarest, NAME_WORD * (mention.last - mention.first)
        )
        return weight * (1 if mention.capitalised else UNCAPITALISED_NAME)

    def _hits(self, query: Query, limit: int) -> list[Hit]:
        with reporting_damage(self.folder):
            with TURNS.lent():  # in a large corpus this is most of the work
                hits = self._searcher.search(query, limit, count=False).hits
            return [Hit(Passage.from_document(self._searcher.doc(address)), score) for score, address in hits]


def _rarity(searcher: Searcher, folder: Path, term: str) -> float:
    """BM25's inverse document frequency. An unknown term counts as seen once, or it would rule a small corpus."""
    with reporting_damage(folder):
        frequency = max(searcher.doc_freq("body", term), 1)
    return math.log(1 + (max(searcher.num_docs - frequency, 0) + 0.5) / (frequency + 0.5))


def _as_name(searcher: Searcher, name: str, language: str) -> tuple[bool, bool]:
    """Whether some page has this name, and whether a longer name may begin with it."""
    is_name = bool(searcher.doc_freq("name", marked(name, language)))
    # Listing the names that open with one common word would take longer than trying the next.
    return is_name, " " not in name or bool(searcher.terms_with_prefix("name", f"{name} ", limit=1))


def _correction(searcher: Searcher, word: str) -> str | None:
    return nearest_word(word, partial(searcher.doc_freq, "body"))


def _term(field: str, term: str, boost: float) -> Query:
    query = Query.term_query(SCHEMA, field, term, "freq")
    return query if boost == 1 else Query.boost_query(query, boost)


def _any(clauses: list[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, clause) for clause in clauses])
