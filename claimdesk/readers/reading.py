"""A file's rows, whatever its format."""

import io
import json
import logging
import lzma
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, Literal, TypeVar
from zipfile import BadZipFile

from isal import isal_zlib

from claimdesk.errors import BadInput
from claimdesk.readers import archives
from claimdesk.readers.files import (
    OPENING_BYTES,
    STANDARD_INPUT,
    InputFile,
    Line,
    guess_encoding,
    whole_bytes,
    whole_text,
)
from claimdesk.readers.formats import delimited, feeds, jsonl, prose, subtitles, whatsapp
from claimdesk.readers.recognition import format_by_first_line, format_by_opening
from claimdesk.readers.rows import Item, Rejected, Remark, Row, TextField, Unreadable, field_name, named_fields

if sys.version_info >= (3, 14):
    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError

log = logging.getLogger(__name__)

Record = TypeVar("Record")
Plain = Literal["text", "lines"]
Unpack = Callable[[dict[str, Any], TextField], Iterable[Row]]

# Of the blank lines that a file opens with, so many are kept as part of its text.
MAX_OPENING_LINES = 1000

_IsalError: type[Exception] = isal_zlib.error  # type: ignore[assignment]  # its stub calls the class an instance
_DAMAGED = (EOFError, zlib.error, _IsalError, lzma.LZMAError, BadZipFile, ZstdError)
# What ends the reading of one file, and of no other.
FAILURES = (BadInput, UnicodeError, OSError, *_DAMAGED)


def read(
    file: InputFile,
    convert: Callable[[Row, TextField], Record | None],
    usual: TextField,
    plain: Plain,
    unpack: Unpack = lambda value, _: [Row(None, named_fields(value))],
) -> Iterator[Record | Rejected]:
    """Convert each row. `unpack` finds the rows in a JSON object.

    `plain` says how to take a file of plain text. Plain text from a pipe is taken by lines.
    """
    text_field = TextField((field_name(file.text_field),), named=True) if file.text_field else usual

    def converted(row: Row) -> Record | Rejected | None:
        try:
            return convert(row, text_field if row.line and not row.platform else usual)
        except BadInput as error:
            return Rejected(file.label, row.line, str(error), row.id)

    plain_format = "lines" if file.name == STANDARD_INPUT else plain
    try:
        for item in _items(file, text_field, plain_format, lambda value: unpack(value, text_field)):
            match item:
                case Row():
                    item.file = file
                    if (record := converted(item)) is not None:
                        yield record
                case InputFile():
                    yield from read(item, convert, usual, plain, unpack)
                case Remark():
                    log.info("%s: %s", file.label, item.text)
                case Unreadable():
                    yield Rejected(file.label, item.line, item.cause)
    except FAILURES as error:
        yield Rejected(file.label, None, cause_of(error))


def cause_of(failure: Exception) -> str:
    """One of `FAILURES`, as it is told to the user."""
    if isinstance(failure, UnicodeError):
        return f"It cannot be decoded ({failure}). Name its encoding with --encoding."
    if isinstance(failure, _DAMAGED):
        return f"It is damaged or cut short, and the rest was not read ({failure})."
    if isinstance(failure, OSError):
        return f"It cannot be read: {failure.strerror or failure}."
    return str(failure)


def _items(file: InputFile, text_field: TextField, plain: Plain, unpack: jsonl.Unpack) -> Iterator[Item | InputFile]:
    """Libraries that are slow to import are imported when a file needs them."""
    with file.open() as stream:
        if not (opening := stream.peek(OPENING_BYTES)) and file.size is not None:
            yield Remark("It is empty.")
        match format := format_by_opening(file, opening):
            case "zip":
                yield from archives.read(file, stream)
            case "feed":
                yield from feeds.read(whole_bytes(stream, feeds.MAX_FEED_BYTES))
            case "html":
                from claimdesk.readers.formats import html

                yield html.read(whole_bytes(stream, html.MAX_PAGE_BYTES), file.encoding, file.url)
            case "xlsx":
                from claimdesk.readers.formats import spreadsheet

                yield from spreadsheet.read(whole_bytes(stream, spreadsheet.MAX_WORKBOOK_BYTES), text_field)
            case "pdf":
                from claimdesk.readers.formats import pdf

                yield from pdf.read(whole_bytes(stream, pdf.MAX_PDF_BYTES))
            case "docx":
                from claimdesk.readers.formats import word

                yield word.read_docx(whole_bytes(stream, word.MAX_FILE_BYTES))
            case "rtf":
                from claimdesk.readers.formats import word

                yield word.read_rtf(whole_bytes(stream, word.MAX_FILE_BYTES))
            case "parquet":
                from claimdesk.readers.formats import parquet

                yield from parquet.read(stream, text_field)
            case "mediawiki":
                from claimdesk.readers.formats import mediawiki

                yield from mediawiki.read(stream)
            case _:
                yield from _text_items(*_text_format(file, stream, format, text_field, plain), text_field, unpack)


def _text_format(
    file: InputFile, stream: io.BufferedReader, format: str | None, text_field: TextField, plain: Plain
) -> tuple[str, Iterator[Line]]:
    # JSON is Unicode by its standard, so a line that was cut inside a character costs only itself.
    lines = file.lines_of(stream, json.detect_encoding if format == "json" else guess_encoding)
    opening = []
    for line in lines:
        if (filled := line[1].strip()) or line[0] <= MAX_OPENING_LINES:
            opening.append(line)
        if filled:
            break
    else:
        return "lines", iter(())
    if format is None or (format == "text" and not file.format):
        delimiters = "\t" if format else delimited.DELIMITERS
        format = format_by_first_line(opening[-1][1], text_field, delimiters) or plain
    return format, chain(opening, lines)


def _text_items(format: str, lines: Iterator[Line], text_field: TextField, unpack: jsonl.Unpack) -> Iterable[Item]:
    match format:
        case "json":
            return jsonl.read(lines, unpack)
        case "csv":
            return delimited.read(lines, text_field)
        case "whatsapp":
            return whatsapp.read(lines)
        case "subtitles":
            return [subtitles.read(whole_text(lines))]
        case "lines":
            return prose.read_lines(lines)
        case "markdown":
            from claimdesk.readers.formats import markdown

            return [markdown.read(whole_text(lines))]
    return [prose.read_whole(whole_text(lines))]
