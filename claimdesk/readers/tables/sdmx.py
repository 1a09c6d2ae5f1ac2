"""SDMX-CSV, as Eurostat, the OECD and the ILO publish it, made into a plain long table."""

import re
from collections.abc import Iterator
from itertools import chain

from claimdesk.errors import BadInput
from claimdesk.language.statistics.places import country_of_code
from claimdesk.readers.tables.cells import text_of
from claimdesk.readers.tables.descriptions import Description
from claimdesk.readers.tables.grids import Grid, GridRow
from claimdesk.readers.tables.layout import text_at
from claimdesk.readers.times import read_time

_PUBLISHERS = {"ESTAT": "Eurostat", "ECB": "European Central Bank", "WB": "World Bank"}
_HEADINGS = {
    "TIME_PERIOD": "Period",
    "OBS_VALUE": "Value",
    "UNIT_MULT": "UNIT_MULT",
    "GEO": "Place",
    "REF_AREA": "Place",
    "UNIT": "Unit",
    "UNIT_MEASURE": "Unit",
}
_NO_DIMENSIONS = frozenset("DATAFLOW STRUCTURE STRUCTURE_ID STRUCTURE_NAME ACTION FREQ SERIES_KEY OBS_KEY".split())
_SEXES = {"F": "Female", "M": "Male"}
# What the commonest codes mean, for a file without labels. The empty ones narrow nothing.
_CODES = {
    "PC": "%",
    "PT": "%",
    "PC_ACT": "% of labour force",
    "PC_GDP": "% of GDP",
    "PC_POP": "% of population",
    "NR": "Number",
    "THS": "Thousands",
    "THS_PER": "Thousand persons",
    "MIO_EUR": "Million euro",
    "YR": "Years",
    **dict.fromkeys(["SA", "NSA", "_Z", "~"], ""),
}
_CODE_AND_NAME = re.compile(r"(?P<code>[\w@.:()-]+): (?P<name>.+)")


def is_sdmx(grid: Grid) -> bool:
    return text_at(grid.sample[0].cells, 0).partition("[")[0] in ("DATAFLOW", "STRUCTURE")


def as_plain(grid: Grid) -> tuple[Grid, Description]:
    """Columns before the figures are dimensions. Of the attributes after them, only the unit and the scale count."""
    header, *sample = grid.sample
    ids = [re.split(r"[:\[]", text_of(cell))[0].upper() for cell in header.cells]
    if "OBS_VALUE" not in ids or "TIME_PERIOD" not in ids or not sample:
        raise BadInput("It is SDMX-CSV without a TIME_PERIOD column, an OBS_VALUE column, or any observation.")
    # With `labels=name`, each column of codes is followed by one of names.
    has_names = "STRUCTURE_NAME" in ids
    first = max(index for index, id in enumerate(ids[:4]) if id in _NO_DIMENSIONS - {"FREQ"}) + 1
    kept = [
        index
        for index in range(first, len(ids), 1 + has_names)
        if ids[index] in _HEADINGS
        or (index < ids.index("OBS_VALUE") and ids[index] not in {*_NO_DIMENSIONS, "LAST UPDATE"})
    ]

    def cell(row: GridRow, index: int) -> str:
        written = text_at(row.cells, index)
        both = _CODE_AND_NAME.fullmatch(written)
        code, name = (both["code"], both["name"]) if both else (written, text_at(row.cells, index + 1) * has_names)
        if ids[index] in ("TIME_PERIOD", "OBS_VALUE", "UNIT_MULT"):
            return code
        if _HEADINGS.get(ids[index]) == "Place":
            return country_of_code(code) or name or code
        return name or (_CODES | _SEXES if ids[index] == "SEX" else _CODES).get(code, code)

    def rows() -> Iterator[GridRow]:
        yield GridRow(header.line, [_HEADINGS.get(ids[index], "Indicator") for index in kept])
        for row in chain(sample, grid.rest):
            if "ACTION" not in ids or text_at(row.cells, ids.index("ACTION")) != "D":
                yield GridRow(row.line, [cell(row, index) for index in kept])

    fields = dict(zip(ids, map(text_of, sample[0].cells), strict=False))
    return Grid.of(rows(), decimal=grid.decimal), _description(fields)


def _description(fields: dict[str, str]) -> Description:
    flow = fields.get("DATAFLOW") or fields.get("STRUCTURE_ID", "")
    agency, named = re.split("[:.]", flow)[0], _CODE_AND_NAME.fullmatch(flow)
    # Eurostat writes this with the day first.
    updated = re.match(r"(\d\d)/(\d\d)/(\d\d) ", fields.get("LAST UPDATE", ""))
    time = read_time("20{2}-{1}-{0}".format(*updated.groups())) if updated else None
    return Description(
        title=fields.get("STRUCTURE_NAME") or (named["name"] if named else ""),
        publisher=_PUBLISHERS.get(agency, agency) or None,
        date=time.date() if time else None,
    )
