"""Excel and OpenDocument workbooks: every visible sheet that has a text column."""

import io
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from claimdesk.errors import BadInput
from claimdesk.readers.formats.delimited import MAX_LINES_ABOVE_HEADER, text_column
from claimdesk.readers.rows import Row, TextField, field_name
from claimdesk.readers.times import DATE_FIELDS, TIME_FIELDS

# A sheet is read whole. This holds for the file, and for what it unpacks to.
MAX_WORKBOOK_BYTES = 1_000_000_000


def read(content: bytes, text_field: TextField) -> Iterator[Row]:
    stream = io.BytesIO(content)
    widest: list[str] = []
    found = False
    try:
        parts = zipfile.ZipFile(stream).infolist() if zipfile.is_zipfile(stream) else []
        if max(len(content), sum(part.file_size for part in parts)) > MAX_WORKBOOK_BYTES:
            raise BadInput("The workbook is larger than the limit of 1 GB unpacked. Save it as CSV.")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for sheet in (sheet for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible):
            rows = _filled_rows(workbook.get_sheet_by_name(sheet.name, load_merged_cells=False))
            for _, header in islice(rows, MAX_LINES_ABOVE_HEADER):
                names = [field_name(str(cell)) for cell in header]
                widest = max(widest, list(filter(None, names)), key=len)
                if any(name in text_field for name in names):
                    text_column(names, text_field)
                    found = True
                    yield from (Row(n, dict(map(_field, names, cells))) for n, cells in rows if cells != header)
                    break
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BadInput(f"It cannot be read as a workbook ({error}).") from None
    if widest and not found:
        text_field.among(widest)  # fails, and lists the columns


def _filled_rows(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    rows = enumerate(sheet.iter_rows(), 1) if sheet.height else ()
    return ((number, cells) for number, cells in rows if any(str(cell).strip() for cell in cells))


def _field(name: str, cell: Any) -> tuple[str, str]:
    """Every number is a float in the file, ids too. In a column of times it keeps its point, as a count of days."""
    is_time = name in TIME_FIELDS or name in DATE_FIELDS
    whole = isinstance(cell, float) and cell.is_integer() and not (is_time and 30_000 <= cell < 70_000)
    return name, str(int(cell) if whole else cell)
