"""A PDF's text layer."""

import re

import pypdfium2

from claimdesk.errors import BadInput
from claimdesk.readers.files import whole_text
from claimdesk.readers.formats.prose import unwrapped
from claimdesk.readers.rows import Row
from claimdesk.readers.times import read_time

MAX_PDF_BYTES = 500_000_000

# PDFium marks a hyphen that only breaks a word at the end of a line.
_SOFT_HYPHEN = re.compile("[\x02\ufffe]")
_PAGE_NUMBER = re.compile(r"\A\s*\d+\n|\n\d+\s*\Z")


def read(content: bytes) -> Row:
    if len(content) > MAX_PDF_BYTES:
        raise BadInput(f"The PDF is larger than the limit of {MAX_PDF_BYTES // 1_000_000} MB.")
    try:
        with pypdfium2.PdfDocument(content) as document:
            pages = (page.get_textpage().get_text_range().replace("\r\n", "\n") for page in document)
            text = whole_text(enumerate((_PAGE_NUMBER.sub("", page).strip() + "\n" for page in pages), 1))
            made = document.get_metadata_value("CreationDate") or document.get_metadata_value("ModDate")
    except pypdfium2.PdfiumError as error:
        raise BadInput(f"The PDF cannot be opened. {error}") from None
    if not text.strip():
        raise BadInput("The PDF has no text, only pictures. Run it through OCR first.")
    return Row(None, {"text": unwrapped(_SOFT_HYPHEN.sub("", text)), "date": _day(made)})


def _day(written: str) -> str | None:
    """A PDF's times look like D:20260314093000Z. A program whose clock was not set writes 1970 or earlier."""
    time = read_time(written.removeprefix("D:")[:8])
    return time.date().isoformat() if time and time.year > 1970 else None
