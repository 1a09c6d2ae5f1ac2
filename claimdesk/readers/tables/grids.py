"""Rows of cells, from a CSV file, a sheet of a workbook, or a table in a page."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from claimdesk.errors import BadInput
from claimdesk.readers.files import Line, fault
from claimdesk.readers.formats import delimited
from claimdesk.readers.tables.cells import Cell, Decimal

# A grid's layout is told from so many rows, and the rest are read as they come.
SAMPLE_ROWS = 1000
DELIMITER_LINES = 40
MAX_SPAN = 50

_SDMX_INNER_DELIMITER = re.compile(r"(?<=^STRUCTURE)\[.\]")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class GridRow(NamedTuple):
    line: int
    cells: list[Cell]


@dataclass(frozen=True, slots=True)
class Grid:
    """Its filled rows: those of the `sample`, then the `rest`. A sheet has a `name`, and a page's table `headings`.

    `decimal` is the decimal mark that is usual in its format, if one is.
    """

    sample: list[GridRow]
    rest: Iterator[GridRow]
    decimal: Decimal | None = "."
    name: str = ""
    headings: tuple[str, ...] = ()

    @classmethod
    def of(cls, rows: Iterator[GridRow], **details: Any) -> "Grid":
        filled = (row for row in rows if any(not isinstance(cell, str) or cell.strip() for cell in row.cells))
        return cls(list(islice(filled, SAMPLE_ROWS)), filled, **details)


def of_lines(lines: Iterator[Line]) -> Grid:
    filled = islice((line for line in lines if line[1].strip()), DELIMITER_LINES)
    opening = [(number, _SDMX_INNER_DELIMITER.sub("", line)) for number, line in filled]

    def evenness(delimiter: str) -> tuple[int, bool]:
        """Decimal commas can look like delimiters too, but the header has none."""
        widths = Counter(len(record.cells or ()) for record in delimited.records(iter(opening), delimiter))
        return max((count for width, count in widths.items() if width > 1), default=0), delimiter != ","

    delimiter = max(delimited.DELIMITERS, key=evenness)
    padded = delimiter != "\t" and any(f'{delimiter} "' in line for _, line in opening)

    def rows() -> Iterator[GridRow]:
        for line, raw, cells in delimited.records(chain(opening, lines), delimiter, padded=padded):
            if (cause := fault(raw)) or cells is None:
                raise BadInput(f"Line {line:,} cannot be read. {cause or 'A quotation mark is out of place.'}")
            yield GridRow(line, list(cells))

    return Grid.of(rows(), decimal=None if delimiter == ";" else ".")


def of_sheet(sheet: Any) -> Grid:
    def cell(value: object) -> Cell:
        return float(value) if isinstance(value, int | float) and not isinstance(value, bool) else str(value)

    rows = enumerate(sheet.iter_rows(), 1) if sheet.height else ()
    return Grid.of((GridRow(line, [*map(cell, cells)]) for line, cells in rows), name=sheet.name)


def of_markup(html: str) -> Iterator[Grid]:
    """Each table that holds no other, under its caption, or else under the heading or short paragraph before it."""
    if "<table" not in html.lower():
        return
    from lxml import etree  # type: ignore[import-untyped]

    root = etree.fromstring(html.encode(errors="replace"), etree.HTMLParser(encoding="utf-8", remove_comments=True))
    if root is None:
        return
    etree.strip_elements(root, "script", "style", "nav", "footer", "aside", with_tail=False)
    above: dict[str, str] = {}
    for element in root.iter("title", "table", *_HEADINGS):
        if element.tag != "table":
            above = {tag: text for tag, text in above.items() if tag == "title" or tag < element.tag}
            above[element.tag] = _words(element)
        elif element.find(".//table") is None:
            caption = element.find("caption")
            caption = element.getprevious() if caption is None else caption
            own = [_words(caption)] if caption is not None and _is_caption(caption) else []
            yield Grid.of(_table_rows(element), headings=tuple(filter(None, [*own, *reversed(above.values())])))


def _is_caption(element: Any) -> bool:
    return element.tag in ("caption", "figcaption") or (element.tag == "p" and _words(element).startswith("Table"))


def _table_rows(table: Any) -> Iterator[GridRow]:
    """A cell that spans rows is repeated in each, and one that spans columns is followed by empty ones."""
    spanning: dict[int, tuple[int, str]] = {}
    for line, row in enumerate(table.iter("tr"), 1):
        cells: list[Cell] = []
        for cell in row.iterchildren("td", "th"):
            while (span := spanning.get(len(cells))) and span[0] >= line:
                cells.append(span[1])
            last_line = line + _span(cell, "rowspan") - 1
            for text in [_words(cell), *[""] * (_span(cell, "colspan") - 1)]:
                spanning[len(cells)] = (last_line, text)
                cells.append(text)
        yield GridRow(line, cells)


def _span(cell: Any, attribute: str) -> int:
    written = re.fullmatch(r"[1-9]\d{0,3}", cell.get(attribute, "").strip())
    return min(int(written[0]), MAX_SPAN) if written else 1


def _words(element: Any) -> str:
    return " ".join(_text(element).split())


def _text(element: Any) -> str:
    text = element.text or ""
    if text and element.tag == "sup":  # or a note's mark would become a digit
        text = f"[{text.strip().strip('[] ')}]"
    text += "".join(_text(child) + (child.tail or "") for child in element)
    return f"{text} " if element.tag in ("br", "p") else text
