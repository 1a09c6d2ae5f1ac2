"""Excel and OpenDocument workbooks: every visible sheet that has a text column."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any
from zipfile import is_zipfile

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from claimdesk.errors import BadInput
from claimdesk.readers.archives import open_zip
from claimdesk.readers.formats import headers
from claimdesk.readers.formats.spans import refuse_stray_cells
from claimdesk.readers.rows import Item, Remark, Row, TextField, Unreadable
from claimdesk.readers.times import DATE_FIELDS, TIME_FIELDS

# A sheet is read whole. This holds for the file, and for what it unpacks to.
MAX_WORKBOOK_BYTES = 1_000_000_000
MAX_ROWS_OF_NOTES = 5


def read(content: bytes, text_field: TextField) -> Iterator[Item]:
    with _opened(content) as (workbook, shown):
        for name in workbook.sheet_names:
            if name not in shown:
                yield Remark(f"The sheet {name!r} is hidden, and was not read.")
                continue
            try:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
                yield from _read_sheet(sheet, text_field, is_the_only_one=len(shown) == 1)
            except BadInput as error:
                yield Unreadable(None, f"The sheet {name!r} was not read. {error}")


def visible_sheets(content: bytes) -> list[Any]:
    with _opened(content) as (workbook, shown):
        return [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in shown]


@contextmanager
def _opened(content: bytes) -> Iterator[tuple[CalamineWorkbook, list[str]]]:
    """The workbook, and the names of the sheets that are not hidden."""
    if is_zipfile(io.BytesIO(content)):
        _check_size(content)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        yield workbook, [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    except CalamineError as error:
        raise BadInput(f"It cannot be read as a workbook ({error}).") from None


def _read_sheet(sheet: Any, text_field: TextField, *, is_the_only_one: bool) -> Iterator[Item]:
    rows = _filled_rows(sheet)
    if not (opening := list(islice(rows, headers.MAX_ROWS_ABOVE_HEADER))):
        return
    texts = [[_text(cell) for cell in cells] for _, cells in opening]
    header = None
    if (index := headers.find_header(texts, text_field)) is not None:
        names = headers.column_names(texts[index], text_field)
        (_, header), *opening = opening[index:]
    elif is_the_only_one or len(opening) > MAX_ROWS_OF_NOTES or sum(sum(map(bool, row)) > 1 for row in texts) > 1:
        names = headers.names_without_header(texts, text_field)
        yield Remark(f"The sheet {sheet.name!r} has no header, so its column of sentences is read as the text.")
    else:
        yield Remark(f"The sheet {sheet.name!r} has only notes, and was not read.")
        return
    for number, cells in chain(opening, rows):
        if cells != header:
            yield Row(number, {name: _text(cell, name) for name, cell in zip(names, cells, strict=False) if name})


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    rows = enumerate(sheet.iter_rows(), 1) if sheet.height else ()
    return ((number, cells) for number, cells in rows if any(cell != "" and str(cell).strip() for cell in cells))


def _text(cell: Any, column: str = "") -> str:
    """Every number is a float in the file, ids too. In a column of times it keeps its point, as a count of days."""
    if not (isinstance(cell, float) and cell.is_integer()):
        return str(cell)
    is_a_day = (column in TIME_FIELDS or column in DATE_FIELDS) and 30_000 <= cell < 70_000
    return str(cell if is_a_day else int(cell))


def _check_size(content: bytes) -> None:
    with open_zip(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
            raise BadInput("The workbook is larger than the limit of 1 GB unpacked. Save it as CSV.")
        refuse_stray_cells(archive)
