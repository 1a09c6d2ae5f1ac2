"""Whether a figure bears out a claimed one, allowing for bounds and fair rounding."""

import math
from dataclasses import replace
from enum import IntEnum

from claimdesk.language.quantities import Bound, Quantity
from claimdesk.language.units import conversion

# Shares of the claimed value: the most that rounding may hide, what "about" allows, and a near miss beyond either.
MAX_ROUNDING, ABOUT, NEAR_MISS = 0.05, 0.1, 0.06
# Nobody rounds a count below this.
MIN_ROUNDED_COUNT = 100
# Evidence that says "more than 100" does not mean 1,000.
LOOSEST_BOUND = 2
# A figure whose last digit is worth no more than this share of it was not picked for being round.
PRECISE = 0.08
# "Under 15" is no answer to "under a million".
MAX_RATIO = 100

FLOORS = (Bound.MORE_THAN, Bound.AT_LEAST)
CEILINGS = (Bound.LESS_THAN, Bound.AT_MOST)


class Fit(IntEnum):
    """From best to worst, so that a claim of several figures has the greatest of their fits."""

    AGREES = 0
    CLOSE = 1
    DIFFERS = 2


def converted(figure: Quantity, unit: str) -> Quantity | None:
    if (found := conversion(figure.unit, unit)) is None:
        return None
    factor, offset = found
    upper = figure.upper and figure.upper * factor + offset
    return replace(figure, value=figure.value * factor + offset, step=figure.step * factor, upper=upper, unit=unit)


def fit(claimed: Quantity, figure: Quantity) -> Fit:
    """Both are in one unit. CLOSE is a near miss, or a figure too loose to settle the claim."""
    low, high = _allowed(claimed)
    least, most = _possible(figure)
    is_bound = claimed.bound in FLOORS + CEILINGS
    if is_bound and figure.bound in FLOORS + CEILINGS + (Bound.NEARLY, Bound.JUST_OVER):
        meant_least, meant_most = _meant(figure)
        if low <= meant_least and meant_most <= high and abs(claimed.value) <= MAX_RATIO * abs(figure.value):
            return Fit.AGREES
    elif low <= figure.value and (figure.upper or figure.value) <= high:
        return Fit.AGREES
    elif is_bound and figure.bound is Bound.EXACTLY and figure.upper is None:
        return Fit.DIFFERS
    margin = 0 if is_bound or _is_small_count(claimed) else NEAR_MISS * abs(claimed.value)
    return Fit.DIFFERS if most < low - margin or least > high + margin else Fit.CLOSE


def _allowed(quantity: Quantity) -> tuple[float, float]:
    """The values of which the phrase is a fair description."""
    rounding = 0 if _is_small_count(quantity) else min(quantity.step / 2, MAX_ROUNDING * abs(quantity.value))
    return described_by(quantity, rounding, rough=max(ABOUT * abs(quantity.value), rounding))


def described_by(quantity: Quantity, rounding: float, rough: float) -> tuple[float, float]:
    """The least and the most that it may mean. A bare figure may be off by `rounding`, and "about" by `rough`."""
    value, top = quantity.value, quantity.upper or quantity.value
    # Far above the error of a float, and far below any difference that a text states.
    hair = 1e-9 * (abs(value) or 1)
    return {
        Bound.EXACTLY: (value - rounding - hair, top + rounding + hair),
        Bound.ABOUT: (value - rough, top + rough),
        Bound.NEARLY: (value - rough, top + hair),
        Bound.JUST_OVER: (value + hair, top + rough),
        Bound.MORE_THAN: (value + hair, math.inf),
        Bound.AT_LEAST: (value - hair, math.inf),
        Bound.LESS_THAN: (-math.inf, top - hair),
        Bound.AT_MOST: (-math.inf, top + hair),
    }[quantity.bound]


def _meant(figure: Quantity) -> tuple[float, float]:
    """Whoever writes "over 7.7 million" would have written 7.8 if it were that. "Over 7 million" tells less."""
    low, high = _allowed(figure)
    is_precise = figure.bound is Bound.MORE_THAN and 0 < figure.step <= PRECISE * figure.value
    return low, figure.value + figure.step if is_precise else high


def _possible(figure: Quantity) -> tuple[float, float]:
    low, high = _allowed(figure)
    if figure.value <= 0:
        return low, high
    return max(low, figure.value / LOOSEST_BOUND), min(high, (figure.upper or figure.value) * LOOSEST_BOUND)


def _is_small_count(quantity: Quantity) -> bool:
    return not quantity.unit and quantity.value < MIN_ROUNDED_COUNT and quantity.step >= 1
