"""Statistics: one measure, for some places, over some periods."""

import calendar
import datetime
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Frequency(float, Enum):
    """Each is worth its length in years."""

    YEAR = 1.0
    QUARTER = 1 / 4
    MONTH = 1 / 12


class Period(NamedTuple):
    """A year, or its `part`th quarter or month. A `split` year, such as 2019/20, runs on into the next."""

    year: int
    part: int = 1
    frequency: Frequency = Frequency.YEAR
    split: bool = False

    @property
    def start(self) -> float:
        """In years. A split year is taken to begin halfway through."""
        return self.year + (self.part - 1) * self.frequency + self.split / 2

    @property
    def end(self) -> float:
        return self.start + self.frequency

    def is_like(self, other: "Period") -> bool:
        return (self.frequency, self.split) == (other.frequency, other.split)

    def shifted(self, periods: int) -> "Period":
        years, part = divmod(self.part - 1 + periods, round(1 / self.frequency))
        return self._replace(year=self.year + years, part=part + 1)

    def __str__(self) -> str:
        if self.frequency is Frequency.MONTH:
            return f"{calendar.month_name[self.part]} {self.year}"
        if self.frequency is Frequency.QUARTER:
            return f"Q{self.part} {self.year}"
        return f"{self.year}/{(self.year + 1) % 100:02}" if self.split else str(self.year)


@dataclass(frozen=True, slots=True, eq=False)
class Table:
    """`values` has a row for each place and a column for each period, with NaN where there is no figure.

    `measure` and `unit` are in the publisher's words. The values have been multiplied by `scale`, which is the
    thousands or millions that they were written in. The periods are in order, and all of one frequency.
    """

    measure: str
    unit: str
    places: tuple[str, ...]
    periods: tuple[Period, ...]
    values: NDArray[np.float64]
    scale: float = 1
    publisher: str | None = None
    url: str | None = None
    date: datetime.date | None = None

    @property
    def title(self) -> str:
        return title_of(self.measure, self.unit)


def title_of(measure: str, unit: str) -> str:
    return f"{measure} ({unit})" if unit else measure


def in_years(day: datetime.date) -> float:
    """A day on the scale of `Period.start`."""
    return day.year + (day.month - 1 + (day.day - 1) / 31) / 12
