"""A grid as tables, one for each measure."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from urllib.parse import quote

import numpy as np

from claimdesk.errors import BadInput
from claimdesk.language.statistics.measures import scale_of, title_measure
from claimdesk.language.units import PERCENT
from claimdesk.readers.rows import Remark, Unreadable
from claimdesk.readers.tables import naming
from claimdesk.readers.tables.cells import text_of
from claimdesk.readers.tables.descriptions import (
    OUR_WORLD_IN_DATA,
    WORLD_BANK,
    WORLD_BANK_PAGE,
    Corrections,
    Description,
    with_notes,
)
from claimdesk.readers.tables.gathering import MAX_NAME_CHARACTERS, Gathered, Key, RowReader, as_line
from claimdesk.readers.tables.grids import Grid
from claimdesk.readers.tables.layout import find_layout
from claimdesk.records.tables import Table
from claimdesk.text import storable

# Places times periods, in one table. A file may hold any number of tables.
MAX_CELLS = 20_000_000


def read_grid(grid: Grid, known: Description, corrections: Corrections) -> Iterator[Table | Unreadable | Remark]:
    layout = find_layout(grid.sample, corrections.renamed)
    notes = [as_line(row) for row in layout.above]
    known = with_notes(replace(known, headings=()), [*notes, *grid.headings, *filter(None, known.headings)])
    if [text_of(cell).lower() for cell in layout.header.cells[:2]] == ["entity", "code"]:
        known = replace(known, publisher=known.publisher or OUR_WORLD_IN_DATA)
    reader = RowReader(grid, layout, known, corrections)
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


def _table(key: Key, gathered: Gathered, known: Description, corrections: Corrections, *, is_shared: bool) -> Table:
    """Its sections are part of its name only where another table would have the same without them."""
    section_unit = next(filter(None, (naming.split_title(section)[1] for section in reversed(key.sections))), "")
    labels = (*key.sections, *key.labels) if is_shared else key.labels
    own = replace(known, headings=(*known.headings, *key.sections))
    measure, unit = naming.measure_and_unit(key.heading, labels, key.unit or section_unit, own, corrections)
    if len(gathered.places) == 1 and not corrections.measure:
        measure = ", with ".join([measure, *naming.other_places(own.headings, *gathered.places)])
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
    page = WORLD_BANK_PAGE.format(quote(gathered.code)) if gathered.code and publisher == WORLD_BANK else None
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
