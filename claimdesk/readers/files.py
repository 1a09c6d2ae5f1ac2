"""A file or standard input, compressed or not, as bytes or numbered lines."""

import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from claimdesk.errors import BadInput

STANDARD_INPUT = "-"
# Room for the longest document with every character escaped.
MAX_LINE_CHARACTERS = 16_000_000
COMPRESSED = (".gz", ".bz2", ".xz", ".zst")

Line = tuple[int, str]

_UNDECODED = re.compile("[\udc80-\udcff]")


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
        piped = self.name == STANDARD_INPUT
        # Not sys.stdin: a thread that still waits on that aborts the interpreter at exit.
        with open(0 if piped else self.name, "rb", closefd=not piped) as raw, xopen(raw, "rb", threads=0) as stream:
            self._raw = raw
            yield stream  # type: ignore[misc]

    def lines(self) -> Iterator[Line]:
        """A line over the limit comes out cut just past it, for `fault` to find."""
        with self.open() as stream:
            encoding = self.encoding or json.detect_encoding(stream.peek(4))
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape")
            number = 0
            while line := text.readline(MAX_LINE_CHARACTERS + 1):
                number += 1
                if number == 1 and "\0" in line and _UNDECODED.search(line):
                    raise BadInput("This is not a text file. Save it as CSV, JSON Lines or plain text.")
                yield number, line.lstrip("\ufeff")  # joined files have a byte order mark each
                while len(line) > MAX_LINE_CHARACTERS and not line.endswith("\n"):
                    line = text.readline(MAX_LINE_CHARACTERS + 1)


def fault(text: str) -> str | None:
    """Why this line, or run of lines, cannot be used."""
    if len(text) > MAX_LINE_CHARACTERS:
        return f"It is longer than the limit of {MAX_LINE_CHARACTERS:,} characters. Split it into parts."
    if not text.isascii() and _UNDECODED.search(text):
        return "It is not valid UTF-8. Save the file as UTF-8, or name its encoding, such as --encoding cp1252."
    return None


def whole_text(lines: Iterator[Line], limit: int = MAX_LINE_CHARACTERS) -> str:
    text = io.StringIO()
    for number, line in lines:
        if cause := fault(line):
            raise BadInput(f"Line {number:,} cannot be read. {cause}")
        text.write(line)
        if text.tell() > limit:
            raise BadInput(f"It is longer than the limit of {limit:,} characters. Split it into parts.")
    return text.getvalue()
