"""The options that correct a table, and what `corpus add` prints of one."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from claimdesk.errors import BadInput
from claimdesk.text import is_web_address
from claimdesk_cli.terminal import counted

if TYPE_CHECKING:
    from claimdesk.records.tables import Period, Table

PLACES_NAMED = 3


def _option(*names: str, help: str, **details: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="For tables", **details)


AsTable = Annotated[bool, _option("--table", help="Read it as a table. A pipe is otherwise read as pages.")]
Measure = Annotated[str | None, _option(help='What its figures measure, such as "Unemployment rate".')]
Unit = Annotated[str | None, _option(help='Such as %, "£ million" or "per 100,000 people".')]
Scale = Annotated[float | None, _option(min=1e-9, max=1e15, help="Multiply its figures by this. 1000 for thousands.")]
Place = Annotated[str | None, _option(help="The place of a table that names none.")]
OnePeriod = Annotated[str | None, _option("--period", help="The period of a table that names none, such as 2025.")]
Publisher = Annotated[str | None, _option(help="Who published the figures.")]
Url = Annotated[str | None, _option(help="Where they were published.")]
Decimal = Annotated[Literal[".", ","] | None, _option(help="Its decimal mark, where 1.234 can be read in two ways.")]
Renames = Annotated[
    list[str] | None,
    _option("--rename", metavar="OLD=NEW", help="Give a column another heading, or none to leave it out. Repeatable."),
]


def renamed(pairs: list[str] | None) -> dict[str, str]:
    if wrong := [pair for pair in pairs or () if "=" not in pair]:
        raise BadInput(f'--rename takes "OLD=NEW", and was given {wrong[0]!r}.')
    return {old.strip(): new.strip() for old, _, new in (pair.partition("=") for pair in pairs or ())}


def period(written: str | None) -> "Period | None":
    from claimdesk.readers.tables.cells import period_reader

    found = period_reader([written])(written) if written else None
    if written and found is None:
        raise BadInput(f"The period {written!r} cannot be read. Write it as 2026, 2025/26, 2026-Q1 or 2026-03.")
    return found


def link(url: str | None) -> str | None:
    if url and not is_web_address(url):
        raise BadInput(f"--url takes an address that begins with https://, and was given {url!r}.")
    return url


def table_json(table: "Table") -> dict[str, Any]:
    return {
        "measure": table.measure,
        "unit": table.unit,
        "scale": table.scale,
        "places": len(table.places),
        "first": str(table.periods[0]),
        "last": str(table.periods[-1]),
        "publisher": table.publisher,
        "date": table.date,
    }


def table_text(table: "Table") -> str:
    """What was understood, with one figure as a claim would meet it."""
    from claimdesk.evidence.tables.series import Series
    from claimdesk.language.statistics.measures import title_measure

    figures = {at: value for at, value in zip(table.periods, table.values[0].tolist(), strict=True) if value == value}
    example = Series(table.places[0], title_measure(table.measure, table.unit), figures).cell(max(figures))
    places = ", ".join(table.places) if len(table.places) <= PLACES_NAMED else counted(len(table.places), "place")
    periods = " to ".join(map(str, dict.fromkeys([table.periods[0], table.periods[-1]])))
    source = ", ".join([table.publisher or "no publisher", *([str(table.date)] if table.date else [])])
    return f"{table.title}\n    {places}; {periods}; {source}. For example, {table.places[0]}: {example}."
