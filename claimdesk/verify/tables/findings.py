"""What the figures of one table make of one assertion."""

from dataclasses import dataclass, replace

from claimdesk.evidence.tables.catalogue import Match
from claimdesk.evidence.tables.series import Series
from claimdesk.language.comparison import Fit, converted
from claimdesk.language.quantities import Quantity
from claimdesk.language.statistics.assertions import When
from claimdesk.language.statistics.measures import Measure
from claimdesk.language.statistics.times import Earlier
from claimdesk.language.units import PERCENT, POINTS, spelt
from claimdesk.records.tables import Frequency, Period
from claimdesk.records.verdicts import Reason

# How long after its end a period still speaks for the present, in years. Steady figures age more slowly.
RECENT = {Frequency.YEAR: 1.5, Frequency.QUARTER: 0.75, Frequency.MONTH: 0.34}
RECENT_IF_STEADY = 3


class Unsettled(Exception):
    """The table cannot answer, for the reason that the message gives to a person."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(message)
        self.reason = reason


@dataclass(frozen=True, slots=True)
class Finding:
    """`sum` is the arithmetic in words, and `used` the cells that it read. `claimed` are figures to mark on a chart."""

    fit: Fit
    sum: str
    used: tuple[tuple[str, Period], ...]
    claimed: tuple[tuple[Period, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Inquiry:
    """One claim, made at the time `now`, put to one table."""

    match: Match
    claimed: Measure
    now: float

    def series(self, place: str) -> Series:
        if series := self.match.series(place):
            return series
        raise Unsettled(Reason.OTHER_PLACE, "The table has no figures for one of the claim's places.")

    def periods(self, when: When, series: Series) -> list[Period]:
        """The period that is named. For the claim's own time, the last that had ended and any that was under way."""
        if when:
            return [self.held(when, series)]
        begun = [period for period in series.figures if period.start <= self.now]
        if not begun:
            raise Unsettled(Reason.OTHER_PERIOD, "The table begins after the claim was made.")
        latest = begun[-1]
        if self.now - latest.end > (RECENT_IF_STEADY if series.is_steady(latest) else RECENT[latest.frequency]):
            raise Unsettled(Reason.OUTDATED_EVIDENCE, f"The latest figure by then is {series.cell(latest)}.")
        is_under_way = latest.end > self.now and latest.shifted(-1) in series.figures
        return [latest, latest.shifted(-1)] if is_under_way else [latest]

    def held(self, period: Period, series: Series) -> Period:
        if period.start > self.now:
            raise Unsettled(Reason.OTHER_PERIOD, f"{period} was still to come when the claim was made.")
        if period not in series.figures:
            raise Unsettled(Reason.OTHER_PERIOD, f"The table has no figure for {series.place} in {period}.")
        return period

    def is_open(self, when: When) -> bool:
        """Whether the claim is about a time that had not ended, and so may rest on the figure of one month."""
        return when is None or when.end > self.now

    def in_unit_of(self, series: Series, amount: Quantity) -> tuple[Quantity, float]:
        """A claimed figure as the series would have it, and what 1 of the claim's unit is worth there."""
        per, unit = series.measure.per, series.unit
        if amount.unit == PERCENT and per and per > 1 and not unit:
            return _scaled(amount, per / 100), per / 100
        if (amount.unit, unit) in ((POINTS, PERCENT), (POINTS, ""), ("", "year")):
            return amount, 1
        if (alike := converted(amount, unit)) is None:
            own = f"in {spelt(unit)}" if unit else "counts, or have no unit"
            raise Unsettled(Reason.OTHER_MEASURE, f"The table's figures are {own}, and the claim has “{amount.text}”.")
        factor = per / self.claimed.per if per and self.claimed.per else 1
        return _scaled(alike, factor), factor * (alike.value / amount.value if amount.value else 1)


def before(time: Period | Earlier, period: Period) -> Period:
    return time if isinstance(time, Period) else period._replace(year=period.year - time.years)


def best_of(findings: list[Finding], *, has_figure: bool) -> Finding:
    """Of those for each period that the claim may mean. A figure that fits shows which it is, and a trend does not."""
    best = min(findings, key=lambda finding: finding.fit)
    is_mixed = best.fit is Fit.AGREES and any(finding.fit is Fit.DIFFERS for finding in findings)
    return replace(best, fit=Fit.CLOSE) if is_mixed and not has_figure else best


def _scaled(amount: Quantity, factor: float) -> Quantity:
    upper = amount.upper and amount.upper * factor
    return replace(amount, value=amount.value * factor, step=amount.step * factor, upper=upper)
