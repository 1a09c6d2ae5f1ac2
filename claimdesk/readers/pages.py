"""Rows as pages of the corpus."""

import datetime
import logging
import re
from collections.abc import Iterator
from dataclasses import replace

from claimdesk.errors import BadInput
from claimdesk.language.sentences import split_sentences
from claimdesk.readers.files import STANDARD_INPUT, InputFile
from claimdesk.readers.formats import cirrus, fever, prose
from claimdesk.readers.reading import read
from claimdesk.readers.rows import Rejected, Row, TextField
from claimdesk.readers.times import read_date
from claimdesk.records.evidence import Page
from claimdesk.records.languages import ENGLISH, KNOWN
from claimdesk.text import storable

log = logging.getLogger(__name__)

MAX_TITLE_CHARACTERS = 1000
# Without headings, this is about as long as an encyclopedia's introduction.
MAX_GUESSED_LEAD = 20
OPENING_CHARACTERS = 300

TEXT = TextField(("text",), ("body", "content", "abstract", "article"))
_TITLE = ("title", "headline", "name")
# Of a heading or a quotation. Before a number, ">" may mean "more than".
_LINE_MARK = re.compile(r"^(?:#{1,6} +|> (?![\d$£€]))", re.MULTILINE)
_LISTS_MEANINGS = re.compile(
    r"\b(?:(?:may|can)(?: also)? (?:refer to|mean|stand for)|(?:commonly|often|usually) refers? to)"
    r"(?: (?:any of )?the following)? ?:"
)


def collection_name(file: InputFile) -> str:
    if file.name == STANDARD_INPUT:
        return "standard-input"
    return storable(file.folder.resolve().name if file.folder else file.path.stem) or "pages"


def read_pages(
    file: InputFile, *, lead_only: bool = False, date: datetime.date | None = None
) -> Iterator[Page | Rejected]:
    """`date` is for the pages that have none of their own."""
    passed_over = 0

    def convert(row: Row, text_field: TextField) -> Page | None:
        nonlocal passed_over
        for dialect in (cirrus, fever):
            if dialect.matches(row):
                if (standard := dialect.as_page(row)) is None:
                    return None
                row = standard
                break
        page = _page(
            _whole_file(row, row.file or file) if row.line is None and "id" not in row.fields else row, text_field
        )
        if _is_disambiguation(page):
            passed_over += 1
            return None
        page = replace(page, date=page.date or date)
        return _lead(page) if lead_only else page

    yield from read(file, convert, TEXT, plain="text")
    if passed_over:
        log.info("%s: disambiguation pages are no evidence. Passed over: %s.", file.label, f"{passed_over:,}")


def _is_disambiguation(page: Page) -> bool:
    """Such a page lists what else bears a name, so its sentences are about other subjects than its title."""
    opening = (page.sentences[0] if page.sentences else page.text)[:OPENING_CHARACTERS]
    if page.title.endswith("(disambiguation)"):
        return True
    return ":" in opening and bool(_LISTS_MEANINGS.search(split_sentences(opening)[0]))


def _whole_file(row: Row, file: InputFile) -> Row:
    """A file that is one page is known by its path, so adding it again replaces it."""
    own = {
        "id": file.relative_name,
        "title": row.first(_TITLE) or prose.title_from_name(file.path),
        "text": prose.unwrapped(row.fields["text"]) if file.path.suffix.lower() == ".txt" else row.fields["text"],
    }
    return Row(None, row.fields | own)


def _page(row: Row, text_field: TextField) -> Page:
    title, sentences = row.first(_TITLE), _strings(row, "sentences")
    text = "" if sentences else _LINE_MARK.sub("", storable(row.text(text_field)))
    if not title:
        raise BadInput('It has no "title".')
    if len(title) > MAX_TITLE_CHARACTERS:
        raise BadInput(f"Its title has {len(title):,} characters and the limit is {MAX_TITLE_CHARACTERS:,}.")
    if not text.strip() and not any(map(str.strip, sentences)):
        raise BadInput("It has no text.")
    lead, language = row.first(["lead"]) or "", row.first(["language"])
    return Page(
        title,
        text,
        sentences,
        id=row.first(["id"]),
        url=row.first(["url", "link"]),
        lead=int(lead) if lead.isdecimal() and len(lead) < 9 else None,
        aliases=_strings(row, "aliases"),
        date=read_date(row),
        language=language if language in KNOWN else None,
    )


def _strings(row: Row, name: str) -> tuple[str, ...]:
    values = row.fields.get(name) or []
    values = values.split("|") if isinstance(values, str) and name == "aliases" else values
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise BadInput(f'Its "{name}" is not a list of strings.')
    return tuple(map(storable, values))


def _lead(page: Page) -> Page:
    """The introduction: as many sentences as the page says, else those above its first heading."""
    language = page.language or ENGLISH
    if page.lead:
        sentences = (page.sentences or tuple(split_sentences(page.text, language)))[: page.lead]
    else:
        sentences = (page.sentences or _above_first_heading(page.text, language))[:MAX_GUESSED_LEAD]
    return replace(page, text="", sentences=sentences, lead=len(sentences))


def _above_first_heading(text: str, language: str) -> tuple[str, ...]:
    sentences: list[str] = []
    for line in filter(str.strip, text.split("\n")):
        if not prose.is_heading(line):
            sentences += split_sentences(line, language)
        elif sentences:
            break
    return tuple(sentences or split_sentences(text, language))
