"""How far a workbook's sheets reach. Each cell between a sheet's corners takes memory to read, filled or not."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

from claimdesk.errors import BadInput
from claimdesk.readers.archives import open_member

# At 32 bytes a cell. A sheet within either limit is read.
MAX_SPANNED_CELLS = 5_000_000
MAX_SPANNED_PER_FILLED_CELL = 30
CHUNK_BYTES = 1 << 22

_FILLED_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]{0,200}?\br=["']([A-Z]{1,9})(\d{1,12})["'][^<>]{0,200}(?<!/)>""")


@dataclass(slots=True)
class _Span:
    columns: int = 0
    rows: int = 0
    filled: int = 0


def refuse_stray_cells(workbook: ZipFile) -> None:
    for span in _spans(workbook):
        if span.columns * span.rows > max(MAX_SPANNED_CELLS, MAX_SPANNED_PER_FILLED_CELL * span.filled):
            raise BadInput(
                f"A sheet is nearly empty, but stray cells make it {span.columns:,} columns by {span.rows:,} rows. "
                "Delete the rows and columns beyond the table, or save it as CSV."
            )


def _spans(workbook: ZipFile) -> Iterator[_Span]:
    for part in workbook.infolist():
        if part.filename.lower().endswith(".xml"):
            with open_member(workbook, part) as xml:
                yield from _OpenDocument(xml).spans if part.filename == "content.xml" else [_excel_span(xml)]


def _excel_span(xml: IO[bytes]) -> _Span:
    span, rest = _Span(), b""
    while chunk := xml.read(CHUNK_BYTES):
        cells = _FILLED_CELL.findall(rest + chunk)
        rest = chunk[-500:]  # a tag may straddle two chunks
        span.filled += len(cells)
        span.columns = max([span.columns, *map(_column_number, {column for column, _ in cells})])
        span.rows = max([span.rows, *(int(row) for _, row in cells)])
    return span


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


class _OpenDocument:
    """Its cells have no addresses: a row or a cell says how often it is repeated."""

    def __init__(self, xml: IO[bytes]) -> None:
        self.spans = [_Span()]
        self._row = self._column = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._take
        try:
            parser.ParseFile(xml)
        except (expat.ExpatError, ValueError, LookupError) as error:
            raise BadInput(f"It cannot be read as a workbook ({error}).") from None

    def _take(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.spans.append(_Span())
            self._row = 0
        elif tag == "table:table-row":
            self._row += int(attributes.get("table:number-rows-repeated", 1))
            self._column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._column += int(attributes.get("table:number-columns-repeated", 1))
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                span = self.spans[-1]
                span.columns = max(span.columns, self._column)
                span.rows = self._row
                span.filled += 1
