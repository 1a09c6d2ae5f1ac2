"""JSON Lines, and JSON files that hold an array of objects."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from claimdesk.readers.files import Line, fault, whole_text
from claimdesk.readers.rows import Row, Unreadable

# The rows that one object holds.
Unpack = Callable[[dict[str, Any]], Iterable[Row]]

# An array is read whole. JSON Lines has no such limit.
MAX_ARRAY_CHARACTERS = 200_000_000

# The standard parser keeps ids of any length exact, and takes the lone surrogates of cut-off emoji.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_SPANS_LINES = re.compile(r"\s*(?:\[\s*(?:[{\]]|$)|\{(?:.*[,{\[])?\s*$)")
_BETWEEN_OBJECTS = re.compile(r"[\s,\[\]]*")


def spans_lines(first_line: str) -> bool:
    return bool(_SPANS_LINES.match(first_line))


def read_lines(lines: Iterator[Line], unpack: Unpack) -> Iterator[Row | Unreadable]:
    for number, line in lines:
        if cause := fault(line):
            yield Unreadable(number, cause)
        elif line.strip():
            try:
                yield from _rows(number, _DECODER.decode(line), unpack)
            except (ValueError, RecursionError) as error:
                yield Unreadable(number, _not_json(error))


def read_array(lines: Iterator[Line], unpack: Unpack) -> Iterator[Row | Unreadable]:
    text = whole_text(lines, MAX_ARRAY_CHARACTERS)
    number, counted, end = 1, 0, 0
    while (start := _BETWEEN_OBJECTS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        number, counted = number + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            yield Unreadable(getattr(error, "lineno", number), f"{_not_json(error)} Nothing after it was read.")
            return
        yield from _rows(number, value, unpack)


def _rows(number: int, value: Any, unpack: Unpack) -> Iterator[Row | Unreadable]:
    if not isinstance(value, dict):
        yield Unreadable(number, 'It is not a JSON object such as {"text": "..."}.')
        return
    for row in unpack(value):
        row.line = number
        yield row


def _not_json(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"It is not valid JSON: {error.msg.removesuffix(' at').lower()} at column {error.colno}."
    return "It is JSON that is nested too deeply, or has too long a number."
