"""Plain text: a whole file as one row, or a row for each line."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from claimdesk.readers.files import Line, fault
from claimdesk.readers.rows import Row, Unreadable

MAX_HEADING_WORDS = 15
# The widths at which editors and page layouts wrap lines.
WRAPPED_WIDTHS = range(30, 140)
FULL_LINE = 0.75


def read_lines(lines: Iterator[Line]) -> Iterator[Row | Unreadable]:
    for number, line in lines:
        if cause := fault(line):
            yield Unreadable(number, cause)
        elif line.strip():
            yield Row(number, {"text": line.strip()})


def read_whole(text: str) -> Row:
    first, blank, _ = text.strip().partition("\n\n")
    return Row(None, {"text": text, "title": first if blank and is_heading(first) else None})


def is_heading(line: str) -> bool:
    return "\n" not in line and 0 < len(line.split()) <= MAX_HEADING_WORDS and line.strip()[-1] not in '.!,:;"”'


def title_from_name(path: Path) -> str:
    return " ".join(re.split(r"[\s_]+|(?<=[a-z])-(?=[a-z])", path.stem)).strip()


def unwrapped(text: str) -> str:
    """Rejoin the lines of paragraphs that were wrapped to a width, so that a line break ends a sentence."""
    lines = [line.strip() for line in text.split("\n")]
    lengths = sorted(len(line) for line in lines if line)
    if not lengths or (width := lengths[len(lengths) * 9 // 10]) not in WRAPPED_WIDTHS:
        return text

    def runs_on(line: str, following: str) -> bool:
        word = following.partition(" ")[0]
        return bool(line and word) and word not in "-*•" and len(line) + len(word) >= FULL_LINE * width

    return "".join(line + (" " if runs_on(line, after) else "\n") for line, after in pairwise([*lines, ""]))
