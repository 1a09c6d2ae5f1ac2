"""Which of the corpus's tables measure what a claim is about."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from pathlib import Path

from claimdesk.evidence.tables.series import Series
from claimdesk.evidence.tables.store import Entry, StoredTables
from claimdesk.language.statistics.measures import (
    GDP,
    GROWTH,
    NOMINAL,
    NUMBER,
    PEOPLE,
    POPULATION,
    RATE,
    Measure,
    implied_by,
    in_plain_terms,
    stem,
    title_measure,
)
from claimdesk.language.statistics.places import can_name_a_place, is_known, place_key, places_with
from claimdesk.language.units import PERCENT
from claimdesk.records.tables import Period

# With more terms than this that the table lacks, a claim is about something else.
MAX_TERMS_APART = 3


class Route(Enum):
    """How a table's figures give those of a claim."""

    AS_IT_IS = auto()
    COMPOUNDED = auto()  # "Prices doubled", from yearly rates of inflation
    GROWTH = auto()  # "Population growth was 2%", from the population
    PER_HEAD = auto()


class Listed:
    """A table, with its measure and its places as claims name them."""

    def __init__(self, entry: Entry, stored: StoredTables) -> None:
        self.entry = entry
        self.measure = title_measure(entry.measure, entry.unit)
        implied = implied_by(self.measure.terms)
        self.core = self.measure.terms - implied or self.measure.terms
        self.idle = (implied | self.measure.optional) - self.core
        self._stored = stored

    @cached_property
    def rows(self) -> dict[str, int]:
        return {place_key(name): row for row, name in reversed(list(enumerate(self.entry.places)))}

    def lacks(self, word: str, claimed: Measure) -> bool:
        """Whether this word of a claim gave it a term that the table does not account for."""
        return not (claimed.terms - self.core - self.idle).isdisjoint(map(stem, in_plain_terms([word])))

    def series(self, place: str) -> Series | None:
        if (row := self.rows.get(place)) is None:
            return None
        return Series(self.entry.places[row], self.measure, self._stored.figures(self.entry, row))

    def figures_in(self, period: Period) -> dict[str, float]:
        """Each place's figure for this period, where it has one."""
        column = self._stored.column(self.entry, period)
        return {place: column[row] for place, row in self.rows.items() if column[row] == column[row]}


@dataclass(frozen=True, slots=True)
class Match:
    """For figures per head, the table's are divided by those of `population` and multiplied by `per`."""

    table: Listed
    route: Route = Route.AS_IT_IS
    population: Listed | None = None
    per: float = 1

    def series(self, place: str) -> Series | None:
        series = self.table.series(place)
        if series and self.route is Route.GROWTH:
            series = series.growth()
        if series and self.population:
            people = self.population.series(place)
            series = people and series.per_head(people, self.per)
        return series if series and series.figures else None

    def figures_in(self, period: Period) -> dict[str, float]:
        """Each place's figure for a period that one of its series has."""
        figures = self.table.figures_in(period)
        if self.route is Route.GROWTH:
            before = self.table.figures_in(period._replace(year=period.year - 1))
            return {place: 100 * (figures[place] / before[place] - 1) for place in figures if before.get(place, 0) > 0}
        if self.population:
            people = self.population.figures_in(period)
            return {place: self.per * figures[place] / people[place] for place in figures if people.get(place)}
        return figures


class Catalogue:
    def __init__(self, stored: StoredTables) -> None:
        self._with_term: dict[str, list[Listed]] = {}
        for entry in stored.entries:
            table = Listed(entry, stored)
            for term in table.core:
                self._with_term.setdefault(term, []).append(table)
        names = set().union(*(entry.places for entry in stored.entries))
        self.places = places_with(name for name in names if not is_known(name) and can_name_a_place(name))

    def matches(self, claimed: Measure, *, in_percent: bool) -> list[Match]:
        """Those that account for every term of the claim, and have no narrowing term that it lacks.

        A claim is `in_percent` if it gives a level as a percentage, which makes it one about a rate.
        """
        return [match for table in self._sharing_a_term(claimed) for match in self._routes(table, claimed, in_percent)]

    def nearest(self, claimed: Measure, place: str) -> Listed | None:
        """The table for this place whose measure is most like the claim's, if it is wider or narrower."""

        def apart(table: Listed) -> tuple[int, bool]:
            return len((claimed.terms - table.idle) ^ table.core), table.measure.per != claimed.per

        near = (
            table
            for table in self._sharing_a_term(claimed)
            if table.core - {GROWTH} <= claimed.terms or claimed.terms - table.idle <= table.core
        )
        near = (table for table in sorted(near, key=apart) if apart(table)[0] <= MAX_TERMS_APART)
        return next((table for table in near if place in table.rows), None)

    def _sharing_a_term(self, claimed: Measure) -> list[Listed]:
        return list(dict.fromkeys(t for term in sorted(claimed.terms) for t in self._with_term.get(term, ())))

    def _routes(self, table: Listed, claimed: Measure, in_percent: bool) -> Iterator[Match]:
        own, said = table.measure, claimed.terms - table.idle
        is_growth = GROWTH in table.core and own.unit == PERCENT
        if is_growth and said in (table.core, table.core - {GROWTH}):
            if (own.per is None) == (claimed.per is None):
                yield Match(table, Route.AS_IT_IS if GROWTH in said else Route.COMPOUNDED)
        elif said == table.core | {GROWTH} and said != table.core:
            # Growth at current prices is not what people mean by growth.
            if own.unit != PERCENT and NOMINAL not in table.idle and _is_counted_alike(own, claimed, in_percent=False):
                yield Match(table, Route.GROWTH)
        elif said == table.core and _is_counted_alike(own, claimed, in_percent):
            yield Match(table)
        elif said == table.core and not own.is_rate and (claimed.per or RATE in claimed.marks):
            per = claimed.per or 100_000
            yield from (Match(table, Route.PER_HEAD, people, per) for people in self._populations)

    @cached_property
    def _populations(self) -> list[Listed]:
        tables = self._with_term.get(POPULATION, ())
        return [t for t in tables if t.core == {POPULATION} and not t.measure.is_rate and not t.measure.unit]


def _is_counted_alike(own: Measure, claimed: Measure, in_percent: bool) -> bool:
    """A country may have more murders than another and a lower murder rate, so neither stands for the other."""
    says_rate = RATE in claimed.marks or in_percent
    if own.per is not None:
        return claimed.per is not None or (own.per > 1 and says_rate and NUMBER not in claimed.marks)
    if own.unit == PERCENT:
        is_rate_by_name = RATE in own.marks and claimed.marks.isdisjoint({NUMBER, PEOPLE})
        is_rate = says_rate or is_rate_by_name or GDP in own.terms
        return claimed.per is None and is_rate and (in_percent or NUMBER not in claimed.marks)
    return claimed.per is None and (RATE not in claimed.marks or RATE in own.marks)


@lru_cache(maxsize=2)
def catalogue_of(version: Path) -> Catalogue | None:
    """None where this version of a corpus has no tables."""
    stored = StoredTables(version)
    return Catalogue(stored) if stored.entries else None
