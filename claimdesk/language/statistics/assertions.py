"""What a statistical claim can assert. A claim is true if all of its assertions are.

One that is not `firm` is only the likeliest reading of the words, so a table can support it and cannot refute it.
"""

from dataclasses import dataclass

from claimdesk.language.quantities import Quantity
from claimdesk.language.statistics.measures import Measure
from claimdesk.language.statistics.places import Place
from claimdesk.language.statistics.times import Earlier
from claimdesk.records.tables import Period

# None is the claim's own time.
When = Period | None


@dataclass(frozen=True, slots=True)
class Level:
    """ "It was 5% in 2010." It is `reached` if it may have been so for only part of that period."""

    place: str
    when: When
    amount: Quantity
    reached: bool = False
    firm: bool = True


@dataclass(frozen=True, slots=True)
class Throughout:
    """ "It was above 5% from 2010 to 2015", in each of those years or else `on_average`."""

    place: str
    when: When
    start: Period | Earlier
    amount: Quantity
    on_average: bool
    firm: bool = True


@dataclass(frozen=True, slots=True)
class Difference:
    """A figure is above another (`sign` is 1) or below it (-1), perhaps by an amount or by so many `times`.

    The other is of another place or another period. Without a `base`, it is of the same period.
    With a `sign` of -1, both "half" and "two `times` lower" can be said.
    """

    place: str
    when: When
    base_place: str
    base: Period | Earlier | None
    sign: int
    amount: Quantity | None = None
    times: Quantity | None = None
    firm: bool = True


@dataclass(frozen=True, slots=True)
class Trend:
    """It rose (`sign` is 1) or fell (-1) in every year after `start`."""

    place: str
    when: When
    start: Period | Earlier
    sign: int
    firm: bool = True


@dataclass(frozen=True, slots=True)
class Extreme:
    """It is the highest (`sign` is 1) or the lowest (-1) after `start`, up to `end` or else its own period.

    Without a `start`, it is so of all time.
    """

    place: str
    when: When
    sign: int
    start: Period | Earlier | None
    end: When = None
    firm: bool = True


@dataclass(frozen=True, slots=True)
class Rank:
    """It is the `position`th highest (`sign` is 1) or lowest (-1) among the countries of a group."""

    place: str
    when: When
    sign: int
    position: int
    group: str
    firm: bool = True


Assertion = Level | Throughout | Difference | Trend | Extreme | Rank


@dataclass(frozen=True, slots=True)
class Reading:
    """A word that was not understood is among the measure's terms, so that no table matches it.

    Where the words make no known assertion there is none, and the places and the measure still find the nearest series.
    """

    measure: Measure
    places: tuple[Place, ...]
    assertions: tuple[Assertion, ...]
