"""JSON Lines, and JSON files that hold an array of objects."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, tee
from typing import Any

from claimdesk.readers.files import MAX_LINE_CHARACTERS, MAX_WHOLE_CHARACTERS, Line, fault, whole_text
from claimdesk.readers.rows import Row, Unreadable

# The rows that one object holds.
Unpack = Callable[[dict[str, Any]], Iterable[Row]]

# The standard parser keeps ids of any length exact, and takes the lone surrogates of cut-off emoji.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
_SPANS_LINES = re.compile(r"\s*(?:\[\s*(?:[{\]]|$)|\{(?:.*[,{\[])?\s*$)")
_BETWEEN_OBJECTS = re.compile(r"[\s,;\[\]]*")
# X's archive, for one, wraps its JSON in a script: window.YTD.tweets.part0 = [
_ASSIGNMENT = re.compile(r"\s*(?:(?:var|let|const) +[\w$]+|[\w$]+(?:\.[\w$]+)+) *= *(?=[\[{])")


def opens_json(first_line: str) -> bool:
    return first_line.lstrip().startswith(('{"', '{ "')) or any(
        opening.match(first_line) for opening in (_SPANS_LINES, _ASSIGNMENT)
    )


def read(lines: Iterator[Line], unpack: Unpack) -> Iterator[Row | Unreadable]:
    filled = (line for line in lines if not line[1].isspace())
    if (first := next(filled, None)) is None:
        return
    number, text = first
    if assignment := _ASSIGNMENT.match(text):
        yield from _read_whole(chain([(number, text[assignment.end() :])], lines), number, unpack)
    elif _SPANS_LINES.match(text) or len(text) > MAX_LINE_CHARACTERS:
        ahead, lines = tee(lines)
        following = list(islice((text for _, text in ahead if not text.isspace()), 2))
        del ahead  # or it would hold every line that is read from now on
        if text.lstrip().startswith("{") and _are_json_lines(following):
            yield from _read_lines(chain([first], lines), unpack)
        else:
            yield from _read_whole(chain([first], lines), number, unpack)
    else:
        yield from _read_lines(chain([first], lines), unpack)


def _are_json_lines(following: list[str]) -> bool:
    """Then the first line only looks open because it was cut short: inside one value, objects have commas between."""
    try:
        return isinstance(_DECODER.decode(following[0]), dict) and all(line.startswith("{") for line in following)
    except (IndexError, ValueError, RecursionError):
        return False


def _read_lines(lines: Iterator[Line], unpack: Unpack) -> Iterator[Row | Unreadable]:
    for number, line in lines:
        if cause := fault(line):
            yield Unreadable(number, cause)
        elif line.strip():
            try:
                yield from _rows(number, _DECODER.decode(line.rstrip()), unpack)
            except (ValueError, RecursionError) as error:
                yield Unreadable(number, _not_json(error))


def _read_whole(lines: Iterator[Line], first_number: int, unpack: Unpack) -> Iterator[Row | Unreadable]:
    text = whole_text(lines, MAX_WHOLE_CHARACTERS)
    number, counted, end = first_number, 0, 0
    while (start := _BETWEEN_OBJECTS.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        number, counted = number + text.count("\n", counted, start), start
        try:
            value, end = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            number = first_number + error.lineno - 1 if isinstance(error, json.JSONDecodeError) else number
            yield Unreadable(number, f"{_not_json(error)} Nothing after it was read.")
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
