"""The index's unit: a run of one page's sentences, so that a book costs a search no more than a note."""

import datetime
import hashlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

import orjson
import tantivy

from claimdesk.language.identification import SAMPLE_CHARACTERS, language_of
from claimdesk.language.locales import locale
from claimdesk.language.sentences import fitting_pieces, split_sentences
from claimdesk.language.terms import page_names, terms
from claimdesk.records.evidence import Page, Sentence
from claimdesk.records.languages import ENGLISH, ENGLISH_ALONE

PROVIDER = "corpus"
PASSAGE_SENTENCES = 48


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for field in ("page", "collection", "opens", "version"):
        builder.add_text_field(field, tokenizer_name="raw", index_option="basic")
    # Tantivy skips blocks of weak hits only when every field of a query has frequencies.
    builder.add_text_field("name", tokenizer_name="raw", index_option="freq")
    builder.add_text_field("title", tokenizer_name="whitespace", index_option="freq")
    builder.add_text_field("body", tokenizer_name="whitespace", index_option="freq")
    builder.add_bytes_field("passage", stored=True)
    return builder.build()


SCHEMA = _schema()


@dataclass(frozen=True, slots=True)
class Passage:
    """`terms` has each sentence's terms with a space on both sides, ready for substring tests.

    `positions` numbers the sentences as their source did, where that is not simply in order.
    `date` is the page's own, else the day it was added. Passages of format 1 have none.
    """

    page: str
    title: str
    url: str | None
    names: list[str]
    lead: int | None
    offset: int
    sentences: list[str]
    terms: list[str]
    before: str
    after: str
    positions: list[int] | None = None
    date: datetime.date | None = None
    language: str = ENGLISH

    def sentence(self, index: int) -> Sentence:
        before = self.sentences[index - 1] if index else self.before
        after = self.sentences[index + 1] if index + 1 < len(self.sentences) else self.after
        position = self.positions[index] if self.positions else self.offset + index
        return Sentence(self.title, self.sentences[index], self.url, before, after, position, self.date, PROVIDER)

    def to_document(self, collection: str, version: str) -> tantivy.Document:
        document = tantivy.Document()
        title = " ".join(index_terms(self.title, self.language))
        document.add_text("page", self.page)
        document.add_text("collection", collection)
        document.add_text("version", version)
        if self.offset == 0:
            document.add_text("opens", collection)
        for name in self.names:
            document.add_text("name", marked(name, self.language))
        document.add_text("title", title if self.language == ENGLISH else f"{title} {_title_key(self.title)}")
        document.add_text("body", title + "".join(self.terms))
        document.add_bytes("passage", orjson.dumps(self))
        return document

    @classmethod
    def from_document(cls, document: tantivy.Document) -> "Passage":
        stored = orjson.loads(document["passage"][0])
        date = stored.pop("date", None)
        return cls(**stored, date=date and datetime.date.fromisoformat(date))


def marked(term: str, language: str) -> str:
    """A term or a name carries its language's code, so that a search finds pages in its own language only."""
    return term if language == ENGLISH else f"{term}:{language}"


def index_terms(text: str, language: str) -> list[str]:
    return terms(text) if language == ENGLISH else [marked(term, language) for term in locale(language).terms(text)]


def titled(title: str) -> tantivy.Query:
    """The passages that may have this title, in any language."""
    in_english = [_in_title(tantivy.Occur.Must, term) for term in terms(title)]
    english = tantivy.Query.boolean_query([(tantivy.Occur.Must, tantivy.Query.all_query()), *in_english])
    return tantivy.Query.boolean_query(
        [(tantivy.Occur.Should, english), _in_title(tantivy.Occur.Should, _title_key(title))]
    )


def _in_title(occur: tantivy.Occur, term: str) -> tuple[tantivy.Occur, tantivy.Query]:
    return occur, tantivy.Query.term_query(SCHEMA, "title", term, "basic")


def _title_key(title: str) -> str:
    return f"title:{hashlib.blake2b(title.encode(), digest_size=8).hexdigest()}"


def with_languages(pages: Iterable[Page], languages: Collection[str]) -> Iterable[Page]:
    """Each page with the language of its text. A desk that has only English takes every page for English."""
    if tuple(languages) == ENGLISH_ALONE:
        return pages
    return (replace(page, language=page.language or language_of(_opening(page), languages)) for page in pages)


def _opening(page: Page) -> str:
    return page.text[:SAMPLE_CHARACTERS] or " ".join(page.sentences[:PASSAGE_SENTENCES])


def page_key(page: Page, collection: str) -> str:
    """Within its collection a page is known by its id, else its URL, else its title."""
    known_by = ("id", page.id) if page.id else ("url", page.url) if page.url else ("title", page.title)
    return hashlib.blake2b(orjson.dumps([collection, *known_by]), digest_size=12).hexdigest()


def _numbered_sentences(page: Page) -> tuple[list[str], list[int] | None]:
    if not page.sentences:
        return split_sentences(page.text, page.language or ENGLISH), None
    numbered = [(piece, position) for position, given in enumerate(page.sentences) for piece in fitting_pieces(given)]
    return [piece for piece, _ in numbered], [position for _, position in numbered]


def passages(page: Page, collection: str) -> Iterator[Passage]:
    sentences, positions = _numbered_sentences(page)
    key, names = page_key(page, collection), page_names(page.title, page.aliases)
    language = page.language or ENGLISH
    for offset in range(0, len(sentences), PASSAGE_SENTENCES):
        end = offset + PASSAGE_SENTENCES
        yield Passage(
            page=key,
            title=page.title,
            url=page.url,
            names=names,
            lead=page.lead,
            offset=offset,
            sentences=sentences[offset:end],
            terms=[f" {' '.join(index_terms(sentence, language))} " for sentence in sentences[offset:end]],
            before=sentences[offset - 1] if offset else "",
            after=sentences[end] if end < len(sentences) else "",
            positions=positions and positions[offset:end],
            date=page.date or datetime.datetime.now(datetime.UTC).date(),
            language=language,
        )
