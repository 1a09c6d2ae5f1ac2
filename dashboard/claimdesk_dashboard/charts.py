"""Where a chart's lines, marks and labels go. The template draws them as SVG."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from claimdesk.language.numerals import numeral
from claimdesk.records.charts import Chart, Point

WIDTH, HEIGHT = 520, 190
# The plot lies within these. The labels of its axes are to its left and below it.
LEFT, RIGHT, TOP, BOTTOM = 76, 500, 12, 164
MAX_VALUE_STEPS, MAX_YEAR_STEPS = 4, 7


class Dot(NamedTuple):
    x: float
    y: float
    point: Point


class Tick(NamedTuple):
    position: float
    label: str


@dataclass(frozen=True, slots=True)
class Plot:
    """`lines` has the dots of each of the chart's lines."""

    lines: list[list[Dot]]
    claimed: list[Dot]
    values: list[Tick]
    years: list[Tick]
    width: int = WIDTH
    height: int = HEIGHT
    left: int = LEFT
    right: int = RIGHT


def plot(chart: Chart) -> Plot:
    points = [*(point for line in chart.lines for point in line.points), *chart.claimed]
    first, last = min(point.year for point in points), max(point.year for point in points)
    values = _round_values(min(point.value for point in points), max(point.value for point in points))

    def x(year: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * ((year - first) / (last - first) if last > first else 0.5), 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (value - values[0]) / (values[-1] - values[0]), 1)

    def dots(some: tuple[Point, ...]) -> list[Dot]:
        return [Dot(x(point.year), y(point.value), point) for point in some]

    step = max(1, int(_round_step((last - first or 1) / MAX_YEAR_STEPS)))
    years = [Tick(x(year), str(year)) for year in range(math.ceil(first / step) * step, int(last) + 1, step)]
    return Plot(
        lines=[dots(line.points) for line in chart.lines],
        claimed=dots(chart.claimed),
        values=[Tick(y(value), numeral(value)) for value in values],
        years=years or [Tick(x(point.year), point.period) for point in points[:1]],
    )


def _round_values(least: float, most: float) -> list[float]:
    """Evenly spaced round numbers that take in both."""
    step = _round_step((most - least or abs(most) or 1) / MAX_VALUE_STEPS)
    low, high = math.floor(least / step), math.ceil(most / step)
    return [step * count for count in range(low, max(high, low + 1) + 1)]


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)
