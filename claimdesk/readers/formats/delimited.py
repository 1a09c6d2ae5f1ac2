"""CSV and its kin."""

from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec, module_from_spec
from itertools import chain, starmap
from types import ModuleType
from typing import NamedTuple

from claimdesk.readers.files import MAX_LINE_CHARACTERS, Line, fault
from claimdesk.readers.formats import headers
from claimdesk.readers.rows import Item, Remark, Row, TextField, Unreadable

DELIMITERS = ",;\t|"
MAX_HEADER_CHARACTERS = 20_000
# How far the header is looked for, empty rows included.
MAX_OPENING_LINES = 1000

_NO_CONTENT = DELIMITERS + ' "\n'


class _Record(NamedTuple):
    """`cells` is None where a quotation mark is out of place."""

    line: int
    raw: str
    cells: list[str] | None


def _own_csv_parser() -> ModuleType:
    """A second instance of the standard parser. Its limit on a cell's length is then ours, not the host program's."""
    spec = find_spec("_csv")
    assert spec
    assert spec.loader
    parser = module_from_spec(spec)
    spec.loader.exec_module(parser)
    parser.field_size_limit(MAX_LINE_CHARACTERS)
    return parser


csv = _own_csv_parser()


def split_line(line: str) -> tuple[str, list[str]]:
    """The delimiter that gives the most cells, and those cells."""
    line = line[:MAX_HEADER_CHARACTERS]
    splits: list[tuple[str, list[str]]]
    splits = [(delimiter, next(csv.reader([line], delimiter=delimiter), [])) for delimiter in DELIMITERS]
    return max(splits, key=lambda split: len(split[1]))


def read(lines: Iterator[Line], text_field: TextField) -> Iterator[Item]:
    opening: list[Line] = []
    filled: list[int] = []

    def opening_rows() -> Iterator[list[str]]:
        for line in lines:
            is_filled = bool(line[1].strip(_NO_CONTENT))
            if filled or is_filled:
                opening.append(line)
            if is_filled:
                filled.append(len(opening) - 1)
                yield split_line(line[1])[1]
            if len(opening) >= MAX_OPENING_LINES:
                return

    if (index := headers.find_header(opening_rows(), text_field)) is not None:
        header = opening[filled[index]][1]
        delimiter, cells = split_line(header)
        below = chain(opening[filled[index] + 1 :], lines)
        parsed = records(below, delimiter, width=len(cells), padded=f"{delimiter} " in header)
        yield from _rows(parsed, cells, headers.column_names(cells, text_field), delimiter, text_field)
    elif filled:
        yield from _without_header(opening[filled[0] :], lines, text_field)


def _without_header(opening: list[Line], lines: Iterator[Line], text_field: TextField) -> Iterator[Item]:
    """Sentences have commas of their own, so the delimiter is one that the most lines agree on."""

    def sample(delimiter: str) -> list[list[str]]:
        return [cells for _, _, cells in records(iter(opening), delimiter) if cells and any(map(str.strip, cells))]

    def evenness(delimiter: str) -> tuple[int, bool]:
        widths = Counter(len(cells) for cells in sample(delimiter) if len(cells) > 1)
        return max(widths.values(), default=0), delimiter != ","

    delimiter = max(DELIMITERS, key=evenness)
    names = headers.names_without_header(sample(delimiter) or [split_line(opening[0][1])[1]], text_field)
    yield Remark(f"It has no header, so column {names.index(text_field.among(names)) + 1} is read as the text.")
    yield from _rows(records(chain(opening, lines), delimiter, width=len(names)), None, names, delimiter, text_field)


def _rows(
    parsed: Iterator[_Record], header: list[str] | None, names: list[str], delimiter: str, text_field: TextField
) -> Iterator[Row | Unreadable]:
    column = text_field.among(names)
    place = names.index(column)
    for number, raw, cells in parsed:
        if cause := fault(raw):
            yield Unreadable(number, cause)
        elif cells is None:
            yield Unreadable(number, 'A quotation mark is out of place. Inside a quoted cell, write it twice: "".')
        elif any(map(str.strip, cells[len(names) :])):
            cause = f"It has {len(cells)} cells and the header has {len(names)}. Quote text that holds {delimiter!r}."
            yield Unreadable(number, cause)
        elif any(map(str.strip, cells)) and not _repeats(cells, header):
            if len(cells) > place:
                yield Row(number, dict(zip(names, cells, strict=False)))
            else:
                yield Unreadable(number, f'It ends before its "{column}" cell.')


def _repeats(cells: list[str], header: list[str] | None) -> bool:
    """Files that were joined have a header each."""
    return header is not None and cells[0] == header[0] and [*map(str.strip, cells)] == [*map(str.strip, header)]


def records(lines: Iterator[Line], delimiter: str, *, width: int = 0, padded: bool = False) -> Iterator[_Record]:
    """A stray quote costs one line, not all that follow it."""
    dialect = {"delimiter": delimiter, "strict": True, "skipinitialspace": padded}
    again: list[Line] = []
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        size = 0
        while line := (again.pop() if again else next(lines, None)):
            size = len(line[1]) + (size if taken else 0)
            taken.append(line)
            if size > MAX_LINE_CHARACTERS:
                raise csv.Error
            yield line[1]

    def alone(number: int, line: str) -> _Record:
        try:
            return _Record(number, line, None if fault(line) else next(csv.reader([line], **dialect)))
        except csv.Error:
            # Most programs that write tabs do not quote at all.
            return _Record(number, line, line.rstrip("\n").split("\t") if delimiter == "\t" else None)

    while True:
        try:
            for cells in csv.reader(feed(), **dialect):
                if delimiter == "\t" and _are_rows_themselves(taken, width):
                    yield from starmap(alone, taken)
                else:
                    yield _Record(taken[0][0], "".join(line for _, line in taken), cells)
                taken.clear()
            return
        except csv.Error:
            # A record that began on one of the lines between and ran on would fail at the same place.
            if len(taken) > 1:
                again.append(taken.pop())
            yield from starmap(alone, taken)
            taken.clear()


def _are_rows_themselves(lines: list[Line], width: int) -> bool:
    """In a file that does not quote, a text that opens with a quotation mark pairs up with one that ends in one."""
    if len(lines) == 1 or width < 2:
        return False
    shapes = {tuple(cell.strip().isdigit() for cell in line.split("\t")) for _, line in lines if line != "\n"}
    return len(shapes) == 1 and len(shapes.pop()) == width
