"""How far a claim may be from a table. Speakers round, and publishers revise, so only a clear miss refutes."""

from dataclasses import dataclass

from claimdesk.evidence.tables.series import Series
from claimdesk.language.comparison import ABOUT, MAX_ROUNDING, Fit, described_by
from claimdesk.language.quantities import Quantity
from claimdesk.language.statistics.measures import GDP, PRICE
from claimdesk.language.units import PERCENT
from claimdesk.records.tables import Period

# "About" allows half of a figure's last digit, but at least this share of it, and at most `ABOUT`.
LEAST_ROUGHNESS = 0.03
# A near miss, as a share of the figure: for a steady series, for any other, and for the size of a change.
STEADY_MISS, MISS, CHANGE_MISS = 0.05, 0.1, 0.15
# A near miss in percentage points: for a rate of growth, and the least and the most for any other rate.
GROWTH_MISS, LEAST_RATE_MISS, MOST_RATE_MISS = 0.8, 0.2, 4
# GDP is rebased every few years, which has moved whole decades of growth by over a point.
GDP_GROWTH_MISS = 1.3
# Two figures of one table are revised together, so a gap of this share of a near miss is enough to order them.
GAP = 0.25
# A rate for one month may be this many of its yearly moves from the year's mean.
DRIFT, RECENT_MOVES = 1.5, 3


@dataclass(frozen=True, slots=True)
class Figure:
    """What the table says, and the least and the most that the claim's own source might fairly have said."""

    value: float
    least: float
    most: float

    @classmethod
    def around(cls, value: float, margin: float) -> "Figure":
        return cls(value, value - margin, value + margin)

    def widened(self, margin: float) -> "Figure":
        return Figure(self.value, self.least - margin, self.most + margin)

    def taking_in(self, *values: float) -> "Figure":
        return Figure(self.value, min(self.least, *values), max(self.most, *values))


def fit(claimed: Quantity, figure: Figure, whole: float = 1) -> Fit:
    """Both are in one unit, of which `whole` is what the claim wrote as 1: any figure may be rounded to that."""
    size, half_step = abs(claimed.value), claimed.step / 2
    rounding = min(half_step, max(MAX_ROUNDING * size, whole / 2))
    rough = min(max(half_step or size, LEAST_ROUGHNESS * size), ABOUT * size)
    low, high = described_by(claimed, rounding, max(rough, rounding))
    if low <= figure.value <= high:
        return Fit.AGREES
    return Fit.DIFFERS if figure.most < low or figure.least > high else Fit.CLOSE


def near_miss(series: Series, period: Period) -> float:
    size = abs(series.figures[period])
    if series.unit != PERCENT:
        return (STEADY_MISS if series.is_steady(period) else MISS) * size
    if series.is_growth:
        return max(GDP_GROWTH_MISS if GDP in series.measure.terms else GROWTH_MISS, MISS * size)
    return min(max(LEAST_RATE_MISS, MISS * size), MOST_RATE_MISS)


def gap(series: Series, period: Period) -> float:
    """How far another figure of the table must be from this one to be clearly above or below it."""
    return GAP * near_miss(series, period) * (GAP if series.is_steady(period) else 1)


def drift(series: Series, period: Period, now: float) -> float:
    """How far the figure of one day may be from that of its period, or of a period that ended before `now`."""
    moves = series.moves(period.shifted(-RECENT_MOVES), period.shifted(1))
    periods_on = max((now - period.end) / period.frequency, 0)
    return max(moves, default=near_miss(series, period)) * (DRIFT + periods_on)


def level(series: Series, period: Period) -> Figure:
    figure = Figure.around(series.figures[period], near_miss(series, period))
    following = series.figures.get(period.shifted(1))
    if not (series.is_growth and PRICE in series.measure.terms) or following is None:
        return figure
    # A year's inflation is also given from December to December, which is about halfway to the next year's.
    at_its_end = Figure.around((figure.value + following) / 2, GROWTH_MISS / 2)
    return figure.taking_in(at_its_end.least, at_its_end.most)
