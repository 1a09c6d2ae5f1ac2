"""A grid's figures, gathered into a table for each measure."""

import calendar
import math
import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from claimdesk.errors import BadInput
from claimdesk.language.statistics.measures import narrowing_words, scale_of, title_measure
from claimdesk.language.statistics.places import country_of_code
from claimdesk.language.statistics.times import period_in
from claimdesk.language.units import PERCENT
from claimdesk.readers.rows import Remark, Unreadable
from claimdesk.readers.tables import naming
from claimdesk.readers.tables.cells import Cell, decimal_mark, figure, is_figure, text_of
from claimdesk.readers.tables.descriptions import (
    OUR_WORLD_IN_DATA,
    WORLD_BANK,
    WORLD_BANK_PAGE,
    Corrections,
    Description,
    with_notes,
)
from claimdesk.readers.tables.grids import Grid, GridRow
from claimdesk.readers.tables.layout import Column, Layout, Role, find_layout, part_of_year, text_at
from claimdesk.records.tables import Frequency, Period, Table, in_years
from claimdesk.text import storable

# Places times periods, in one table. A file may hold any number of tables.
MAX_CELLS = 20_000_000
MAX_NAME_CHARACTERS = 300
MAX_POWER_OF_TEN = 15

_NO_PLACE = re.compile(r"(?:grand |sub-?)?total|all|others?|average|mean|unknown", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\s*(?:\[\w{1,8}\]|[*†]+)+$")


class _Key(NamedTuple):
    """What tells one table of a grid from another. `sections` are the headings of rows that it stands under."""

    heading: str
    labels: tuple[str, ...]
    sections: tuple[str, ...]
    unit: str
    frequency: Frequency
    split: bool


@dataclass(slots=True)
class _Gathered:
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


def read_grid(grid: Grid, known: Description, corrections: Corrections) -> Iterator[Table | Unreadable | Remark]:
    layout = find_layout(grid.sample, corrections.renamed)
    notes = [_as_line(row) for row in layout.above]
    known = with_notes(replace(known, headings=()), [*notes, *grid.headings, *filter(None, known.headings)])
    if [text_of(cell).lower() for cell in layout.header.cells[:2]] == ["entity", "code"]:
        known = replace(known, publisher=known.publisher or OUR_WORLD_IN_DATA)
    reader = _RowReader(grid, layout, known, corrections)
    for row in chain(layout.body, grid.rest):
        try:
            reader.read(row)
        except BadInput as error:
            yield Unreadable(row.line, str(error))
    if reader.later:
        yield Remark(f"Figures for periods after its date are projections. Left out: {reader.later:,}.")
    if not reader.gathered:
        raise BadInput("It has no figure with a place and a period.")
    if corrections.measure and len({key.heading for key in reader.gathered}) > 1:
        raise BadInput('It has several measures, so --measure cannot name them. Use --rename "HEADING=MEASURE (UNIT)".')
    sharing = Counter(key._replace(sections=()) for key in reader.gathered)
    # All are made before any is given, so that a sheet which is refused leaves nothing behind.
    tables = []
    for key, gathered in reader.gathered.items():
        is_shared = sharing[key._replace(sections=())] > 1
        tables.append(_table(key, gathered, reader.known, corrections, is_shared=is_shared))
        if grid.name and corrections.scale is None:
            _refuse_fractions(tables[-1])
    yield from tables


class _RowReader:
    """Rows lean on those above them: for a place or a period in merged cells, and for the heading of a section."""

    def __init__(self, grid: Grid, layout: Layout, known: Description, corrections: Corrections) -> None:
        # A page about a country may well have a section about one of its cities.
        place_in_title = naming.place_in(grid.headings[:1] or known.headings)
        self.known = known
        self.gathered: dict[_Key, _Gathered] = defaultdict(_Gathered)
        self.later = 0
        self._layout = layout
        self._place = _only_place(layout, known.place or place_in_title, corrections)
        self._period = _only_period(layout, known, corrections)
        self._sections: list[tuple[int, str]] = []
        self._last_start = in_years(known.date) if known.date else math.inf
        self._scales = corrections.scale is None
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
        self._read_place_and_period(cells)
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
            if value != value or not (place and period):
                continue
            if period.start > self._last_start:
                self.later += 1
                continue
            gathered = self.gathered[_Key(column.heading, labels, sections, unit, period.frequency, period.split)]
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
        noted = with_notes(Description(), [_as_line(row)])
        if noted.publisher:
            self.known = replace(self.known, publisher=self.known.publisher or noted.publisher)
        elif len(filled) == 1 and isinstance(filled[0], str):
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

    def _read_place_and_period(self, cells: list[Cell]) -> None:
        layout = self._layout
        if place := _NOTE_MARK.sub("", layout.text(cells, Role.PLACE)):
            self._place = (layout.in_codes and country_of_code(place)) or storable(place[:MAX_NAME_CHARACTERS])
        written, part = layout.text(cells, Role.PERIOD), layout.text(cells, Role.PART_OF_YEAR)
        if written:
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
        return 10.0 ** int(power) if power and self._scales else 1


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


def _table(key: _Key, gathered: _Gathered, known: Description, corrections: Corrections, *, is_shared: bool) -> Table:
    """Its sections are part of its name only where another table would have the same without them."""
    section_unit = next(filter(None, (naming.split_title(section)[1] for section in reversed(key.sections))), "")
    labels = (*key.sections, *key.labels) if is_shared else key.labels
    own = replace(known, headings=(*known.headings, *key.sections))
    measure, unit = naming.measure_and_unit(key.heading, labels, key.unit or section_unit, own, corrections)
    unit = unit if gathered.sign in unit or (unit and gathered.sign == PERCENT) else f"{gathered.sign} {unit}".strip()
    scale = corrections.scale or scale_of(unit)
    periods = sorted(gathered.periods)
    if len(periods) * len(gathered.places) > MAX_CELLS:
        raise BadInput(f"{measure!r} has more than the limit of {MAX_CELLS:,} cells. Split it into parts.")
    order = np.argsort([gathered.periods[period] for period in periods])
    rows, columns, values = np.asarray(gathered.cells[0]), order[gathered.cells[1]], np.asarray(gathered.values)
    cells = np.full((len(gathered.places), len(periods)), np.nan)
    cells[rows, columns] = values
    if (overwritten := np.flatnonzero(cells[rows, columns] != values)).size:
        same = np.flatnonzero((rows == rows[overwritten[0]]) & (columns == columns[overwritten[0]]))
        raise BadInput(
            f"Lines {gathered.lines[overwritten[0]]} and {gathered.lines[same[-1]]} give different figures for "
            f"{measure!r} in {list(gathered.places)[rows[same[0]]]} in {periods[columns[same[0]]]}. "
            "Remove one, or add a column that tells them apart."
        )
    publisher = corrections.publisher or known.publisher or (WORLD_BANK if gathered.code else None)
    page = WORLD_BANK_PAGE.format(gathered.code) if gathered.code and publisher == WORLD_BANK else None
    return Table(
        measure=storable(measure[:MAX_NAME_CHARACTERS]),
        unit=storable(unit[:MAX_NAME_CHARACTERS]),
        places=tuple(gathered.places),
        periods=tuple(periods),
        values=cells * scale,
        scale=scale,
        publisher=publisher and storable(publisher[:MAX_NAME_CHARACTERS]),
        url=corrections.url or known.url or page,
        date=known.date or corrections.date,
    )


def _refuse_fractions(table: Table) -> None:
    """A workbook stores a cell that shows 5.2% as 0.052, and its format is not read."""
    if title_measure(table.measure, table.unit).unit == PERCENT and np.nanmax(np.abs(table.values)) <= 1:
        raise BadInput(
            f"No figure of {table.title!r} is above 1, so 0.05 may mean 5%. If it does, give --scale 100. "
            "If not, give --scale 1."
        )


def _as_line(row: GridRow) -> str:
    """ "Source", "ONS" as "Source: ONS"."""
    return ": ".join(text.rstrip(":") for cell in row.cells if (text := text_of(cell)))


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
