"""One place's figures over time, as a table has them or as they follow from it."""

from dataclasses import dataclass, replace
from itertools import pairwise

from claimdesk.language.numerals import with_unit
from claimdesk.language.statistics.measures import GROWTH, Measure
from claimdesk.language.units import PERCENT, spelt
from claimdesk.records.tables import Period

# One that never moves by this share in a period, such as a population, is seldom revised by much either.
STEADY_CHANGE = 0.04
RECENT_PERIODS = 10


@dataclass(frozen=True, slots=True)
class Series:
    """`figures` are in the order of time. `derivation` says how they were worked out, if they were."""

    place: str
    measure: Measure
    figures: dict[Period, float]
    derivation: str = ""

    @property
    def unit(self) -> str:
        return self.measure.unit

    @property
    def is_growth(self) -> bool:
        return self.unit == PERCENT and GROWTH in self.measure.terms

    @property
    def unit_in_words(self) -> str:
        return (spelt(self.unit) + self._among).strip()

    @property
    def _among(self) -> str:
        per = self.measure.per
        return "" if per is None or self.is_growth else " a head" if per == 1 else f" per {per:,.0f}"

    def is_steady(self, period: Period) -> bool:
        moves = self.moves(period.shifted(-RECENT_PERIODS), period)
        return self.unit != PERCENT and bool(moves) and max(moves) < STEADY_CHANGE * abs(self.figures[period])

    def moves(self, first: Period, last: Period) -> list[float]:
        """How far it moved from each figure to the next, between these periods."""
        within = (figure for period, figure in self.figures.items() if first <= period <= last)
        return [abs(later - earlier) for earlier, later in pairwise(within)]

    def written(self, value: float) -> str:
        return with_unit(value, self.unit) + self._among

    def cell(self, period: Period) -> str:
        return f"{self.written(self.figures[period])} in {period}"

    def growth(self) -> "Series":
        """Its change on the year before, in percent."""
        pairs = ((period, self.figures.get(period._replace(year=period.year - 1), 0)) for period in self.figures)
        figures = {period: 100 * (self.figures[period] / earlier - 1) for period, earlier in pairs if earlier > 0}
        measure = replace(self.measure, terms=self.measure.terms | {GROWTH}, unit=PERCENT, per=None)
        return Series(self.place, measure, figures, "as a change on the year before")

    def per_head(self, population: "Series", per: float) -> "Series":
        shared = (period for period in self.figures if population.figures.get(period))
        figures = {period: per * self.figures[period] / population.figures[period] for period in shared}
        return Series(self.place, replace(self.measure, per=per), figures, "divided by the population")
