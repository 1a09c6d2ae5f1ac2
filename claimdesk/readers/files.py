"""A file, a member of an archive or standard input, compressed or not, as bytes or numbered lines."""

import io
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import chardet
from xopen import xopen

from claimdesk.errors import BadInput

log = logging.getLogger(__name__)

STANDARD_INPUT = "-"
# Room for the longest document with every character escaped.
MAX_LINE_CHARACTERS = 16_000_000
# A JSON array or a chat is read whole, and an array may well be one line.
MAX_WHOLE_CHARACTERS = 200_000_000
# Twice the rows of a spreadsheet, which may save all of its empty ones.
MAX_BLANK_LINES = 2_100_000
# How much of a file tells its encoding and format.
OPENING_BYTES = 1 << 20
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")

Line = tuple[int, str]

_UNDECODED = re.compile("[\udc80-\udcff]")
# What Excel and Notepad save. With more to choose from, a short file's pound sign is taken for a Greek letter.
_ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1250 cp1251 cp1253 cp1256".split()


@dataclass
class InputFile:
    """`folder` is the folder that the user named, if this file was found in one. `url` is where it was fetched."""

    name: str
    format: str | None = None
    encoding: str | None = None
    text_field: str | None = None
    folder: Path | None = None
    url: str | None = None
    _raw: BinaryIO | None = field(default=None, init=False, repr=False)

    @property
    def label(self) -> str:
        return "standard input" if self.name == STANDARD_INPUT else self.url or self.name

    @property
    def path(self) -> Path:
        """The file's path as it would be uncompressed."""
        path = Path(self.name)
        return path.with_suffix("") if path.suffix.lower() in COMPRESSED else path

    @property
    def relative_name(self) -> str:
        """Its path within the folder or archive that the user named."""
        path = Path(self.name)
        return path.relative_to(self.folder or path.parent).as_posix()

    @property
    def lasting_path(self) -> Path | None:
        """Where the same file will be found next time. None for a pipe."""
        return None if self.size is None else self.path.resolve()

    @property
    def size(self) -> int | None:
        """None for a pipe, which can be read only once."""
        path = Path(self.name)
        return path.stat().st_size if self.name != STANDARD_INPUT and path.is_file() else None

    @property
    def bytes_read(self) -> int:
        try:
            return self._raw.tell() if self._raw else 0
        except (OSError, ValueError):  # a pipe, or read to its end and closed
            return self.size or 0

    @contextmanager
    def open(self) -> Iterator[io.BufferedReader]:
        with self._open_raw() as raw, xopen(raw, "rb", threads=0) as stream:
            self._raw = raw
            yield stream  # type: ignore[misc]

    def _open_raw(self) -> BinaryIO:
        piped = self.name == STANDARD_INPUT
        # Not sys.stdin: a thread that still waits on that aborts the interpreter at exit.
        return open(0 if piped else self.name, "rb", OPENING_BYTES, closefd=not piped)

    def lines(self) -> Iterator[Line]:
        with self.open() as stream:
            yield from self.lines_of(stream, guess_encoding)

    def lines_of(self, stream: io.BufferedReader, guess: Callable[[bytes], str]) -> Iterator[Line]:
        """A line over every limit comes out cut just past the largest, for `fault` to find."""
        encoding = self.encoding or guess(stream.peek(OPENING_BYTES))
        if not self.encoding and not encoding.lower().startswith("utf"):
            log.info("%s is not UTF-8, and is read as %s. If that is wrong, give --encoding.", self.label, encoding)
        text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
        number = last_filled = 0
        while line := text.readline(MAX_WHOLE_CHARACTERS + 1):
            number += 1
            if not line.isspace():
                last_filled = number
            elif number - last_filled > MAX_BLANK_LINES:
                raise BadInput(f"It has over {MAX_BLANK_LINES:,} blank lines in a row, and the rest was not read.")
            yield number, line.lstrip("\ufeff")  # joined files have a byte order mark each
            while len(line) > MAX_WHOLE_CHARACTERS and not line.endswith("\n"):
                line = text.readline(MAX_WHOLE_CHARACTERS + 1)


def guess_encoding(opening: bytes) -> str:
    found = chardet.detect(opening, include_encodings=_ENCODINGS, max_bytes=OPENING_BYTES)["encoding"]
    return "utf-8" if found in (None, "ascii") else found


def fault(text: str, limit: int | None = None) -> str | None:
    """Why this line, or run of lines, cannot be used."""
    if len(text) > (limit := limit or MAX_LINE_CHARACTERS):
        return f"It is longer than the limit of {limit:,} characters. Split it into parts."
    if not text.isascii() and _UNDECODED.search(text):
        return "It is not valid UTF-8. Save the file as UTF-8, or name its encoding, such as --encoding cp1252."
    return None


def whole_text(lines: Iterator[Line], limit: int = MAX_LINE_CHARACTERS) -> str:
    text = io.StringIO()
    for number, line in lines:
        if cause := fault(line, limit):
            raise BadInput(f"Line {number:,} cannot be read. {cause}")
        text.write(line)
        if text.tell() > limit:
            raise BadInput(f"It is longer than the limit of {limit:,} characters. Split it into parts.")
    return text.getvalue()


def whole_bytes(stream: BinaryIO, limit: int) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(OPENING_BYTES):
        content.write(chunk)
        if content.tell() > limit:
            raise BadInput(f"It is larger than the limit of {limit // 1_000_000:,} MB. Split it into parts.")
    return content.getvalue()
