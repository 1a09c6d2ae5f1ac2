"""Which row of a grid is its header, and what each column holds.

A figure needs a measure, a place and a period. Each may stand in a column of its own, as in a long table, or in the
header above the figure, as in a wide one.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from claimdesk.errors import BadInput
from claimdesk.language.statistics.measures import is_only_a_unit
from claimdesk.language.statistics.places import country_of_code, is_known
from claimdesk.language.statistics.times import month_named, period_in
from claimdesk.readers.formats.headers import MAX_ROWS_ABOVE_HEADER
from claimdesk.readers.rows import field_name
from claimdesk.readers.tables.cells import Cell, is_figure, is_missing, is_period, period_reader, text_of
from claimdesk.readers.tables.grids import GridRow
from claimdesk.records.tables import Frequency, Period

# Beyond the first, under a year that heads all four in a merged cell.
QUARTERS_UNDER_A_YEAR = 3


class Role(Enum):
    PLACE = auto()
    PERIOD = auto()
    PART_OF_YEAR = auto()
    UNIT = auto()
    POWER_OF_TEN = auto()
    PUBLISHER = auto()
    LABEL = auto()  # a part of the measure's name
    FIGURES = auto()
    IGNORED = auto()


_NAMED = {
    Role.PLACE: "(?:country|place|region|state|entity|location|geo|ref_area|reference_area|area|county|city|province"
    "|district|municipality|territory|nation|economy|local_authority|town|geography|geopolitical_entity_reporting)"
    "(?:_name|_or_(?:area|territory|region)|_territory|_region)?",
    Role.PERIOD: "(?:(?:calendar|fiscal|financial|reference|time)_)?(?:year|period)"
    "|years|yr|date|day|time|month|quarter",
    Role.UNIT: "units?|unit_measure|unit_of_measure(?:ment)?",
    Role.POWER_OF_TEN: "unit_mult",
    Role.PUBLISHER: "source|publisher",
    Role.LABEL: "indicator|age|age_group|sex|gender",
    Role.IGNORED: r"(?:\w+_)?(?:id|code|iso\w*|notes?|footnotes?|flags?|comments?|annotations?|remarks?|url|link)"
    r"|(?:obs_|conf_)?status|no|rank|row|freq|frequency|unnamed_\d+|\w*updated?|refs?",
}
_QUARTER = re.compile(r"Q(?:uarter )?([1-4])", re.IGNORECASE)
_CODE = re.compile(r"-?[A-Z\d][A-Z\d._-]*")


@dataclass(frozen=True, slots=True)
class Column:
    """A column of figures, with what its header says of them."""

    index: int
    heading: str = ""
    place: str | None = None
    period: Period | None = None


@dataclass(frozen=True, slots=True)
class Layout:
    """The rows `above` the header are titles and notes. Places are `in_codes` where they are given as "ES"."""

    above: list[GridRow]
    header: GridRow
    body: list[GridRow]
    figures: list[Column]
    labels: list[int]
    columns: dict[Role, int]
    in_codes: bool
    read_period: Callable[[str], Period | None] = field(repr=False)

    def text(self, cells: Sequence[Cell], role: Role) -> str:
        return text_at(cells, self.columns[role]) if role in self.columns else ""


def text_at(cells: Sequence[Cell], index: int) -> str:
    return text_of(cells[index]) if index < len(cells) else ""


def find_layout(sample: list[GridRow], renamed: Mapping[str, str]) -> Layout:
    """`renamed` gives other headings to some columns. One that it leaves without is ignored."""
    start = next((at for at in range(min(MAX_ROWS_ABOVE_HEADER, len(sample) - 1)) if _is_header(sample, at)), None)
    if start is None:
        raise BadInput("It has no header row with figures under it. Add one, such as: Country, Year, Homicides")
    written, body = [*map(text_of, sample[start].cells)], sample[start + 1 :]
    if _names_parts_of_years(written, body[0].cells):
        written, body = _with_parts(written, body[0].cells), body[1:]
    elif _names_units(body[0].cells):
        units = [text_at(body[0].cells, index).strip("()[]") for index in range(len(written))]
        written = [
            f"{own} ({unit})" if not is_missing(unit) and unit not in own else own
            for own, unit in zip(written, units, strict=True)
        ]
        body = body[1:]
    if unknown := renamed.keys() - written:
        raise BadInput(f"It has no column {min(unknown)!r} to rename. Its columns are: {_listed(written)}.")
    headings = [renamed.get(heading, heading) for heading in written]
    rows = [row.cells for row in body if any(map(is_figure, row.cells[1:]))]
    filled = [[text for cells in rows if (text := text_at(cells, index))] for index in range(len(headings))]
    roles = [
        Role.IGNORED if renamed.get(own) == "" else _role(heading, texts)
        for own, heading, texts in zip(written, headings, filled, strict=True)
    ]
    _choose_period(roles, headings, filled)
    _choose_place(roles, rows, filled)
    columns = {role: roles.index(role) for role in roles}
    figures = _figure_columns(headings, roles)
    if not figures:
        raise BadInput(f"It has no column of figures. Its columns are: {_listed(written)}.")
    places = filled[columns[Role.PLACE]] if Role.PLACE in columns else []
    return Layout(
        above=sample[:start],
        header=sample[start],
        body=body,
        figures=figures,
        labels=[index for index, role in enumerate(roles) if role is Role.LABEL],
        columns=columns,
        in_codes=_are_country_codes(places) and field_name(headings[columns[Role.PLACE]]) != "state",
        read_period=period_reader(filled[columns[Role.PERIOD]] if Role.PERIOD in columns else []),
    )


def part_of_year(text: str, year: int) -> Period | None:
    """From "Q2" or "March"."""
    if quarter := _QUARTER.fullmatch(text):
        return Period(year, int(quarter[1]), Frequency.QUARTER)
    return Period(year, month, Frequency.MONTH) if (month := month_named(text)) else None


def _is_header(sample: list[GridRow], at: int) -> bool:
    """It has no figures but periods, and it heads every column in which the next rows have figures."""
    cells = sample[at].cells
    filled = [index for index in range(len(cells)) if text_at(cells, index)]
    if len(filled) < 2 and not (filled and filled[0] and is_period(cells[filled[0]])):
        return False
    if any(is_figure(cells[index]) and not is_period(cells[index]) for index in filled):
        return False
    below = (row.cells for row in sample[at + 1 : at + 1 + MAX_ROWS_ABOVE_HEADER])
    first = next((row for row in below if any(is_figure(cell) for cell in row[1:])), None)
    last_headed = filled[-1] + (QUARTERS_UNDER_A_YEAR if any(map(is_period, cells)) else 0)
    if first is None or any(map(is_figure, first[last_headed + 1 :])):
        return False
    # A note such as "Source, ONS" is followed by the real header, which has words where the figures will be.
    following = sample[at + 1].cells
    has_words = any(
        is_figure(cell) and (text := text_at(following, index)) and not (is_figure(text) or is_missing(text))
        for index, cell in enumerate(first)
        if index
    )
    is_note = _is_note(cells, filled) and sum(map(is_period, following)) > 1
    goes_on = _names_units(following) or _names_parts_of_years([*map(text_of, cells)], following)
    return not is_note and (goes_on or not has_words)


def _is_note(cells: Sequence[Cell], filled: list[int]) -> bool:
    return len(filled) == 2 and sum(is_period(cells[index]) for index in filled) < 2


def _names_parts_of_years(headings: list[str], cells: Sequence[Cell]) -> bool:
    """Whether this is a second row of the header, with the quarters or months of the years above."""
    parts = [text for cell in cells[1:] if (text := text_of(cell))]
    return any(map(is_period, headings)) and len(parts) > 1 and all(part_of_year(part, 2000) for part in parts)


def _names_units(cells: Sequence[Cell]) -> bool:
    """Whether this is a second row of the header, with the units of its columns."""
    texts = [text.strip("()[]") for cell in cells if not is_missing(text := text_of(cell))]
    return bool(texts) and all(map(is_only_a_unit, texts))


def _with_parts(headings: list[str], cells: Sequence[Cell]) -> list[str]:
    joined, year = [], ""
    for index in range(max(len(headings), len(cells))):
        heading, part = text_at(headings, index), text_at(cells, index)
        year = heading or year
        joined.append(f"{part} {year}" if part_of_year(part, 2000) else heading)
    return joined


def _role(heading: str, texts: list[str]) -> Role:
    name = field_name(heading)
    present = [text for text in texts if not is_missing(text)]
    is_numeric = 2 * sum(map(is_figure, present)) > len(present)
    if is_period(heading):
        return Role.FIGURES
    for role, names in _NAMED.items():
        if re.fullmatch(names, name) and not (role is Role.PLACE and is_numeric):
            return Role.PLACE if role is Role.IGNORED and _are_country_codes(texts) else role
    if is_numeric and heading:
        return Role.FIGURES
    if present and not is_numeric and 2 * sum(map(is_known, present)) > len(present):
        return Role.PLACE
    if present and all(map(is_period, present)):
        return Role.PERIOD
    is_unnamed_code = not heading and all(map(_CODE.fullmatch, present))
    return Role.IGNORED if is_numeric or not present or is_unnamed_code else Role.LABEL


def _choose_period(roles: list[Role], headings: list[str], filled: list[list[str]]) -> None:
    """Of several columns of time, the finest counts. One of bare months or quarters completes one of years."""
    columns = [index for index, role in enumerate(roles) if role is Role.PERIOD]
    whole = [index for index in columns if any(map(is_period, filled[index]))]
    for index in columns:
        is_part = index not in whole and field_name(headings[index]) in ("month", "quarter", "period")
        roles[index] = Role.PART_OF_YEAR if is_part and whole else Role.IGNORED
    if whole:
        roles[max(whole, key=lambda index: len(set(filled[index])))] = Role.PERIOD
    elif columns and filled[columns[0]]:
        written = filled[columns[0]][0][:40]
        raise BadInput(f"Its period {written!r} cannot be read. Write periods as 2026, 2025/26, 2026-Q1 or 2026-03.")


def _choose_place(roles: list[Role], rows: list[list[Cell]], filled: list[list[str]]) -> None:
    """Of several columns of places, the finest counts. A label that only describes the place is left out."""
    columns = [index for index, role in enumerate(roles) if role is Role.PLACE]
    if not columns:
        return
    finest = max(columns, key=lambda index: (len(set(filled[index])), not _are_country_codes(filled[index])))
    for index, role in enumerate(roles):
        pairs = {(text_at(cells, finest), text_at(cells, index)) for cells in rows} if role is Role.LABEL else set()
        describes_the_place = len(pairs) == len(dict(pairs)) and len({label for _, label in pairs}) > 1
        if (role is Role.PLACE and index != finest) or (describes_the_place and _is_code_or_group(filled[index])):
            roles[index] = Role.IGNORED


def _is_code_or_group(texts: list[str]) -> bool:
    return all(map(_CODE.fullmatch, texts)) or all(is_known(text) or "income" in text.lower() for text in texts)


def _are_country_codes(texts: list[str]) -> bool:
    return 4 * sum(bool(country_of_code(text)) for text in texts) > 3 * len(texts)


def _figure_columns(headings: list[str], roles: list[Role]) -> list[Column]:
    indices = [index for index, role in enumerate(roles) if role is Role.FIGURES]
    read_period = period_reader([headings[index] for index in indices])
    are_places = Role.PLACE not in roles and 2 * sum(is_known(headings[index]) for index in indices) > len(indices)

    def column(index: int) -> Column:
        heading = headings[index]
        if are_places:
            return Column(index, place=heading)
        if period := read_period(heading):
            return Column(index, period=period)
        if Role.PERIOD not in roles and (found := period_in(heading)):  # as in "Population (2020)"
            return Column(index, re.sub(r"\(\s*\)|,? in\s*$", "", found[1]).strip(" ,_-"), period=found[0])
        return Column(index, heading)

    columns = list(map(column, indices))
    # Beside years, a column such as "Change" has no period.
    dated = [column for column in columns if column.period]
    return dated if dated and Role.PERIOD not in roles else columns


def _listed(headings: list[str]) -> str:
    return ", ".join(filter(None, headings))[:400]
