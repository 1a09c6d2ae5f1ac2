"""A file as what it adds to the corpus: its pages, its tables, or both."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

from claimdesk.errors import BadInput
from claimdesk.readers import archives
from claimdesk.readers.files import OPENING_BYTES, InputFile, whole_bytes
from claimdesk.readers.formats import prose
from claimdesk.readers.formats.headers import MAX_ROWS_ABOVE_HEADER
from claimdesk.readers.pages import TEXT, read_pages
from claimdesk.readers.reading import FAILURES, cause_of
from claimdesk.readers.recognition import format_by_opening
from claimdesk.readers.rows import Rejected, Remark, Unreadable, field_name
from claimdesk.readers.tables import descriptions, grids, sdmx
from claimdesk.readers.tables.cells import is_figure, text_of
from claimdesk.readers.tables.descriptions import Corrections, Description
from claimdesk.readers.tables.figures import read_grid
from claimdesk.readers.tables.grids import Grid
from claimdesk.records.evidence import Page
from claimdesk.records.tables import Table

log = logging.getLogger(__name__)

# Of the first lines of a text file, so many must hold tabs for it to be a sheet that was saved as text.
MIN_TABBED_SHARE = 0.7

Found = Page | Table | Rejected


@dataclass(frozen=True, slots=True)
class TrustedReader:
    """A file is a table if it has figures and no column of text. `as_table` says so of a pipe, which is read once."""

    corrections: Corrections = field(default_factory=Corrections)
    lead_only: bool = False
    as_table: bool = False

    def read(self, file: InputFile) -> Iterator[Found]:
        try:
            yield from self._read(file)
        except FAILURES as error:
            yield Rejected(file.label, None, cause_of(error))

    def _read(self, file: InputFile) -> Iterator[Found]:
        is_member = isinstance(file, archives.Member)
        if file.size is None and not is_member:
            yield from self._tables(file, grids.of_lines(file.lines())) if self.as_table else self._pages(file)
        elif descriptions.is_companion(file):
            if file.path.name == descriptions.PACKAGE and not (file.folder or is_member):
                for resource in descriptions.resources(file):
                    yield from self.read(resource)
        else:
            yield from self._by_format(file)

    def _by_format(self, file: InputFile) -> Iterator[Found]:
        with file.open() as stream:
            format = format_by_opening(file, stream.peek(OPENING_BYTES))
            if format == "zip":
                for item in archives.read(file, stream):
                    yield from self.read(item) if isinstance(item, InputFile) else _reported(file, item)
                return
        if format == "xlsx":
            yield from self._workbook(file)
        elif format in ("html", "docx"):
            yield from self._page_with_tables(file, format)
        elif format in ("csv", "text", None) and (self.as_table or _opens_as_a_table(file, format)):
            yield from self._tables(file, grids.of_lines(file.lines()))
        else:
            yield from self._pages(file)

    def _pages(self, file: InputFile) -> Iterator[Page | Rejected]:
        return read_pages(file, lead_only=self.lead_only, date=self.corrections.date)

    def _tables(self, file: InputFile, grid: Grid, where: str = "") -> Iterator[Table | Rejected]:
        if not grid.sample:
            raise BadInput("It is empty.")
        known = descriptions.described_beside(file)
        if sdmx.is_sdmx(grid):
            grid, known = sdmx.as_plain(grid)
        else:
            name = re.sub(r"[\d()]{2,}", "", prose.title_from_name(file.path)).strip(" -") if file.name != "-" else ""
            known = replace(known, headings=(*known.headings, grid.name, name))
        for item in read_grid(grid, known, self.corrections):
            if isinstance(item, Table):
                yield item
            else:
                yield from _reported(file, item, where)

    def _workbook(self, file: InputFile) -> Iterator[Found]:
        from claimdesk.readers.formats import spreadsheet

        with file.open() as stream:
            content = whole_bytes(stream, spreadsheet.MAX_WORKBOOK_BYTES)
        sheets = [grids.of_sheet(sheet) for sheet in spreadsheet.visible_sheets(content)]
        tables = list(filter(_has_figures, sheets))
        if not tables or (not self.as_table and any(_has_text(file, grid) for grid in sheets)):
            yield from self._pages(file)
            return
        for grid in tables:
            try:
                yield from self._tables(file, grid, f"In the sheet {grid.name!r}: ")
            except BadInput as error:
                yield Rejected(file.label, None, f"The sheet {grid.name!r} was not read. {error}")

    def _page_with_tables(self, file: InputFile, format: str) -> Iterator[Found]:
        """A page's tables are often not statistics, so one that is not understood is left as the page's text."""
        from claimdesk.readers.formats import html, word

        found = list(self._pages(file))
        page = next((item for item in found if isinstance(item, Page)), None)
        tables: list[Table] = []
        with suppress(*FAILURES), file.open() as stream:  # reading its page has met the same failure
            content = whole_bytes(stream, html.MAX_PAGE_BYTES if format == "html" else word.MAX_FILE_BYTES)
            markup = html.markup_of(content, file.encoding) if format == "html" else word.tables_markup(content)
            known = Description(headings=(page.title,), url=page.url, date=page.date) if page else Description()
            for grid in filter(_has_figures, grids.of_markup(markup)):
                try:
                    items = list(read_grid(grid, known, self.corrections))
                except BadInput as error:
                    log.info("%s: a table in it is read only as text. %s", file.label, error)
                    continue
                for item in items:
                    if isinstance(item, Table):
                        tables.append(item)
                    else:
                        log.info("%s: %s", file.label, item.text if isinstance(item, Remark) else item.cause)
        yield from found if page or not tables else ()
        yield from tables


def _reported(file: InputFile, item: Unreadable | Remark, where: str = "") -> Iterator[Rejected]:
    if isinstance(item, Remark):
        log.info("%s: %s%s", file.label, where, item.text)
    else:
        yield Rejected(file.label, item.line, where + item.cause)


def _opens_as_a_table(file: InputFile, format: str | None) -> bool:
    lines = list(islice((line for line in file.lines() if line[1].strip()), 2 * MAX_ROWS_ABOVE_HEADER))
    if format != "csv" and sum("\t" in line.strip() for _, line in lines) < max(MIN_TABBED_SHARE * len(lines), 2):
        return False
    try:
        grid = grids.of_lines(iter(lines))
    except BadInput:  # the reader of pages reports such rows one by one
        return False
    return _has_figures(grid) and not _has_text(file, grid)


def _has_figures(grid: Grid) -> bool:
    return any(is_figure(cell) for row in grid.sample for cell in row.cells[1:])


def _has_text(file: InputFile, grid: Grid) -> bool:
    """Whether it has the header of a file of pages."""
    rows = ([field_name(text_of(cell)) for cell in row.cells] for row in grid.sample[:MAX_ROWS_ABOVE_HEADER])
    return bool(file.text_field) or any(name in TEXT or name == "sentences" for names in rows for name in names)
