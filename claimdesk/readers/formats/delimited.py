"""CSV and its kin, with a header that names the columns."""

from collections import deque
from collections.abc import Iterator
from importlib.util import find_spec, module_from_spec
from itertools import islice
from types import ModuleType

from claimdesk.errors import BadInput
from claimdesk.readers.files import MAX_LINE_CHARACTERS, Line, fault
from claimdesk.readers.rows import Row, TextField, Unreadable, field_name

DELIMITERS = ",;\t|"
# Reports put a title and notes above the header.
MAX_LINES_ABOVE_HEADER = 30
MAX_HEADER_CHARACTERS = 20_000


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


def split_header(line: str) -> tuple[str, list[str]]:
    """The delimiter that gives the most columns, and their names."""
    line = line[:MAX_HEADER_CHARACTERS]
    splits: list[tuple[str, list[str]]]
    splits = [(delimiter, next(csv.reader([line], delimiter=delimiter), [])) for delimiter in DELIMITERS]
    delimiter, cells = max(splits, key=lambda split: len(split[1]))
    return delimiter, [field_name(cell) for cell in cells]


def text_column(names: list[str], text_field: TextField) -> str:
    if names.count(column := text_field.among(names)) > 1:
        raise BadInput(f'Two columns are named "{column}". Rename one.')
    return column


def read_table(lines: Iterator[Line], text_field: TextField) -> Iterator[Row | Unreadable]:
    header = _find_header(lines, text_field)
    if header is None:
        return
    delimiter, names = split_header(header)
    column = text_column(names, text_field)
    for number, raw, cells in _records(lines, delimiter, padded=f"{delimiter} " in header):
        if cause := fault(raw):
            yield Unreadable(number, cause)
        elif cells is None:
            yield Unreadable(number, 'A quotation mark is out of place. Inside a quoted cell, write it twice: "".')
        elif any(map(str.strip, cells[len(names) :])):
            cause = f"It has {len(cells)} cells and the header has {len(names)}. Quote text that holds {delimiter!r}."
            yield Unreadable(number, cause)
        elif any(map(str.strip, cells)) and raw.strip() != header.strip():
            if len(cells) > names.index(column):
                yield Row(number, dict(zip(names, cells, strict=False)))
            else:
                yield Unreadable(number, f'It ends before its "{column}" cell.')


def _find_header(lines: Iterator[Line], text_field: TextField) -> str | None:
    widest: list[str] = []
    for _, line in islice((line for line in lines if line[1].strip()), MAX_LINES_ABOVE_HEADER):
        names = split_header(line)[1]
        if any(name in text_field for name in names):
            return line
        widest = max(widest, names, key=len)
    if widest:
        text_field.among(widest)  # fails, and lists the columns
    return None


def _records(lines: Iterator[Line], delimiter: str, *, padded: bool) -> Iterator[tuple[int, str, list[str] | None]]:
    """Each record's first line, raw text and cells. A stray quote costs one line, not all that follow it."""
    again: deque[Line] = deque()
    taken: list[Line] = []

    def feed() -> Iterator[str]:
        while line := (again.popleft() if again else next(lines, None)):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=padded):
                yield taken[0][0], "".join(line for _, line in taken), cells
                taken.clear()
            return
        except csv.Error:
            number, line = taken[0]
            # Most programs that write tabs do not quote at all.
            yield number, line, line.rstrip("\n").split("\t") if delimiter == "\t" else None
            again.extendleft(reversed(taken[1:]))
            taken.clear()
