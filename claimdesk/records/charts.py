"""The cells that a verdict rests on, among the rest of their series."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Point:
    """`year` places its period on an axis: 2020.25 for "2020 Q2". It is `used` if the sum read it."""

    period: str
    year: float
    value: float
    used: bool = False


@dataclass(frozen=True, slots=True)
class Line:
    place: str
    points: tuple[Point, ...]


@dataclass(frozen=True, slots=True)
class Chart:
    """A line for each place that the sum read. `claimed` has the figures that the claim gives or implies."""

    unit: str
    lines: tuple[Line, ...]
    claimed: tuple[Point, ...] = ()
