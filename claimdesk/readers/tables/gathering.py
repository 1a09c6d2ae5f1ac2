"""A grid's rows, read one by one into figures that each have a measure, a place and a period."""

import calendar
import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from claimdesk.errors import BadInput
from claimdesk.language.statistics.measures import narrowing_words
from claimdesk.language.statistics.places import country_of_code, place_key
from claimdesk.language.statistics.times import period_in
from claimdesk.readers.tables import naming
from claimdesk.readers.tables.cells import Cell, decimal_mark, figure, is_figure, text_of
from claimdesk.readers.tables.descriptions import Corrections, Description, with_notes
from claimdesk.readers.tables.grids import Grid, GridRow
from claimdesk.readers.tables.layout import Column, Layout, Role, part_of_year, text_at
from claimdesk.records.tables import Frequency, Period, in_years

MAX_NAME_CHARACTERS = 300
MAX_POWER_OF_TEN = 15

_NO_PLACE = re.compile(r"(?:grand |sub-?)?total|all|others?|average|mean|unknown", re.IGNORECASE)
_NOTE_MARK = re.compile(r" ?(?:\[\w{1,8}\]|[*†]){1,8}$")


class Key(NamedTuple):
    """What tells one table of a grid from another. `sections` are the headings of rows that it stands under."""

    heading: str
    labels: tuple[str, ...]
    sections: tuple[str, ...]
    unit: str
    frequency: Frequency
    split: bool


@dataclass(slots=True)
class Gathered:
    """A figure's place, period, value and line each have an array, since a file may hold millions."""

    places: dict[str, int] = field(default_factory=dict)
    periods: dict[Period, int] = field(default_factory=dict)
    cells: "tuple[array[int], array[int]]" = field(default_factory=lambda: (array("i"), array("i")))
    values: "array[float]" = field(default_factory=lambda: array("d"))
    lines: "array[int]" = field(default_factory=lambda: array("i"))
    sign: str = ""
    code: str = ""

    def add(self, place: str, period: Period, value: float, line: int) -> None:
        self.cells[0].append(self.places.setdefault(place, len(self.places)))
        self.cells[1].append(self.periods.setdefault(period, len(self.periods)))
        self.values.append(value)
        self.lines.append(line)


