"""Rows as documents."""

from collections.abc import Iterator
from dataclasses import dataclass

from claimdesk.readers.formats import read
from claimdesk.readers.rows import Rejected, Row, TextField
from claimdesk.readers.source import Source
from claimdesk.readers.times import read_time
from claimdesk.records import Document
from claimdesk.text import document_text

OTHER_TEXT_FIELDS = ("full_text", "content", "body", "message", "post", "post_text", "tweet", "tweet_text", "statement")
_TEXT = TextField(("text",), ("claim", *OTHER_TEXT_FIELDS))
_AUTHOR = ("author", "username", "user_name", "screen_name", "user", "handle", "speaker")
_TIME = ("time", "created_at", "timestamp", "datetime", "published", "published_at", "created", "date")
_URL = ("url", "link", "permalink")


@dataclass(slots=True)
class DocumentRow:
    id: str | int | None
    document: Document


def read_documents(source: Source) -> Iterator[DocumentRow | Rejected]:
    return read(source, _document, _TEXT, plain="text")


def _document(row: Row, text_field: TextField) -> DocumentRow:
    text, given_id, written = document_text(row.text(text_field)), row.id, row.first(_TIME)
    if written and len(written) <= len("12:00:00 PM") and ":" in written and (day := row.first(["date"])):
        written = f"{day} {written}"  # a spreadsheet with a column for each
    time = read_time(written) if written else None
    document = Document(
        text,
        id=None if given_id is None else str(given_id),
        author=row.first(_AUTHOR),
        time=time,
        url=row.first(_URL),
        written_time=None if time else written,
    )
    return DocumentRow(given_id, document)
