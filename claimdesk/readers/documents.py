"""Rows as documents."""

from collections.abc import Iterator
from dataclasses import dataclass

from claimdesk.readers.files import InputFile
from claimdesk.readers.platforms import posts
from claimdesk.readers.reading import read
from claimdesk.readers.rows import AUTHOR_FIELDS, URL_FIELDS, Rejected, Row, TextField, dig
from claimdesk.readers.times import read_time, written_time
from claimdesk.records.documents import AccountChange, Deletion, Document
from claimdesk.text import document_text, storable

OTHER_TEXT_FIELDS = ("full_text", "content", "body", "message", "post", "post_text", "tweet", "tweet_text", "statement")
_TEXT = TextField(("text",), ("claim", *OTHER_TEXT_FIELDS))


@dataclass(slots=True)
class DocumentRow:
    id: str | int | None
    document: Document


def read_documents(file: InputFile) -> Iterator[DocumentRow | Rejected]:
    return (row for row in read_changes(file) if isinstance(row, DocumentRow | Rejected))


def read_changes(file: InputFile) -> Iterator[DocumentRow | Deletion | AccountChange | Rejected]:
    """A recorded stream holds deletions too, and news of accounts."""

    def convert(row: Row, text_field: TextField) -> DocumentRow | Deletion | AccountChange:
        return row.account or as_change(row, text_field)

    return read(file, convert, _TEXT, plain="text", unpack=posts.unpack)


def as_change(row: Row, text_field: TextField = _TEXT) -> DocumentRow | Deletion:
    if row.deleted and row.platform and row.key:
        return Deletion(row.platform, row.key)
    text, given_id, written = document_text(row.text(text_field)), row.id, written_time(row)
    time = read_time(written) if written else None
    document = Document(
        text or document_text(row.first(["image_text"]) or ""),  # CrowdTangle's reading of a picture
        id=row.key or (None if given_id is None else str(given_id)),
        author=author_of(row),
        time=time,
        url=row.first(URL_FIELDS),
        platform=row.platform if row.key else None,
        written_time=None if time else written,
        cues=row.cues,
    )
    return DocumentRow(given_id, document)


def author_of(row: Row) -> str | None:
    if name := row.first(AUTHOR_FIELDS):
        return name
    if account := row.fields.get("author") or row.fields.get("user"):
        names = (dig(account, name) for name in ("username", "screen_name", "handle", "name"))
        return next(map(storable, filter(None, names)), None)
    return None