class RowReader:
    """Rows lean on those above them: for a place or a period in merged cells, and for the heading of a section."""

    def __init__(self, grid: Grid, layout: Layout, known: Description, corrections: Corrections) -> None:
        # A page about a country may well have a section about one of its cities.
        place_in_title = naming.place_in(grid.headings[:1] or known.headings)
        self.known = known
        self.gathered: dict[Key, Gathered] = defaultdict(Gathered)
        self.later = 0
        self._layout = layout
        self._place = _only_place(layout, known.place or place_in_title, corrections)
        self._period = _only_period(layout, known, corrections)
        self._spellings: dict[str, str] = {}
        self._sections: list[tuple[int, str]] = []
        self._last_start = in_years(known.date) if known.date else math.inf
        self._is_scale_given = corrections.scale is not None
        self._width = max(len(layout.header.cells), layout.figures[-1].index + 1)
        headings = [text_of(cell) for cell in layout.header.cells]
        self._code = headings.index("Indicator Code") if "Indicator Code" in headings else None
        sample = (cell for row in layout.body for _, cell in self._cells(row))
        self._decimal = corrections.decimal or decimal_mark(sample, grid.decimal)

    def read(self, row: GridRow) -> None:
        layout, cells = self._layout, row.cells
        if cells == layout.header.cells:  # files that were joined have a header each
            return
        if not any(is_figure(cell) for _, cell in self._cells(row)) and self._read_heading(row):
            return
        if any(map(text_of, cells[self._width :])):
            raise BadInput(f"It has {len(cells)} cells and the header has {self._width}. Quote any that has a comma.")
        self._read_place(cells)
        self._read_period(cells)
        if self._place is not None and _NO_PLACE.fullmatch(self._place):
            return
        labels = tuple(text_at(cells, index) for index in layout.labels)
        sections = self._sections_over(row)
        unit, scale = layout.text(cells, Role.UNIT), self._scale(layout.text(cells, Role.POWER_OF_TEN))
        if publisher := not self.known.publisher and layout.text(cells, Role.PUBLISHER):
            self.known = replace(self.known, publisher=publisher)
        fault = None
        for column, cell in self._cells(row):
            try:
                value, sign = figure(cell, self._decimal)
            except BadInput as error:
                fault = fault or error
                continue
            place, period = column.place or self._place, column.period or self._period
            if math.isnan(value) or not (place and period):
                continue
            if period.start > self._last_start:
                self.later += 1
                continue
            gathered = self.gathered[Key(column.heading, labels, sections, unit, period.frequency, period.split)]
            gathered.add(place, period, value * scale, row.line)
            gathered.sign = gathered.sign or sign
            gathered.code = gathered.code or ("" if self._code is None else text_at(cells, self._code))
        if fault:
            raise fault

    def _cells(self, row: GridRow) -> Iterator[tuple[Column, Cell]]:
        return ((column, row.cells[column.index]) for column in self._layout.figures if column.index < len(row.cells))

    def _read_heading(self, row: GridRow) -> bool:
        """Whether this row without figures is a note or opens a section. Any other has only gaps, or faults."""
        filled = [cell for cell in row.cells if text_of(cell)]
        noted = with_notes(Description(), [as_line(row)])
        if noted.publisher:
            self.known = replace(self.known, publisher=self.known.publisher or noted.publisher)
        elif len(filled) == 1 and isinstance(filled[0], str):
            self._read_place(row.cells)
            self._sections = [*self._outer_than(_indent(filled[0])), (_indent(filled[0]), text_of(filled[0]))]
        return bool(noted.publisher) or len(filled) == 1 or self._is_footnote(row)

    def _is_footnote(self, row: GridRow) -> bool:
        return not any(text_of(cell) for _, cell in self._cells(row)) and Role.PLACE not in self._layout.columns

    def _outer_than(self, indent: int) -> list[tuple[int, str]]:
        return [section for section in self._sections if section[0] < indent]

    def _sections_over(self, row: GridRow) -> tuple[str, ...]:
        """Among places, a section such as "Europe" changes no measure, and one such as "Women" does."""
        label = next((cell for cell in row.cells if isinstance(cell, str) and cell.strip()), "")
        sections = tuple(text for _, text in self._outer_than(_indent(label) + 1))
        return tuple(filter(narrowing_words, sections)) if Role.PLACE in self._layout.columns else sections

    def _read_place(self, cells: list[Cell]) -> None:
        layout = self._layout
        if place := _NOTE_MARK.sub("", layout.text(cells, Role.PLACE)):
            name = (layout.in_codes and country_of_code(place)) or place[:MAX_NAME_CHARACTERS]
            self._place = self._spellings.setdefault(place_key(name), name)

    def _read_period(self, cells: list[Cell]) -> None:
        layout = self._layout
        written, part = layout.text(cells, Role.PERIOD), layout.text(cells, Role.PART_OF_YEAR)
        if written:
            self._period = None  # so that the rows under one that cannot be read do not get the period before
            self._period = layout.read_period(written)
            if self._period is None and not _NO_PLACE.fullmatch(written):
                raise BadInput(f"Its period {written[:40]!r} cannot be read.")
        if part and self._period:
            self._period = self._with_part(self._period.year, part)

    def _with_part(self, year: int, part: str) -> Period:
        if part.isdecimal() and len(part) < 3:
            heading = text_at(self._layout.header.cells, self._layout.columns[Role.PART_OF_YEAR]).lower()
            part = f"Q{part}" if heading == "quarter" else calendar.month_name[int(part) * (int(part) <= 12)] or part
        if (period := part_of_year(part, year)) is None:
            raise BadInput(f"Its month or quarter {part[:40]!r} cannot be read.")
        return period

    def _scale(self, power: str) -> float:
        if power and not (power.isdecimal() and len(power) < 3 and int(power) <= MAX_POWER_OF_TEN):
            raise BadInput(f"Its UNIT_MULT {power[:40]!r} is not a power of ten.")
        return 10.0 ** int(power) if power and not self._is_scale_given else 1


def _only_place(layout: Layout, named: str | None, corrections: Corrections) -> str | None:
    """The place of all the figures, where neither the rows nor the header name any."""
    if Role.PLACE in layout.columns or layout.figures[0].place:
        return None
    if place := corrections.place or named:
        return place
    raise BadInput('It names no place. Give one with --place, or name a column of places: --rename "HEADING=Place".')


def _only_period(layout: Layout, known: Description, corrections: Corrections) -> Period | None:
    if Role.PERIOD in layout.columns or layout.figures[0].period:
        return None
    titled = next((period_in(heading) for heading in known.headings[:1] if not re.search(r"\d[-/.]\d", heading)), None)
    if period := corrections.period or (titled and titled[0]):
        return period
    raise BadInput('It names no period. Give one with --period, or name a column of them: --rename "HEADING=Year".')


def as_line(row: GridRow) -> str:
    """ "Source", "ONS" as "Source: ONS"."""
    return ": ".join(text.rstrip(":") for cell in row.cells if (text := text_of(cell)))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
