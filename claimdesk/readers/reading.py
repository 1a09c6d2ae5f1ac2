"""Which format a file has, and its rows."""

import codecs
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, Literal, TypeVar

from claimdesk.errors import BadInput
from claimdesk.readers.files import STANDARD_INPUT, InputFile, Line, whole_text
from claimdesk.readers.formats import delimited, feeds, jsonl, prose, subtitles
from claimdesk.readers.rows import Rejected, Row, TextField, Unreadable, field_name, named_fields

Record = TypeVar("Record")
Plain = Literal["text", "lines"]
Unpack = Callable[[dict[str, Any], TextField], Iterable[Row]]

FORMATS = {
    "json": (".jsonl", ".ndjson", ".json", ".jsonld"),
    "csv": (".csv", ".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm", ".xls", ".ods"),
    "text": (".txt", ".text"),
    "lines": (),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "pdf": (".pdf",),
    "subtitles": (".srt", ".vtt"),
    "feed": (".rss", ".atom", ".rdf"),
    "parquet": (".parquet",),
    "mediawiki": (".xml",),
}
MAX_COLUMN_NAME_WORDS = 4

_BY_SUFFIX = {suffix: name for name, suffixes in FORMATS.items() for suffix in suffixes}
_DAMAGED = (EOFError, zlib.error, lzma.LZMAError)


def find_files(
    names: Iterable[str], format: str | None = None, encoding: str | None = None, text_field: str | None = None
) -> tuple[list[InputFile], list[Path]]:
    """The files that these names stand for, and the files in their folders that are of no known format."""
    if format is not None and format not in FORMATS:
        raise BadInput(f"There is no format {format!r}. There are: {', '.join(FORMATS)}.")
    try:
        codecs.getincrementaldecoder(encoding or "utf-8")
    except LookupError:
        raise BadInput(f"There is no encoding {encoding!r}. Common ones are utf-8, utf-16 and cp1252.") from None
    files, unknown = [], []
    for name in names:
        path = Path(name)
        if name != STANDARD_INPUT and not path.exists():
            raise BadInput(f"There is no file {name}.")
        if name == STANDARD_INPUT or not path.is_dir():
            files.append(InputFile(name, format, encoding, text_field))
            continue
        for inner in sorted(path.rglob("*")):
            if inner.is_file() and not any(part.startswith((".", "~$")) for part in inner.relative_to(path).parts):
                file = InputFile(str(inner), format, encoding, text_field, folder=path)
                if format or _by_suffix(file):
                    files.append(file)
                else:
                    unknown.append(inner)
    return files, unknown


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
    text_field = TextField((field_name(file.text_field),)) if file.text_field else usual
    try:
        plain = "lines" if file.name == STANDARD_INPUT else plain
        for row in _rows(file, text_field, plain, lambda value: unpack(value, text_field)):
            if isinstance(row, Unreadable):
                yield Rejected(file.label, row.line, row.cause)
                continue
            try:
                if (record := convert(row, text_field if row.line and not row.platform else usual)) is not None:
                    yield record
            except BadInput as error:
                yield Rejected(file.label, row.line, str(error), row.id)
    except BadInput as error:
        yield Rejected(file.label, None, str(error))
    except UnicodeError as error:
        yield Rejected(file.label, None, f"It cannot be decoded ({error}). Name its encoding with --encoding.")
    except _DAMAGED as error:
        yield Rejected(file.label, None, f"It is damaged or cut short, and the rest was not read ({error}).")
    except OSError as error:
        yield Rejected(file.label, None, f"It cannot be read: {error.strerror or error}.")


def _by_suffix(file: InputFile) -> str | None:
    # The parts of a large dump are named like "articles1.xml-p1p41242.bz2".
    return _BY_SUFFIX.get(file.path.suffix.lower().partition("-")[0])


def _rows(file: InputFile, text_field: TextField, plain: Plain, unpack: jsonl.Unpack) -> Iterator[Row | Unreadable]:
    format = file.format or _by_suffix(file)
    if format in ("html", "pdf", "xlsx", "feed", "parquet", "mediawiki"):
        yield from _binary_rows(file, format, text_field)
        return
    lines, opening = file.lines(), []
    for line in lines:
        opening.append(line)
        if line[1].strip():
            break
    else:
        return
    first = opening[-1][1]
    if not file.format and format in (None, "text"):
        format = _by_content(first, text_field, delimiters="\t" if format else delimited.DELIMITERS) or plain
    if format == "json":
        yield from (jsonl.read_array if jsonl.spans_lines(first) else jsonl.read_lines)(chain(opening, lines), unpack)
    else:
        yield from _text_rows(chain(opening, lines), format, text_field)


def _by_content(first_line: str, text_field: TextField, delimiters: str) -> str | None:
    if first_line.lstrip().startswith(('{"', '{ "')) or jsonl.spans_lines(first_line):
        return "json"
    if first_line.startswith("WEBVTT"):
        return "subtitles"
    if first_line.lstrip().lower().startswith(("<?xml", "<!doctype html", "<html", "<rss", "<feed")):
        raise BadInput("It is HTML or XML, and its name does not say which. Give --format html or --format feed.")
    delimiter, names = delimited.split_header(first_line)
    is_header = any(name in text_field for name in names) and all(n.count("_") < MAX_COLUMN_NAME_WORDS for n in names)
    return "csv" if is_header and delimiter in delimiters else None


def _text_rows(lines: Iterator[Line], format: str | None, field: TextField) -> Iterable[Row | Unreadable]:
    match format:
        case "subtitles":
            return [subtitles.read(whole_text(lines))]
        case "csv":
            return delimited.read_table(lines, field)
        case "lines":
            return prose.read_lines(lines)
        case "markdown":
            from claimdesk.readers.formats import markdown

            return [markdown.read(whole_text(lines))]
    return [prose.read_whole(whole_text(lines))]


def _binary_rows(file: InputFile, format: str, text_field: TextField) -> Iterator[Row]:
    """These formats' libraries are slow to import, so each is imported when a file needs it."""
    with file.open() as stream:
        if format == "html":
            from claimdesk.readers.formats import html

            yield html.read(stream.read(html.MAX_PAGE_BYTES + 1), file.encoding, file.url)
        elif format == "xlsx":
            from claimdesk.readers.formats import spreadsheet

            yield from spreadsheet.read(stream.read(spreadsheet.MAX_WORKBOOK_BYTES + 1), text_field)
        elif format == "feed" or (format == "mediawiki" and feeds.is_xml_feed(stream.peek(4096)[:4096])):
            yield from feeds.read(stream.read(feeds.MAX_FEED_BYTES + 1))
        elif format == "pdf":
            from claimdesk.readers.formats import pdf

            yield pdf.read(stream.read(pdf.MAX_PDF_BYTES + 1))
        elif format == "parquet":
            from claimdesk.readers.formats import parquet

            yield from parquet.read(stream, text_field)
        else:
            from claimdesk.readers.formats import mediawiki

            yield from mediawiki.read(stream)
