"""A PDF's text layer."""

import re
from collections.abc import Iterator
from itertools import starmap

import pypdfium2
from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

from claimdesk.errors import BadInput
from claimdesk.readers.files import Line, whole_text
from claimdesk.readers.formats.prose import unwrapped
from claimdesk.readers.rows import Remark, Row
from claimdesk.readers.times import read_time

MAX_PDF_BYTES = 500_000_000

# PDFium marks a hyphen that only breaks a word at the end of a line.
_SOFT_HYPHEN = re.compile("[\x02\ufffe]")
_PAGE_NUMBER = re.compile(r"\A\s*\d+\n|\n\d+\s*\Z")


def read(content: bytes) -> Iterator[Row | Remark]:
    scanned: list[int] = []

    def text_of(number: int, page: pypdfium2.PdfPage) -> Line:
        text = page.get_textpage().get_text_range().replace("\r\n", "\n")
        if not text.strip() and any(page.get_objects([FPDF_PAGEOBJ_IMAGE])):
            scanned.append(number)
        return number, _PAGE_NUMBER.sub("", text).strip() + "\n"

    try:
        with pypdfium2.PdfDocument(content) as document:
            text = whole_text(starmap(text_of, enumerate(document, 1)))
            made = document.get_metadata_value("CreationDate") or document.get_metadata_value("ModDate")
    except pypdfium2.PdfiumError as error:
        raise BadInput(f"The PDF cannot be opened. {error}") from None
    if not text.strip():
        raise BadInput("The PDF is a scan or has only pictures, with no text. Run it through OCR first.")
    if scanned:
        yield Remark(f"Pages that are only pictures were not read: {len(scanned):,}, from page {scanned[0]} on.")
    yield Row(None, {"text": unwrapped(_SOFT_HYPHEN.sub("", text)), "date": _day(made)})


def _day(written: str) -> str | None:
    """A PDF's times look like D:20260314093000Z. A program whose clock was not set writes 1970 or earlier."""
    time = read_time(written.removeprefix("D:")[:8])
    return time.date().isoformat() if time and time.year > 1970 else None
