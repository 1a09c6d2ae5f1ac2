"""Claims that a figure rose or fell, or is above or below another place's."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from claimdesk.evidence.tables.catalogue import Route
from claimdesk.evidence.tables.series import Series
from claimdesk.language.comparison import ABOUT, Fit
from claimdesk.language.numerals import with_unit
from claimdesk.language.quantities import Bound, Quantity
from claimdesk.language.statistics.assertions import Difference, Level, Trend
from claimdesk.language.statistics.grammar import negated
from claimdesk.language.statistics.measures import GDP, NOMINAL
from claimdesk.language.statistics.times import Earlier
from claimdesk.language.units import PERCENT, POINTS, is_currency
from claimdesk.records.tables import Frequency, Period
from claimdesk.records.verdicts import Reason
from claimdesk.verify.tables import tolerance
from claimdesk.verify.tables.findings import Finding, Inquiry, Unsettled, before, best_of
from claimdesk.verify.tables.levels import check_level, periods_after
from claimdesk.verify.tables.tolerance import CHANGE_MISS, GROWTH_MISS, Figure

# Against real growth, a sum in dollars can gain this much from the exchange rate, and this much a year from inflation.
EXCHANGE_GAIN, INFLATION = 2, 1.04
# It can lose this much where it has risen all the same, and this much where it has fallen.
LOSS_IF_RISEN, LOSS_IF_FALLEN = 1.25, 2


@dataclass(frozen=True, slots=True)
class _Pair:
    """A figure and its base. They are clearly apart if they differ by over `gap`."""

    figure: Figure
    base: float
    gap: float

    def measured(self, size: Callable[[float], float], least_margin: float = 0) -> Figure:
        """How far apart they are, by a measure that only rises or only falls with the figure."""
        value, ends = size(self.figure.value), sorted(map(size, (self.figure.least, self.figure.most)))
        return Figure(value, *ends).widened(max(CHANGE_MISS * abs(value), least_margin))


def check_difference(difference: Difference, inquiry: Inquiry) -> Finding:
    return (_from_growth if inquiry.match.route is Route.COMPOUNDED else _from_levels)(difference, inquiry)


def check_trend(trend: Trend, inquiry: Inquiry) -> Finding:
    series = inquiry.series(trend.place)
    last = inquiry.periods(trend.when, series)[-1]
    periods = periods_after(before(trend.start, last), last, series, inquiry)
    steps = (Difference(trend.place, period, trend.place, Earlier(1), trend.sign) for period in periods)
    worst = max((check_difference(step, inquiry) for step in steps), key=lambda finding: finding.fit)
    if worst.fit is not Fit.AGREES:
        return worst
    sum = f"it {'rose' if trend.sign > 0 else 'fell'} in each year from {periods[0]} to {last}"
    return Finding(Fit.AGREES, sum, tuple((trend.place, period) for period in periods))


def _from_levels(difference: Difference, inquiry: Inquiry) -> Finding:
    own, other = inquiry.series(difference.place), inquiry.series(difference.base_place)

    def finding(period: Period) -> Finding:
        base = inquiry.held(before(difference.base, period) if difference.base else period, other)
        doubt = 0.0
        if inquiry.is_open(difference.when):
            doubt = tolerance.drift(own, period, inquiry.now)
            doubt = doubt if difference.base else max(doubt, tolerance.drift(other, base, inquiry.now))
        figure = Figure.around(own.figures[period], doubt)
        if difference.base == Earlier(1) and own.unit == PERCENT and period.shifted(1) in own.figures:
            # "It fell in 2010" may be from December to December, which is about half the change over two years.
            figure = figure.taking_in((other.figures[base] + own.figures[period.shifted(1)]) / 2)
        pair = _Pair(figure, other.figures[base], max(tolerance.gap(own, period), tolerance.gap(other, base)))
        fit, apart, implied = _fit(difference, pair, own, inquiry)
        if difference.place == difference.base_place:
            sum = f"{own.cell(period)} is {apart} {other.cell(base)}"
        else:
            sum = f"{own.cell(period)} is {apart} {other.cell(base)} ({other.place})"
        if fit is Fit.DIFFERS and _may_be_in_real_terms(difference, own, inquiry):
            in_real_terms = replace(pair, figure=_in_real_terms(figure, pair.base, abs(period.year - base.year)))
            if period < base or _fit(difference, in_real_terms, own, inquiry)[0] is not Fit.DIFFERS:
                raise Unsettled(Reason.OTHER_MEASURE, f"At current prices {sum}, but the claim may be in real terms.")
        used = ((difference.place, period), (difference.base_place, base))
        return Finding(fit, sum, used, () if implied is None else ((period, implied),))

    findings = [finding(period) for period in inquiry.periods(difference.when, own)]
    return best_of(findings, has_figure=bool(difference.amount or difference.times))


def _from_growth(difference: Difference, inquiry: Inquiry) -> Finding:
    """The table has only yearly rates of growth, and the claim is about what grew."""
    series, amount = inquiry.series(difference.place), difference.amount
    last = inquiry.periods(difference.when, series)[-1]
    if difference.base is None or difference.base_place != difference.place or (amount and amount.unit != PERCENT):
        raise Unsettled(Reason.OTHER_MEASURE, "The table has only rates of growth.")
    base = before(difference.base, last)
    if base == last._replace(year=last.year - 1) and not difference.times:
        rate = amount or Quantity("", 0, 0, PERCENT, Bound.MORE_THAN)
        found = check_level(
            Level(difference.place, difference.when, rate if difference.sign > 0 else negated(rate)), inquiry
        )
        return found if amount else replace(found, claimed=())
    if last.frequency is not Frequency.YEAR:
        raise Unsettled(Reason.OTHER_PERIOD, "Only yearly rates of growth can be compounded.")
    periods = periods_after(min(base, last), max(base, last), series, inquiry)
    grown = math.prod(1 + series.figures[period] / 100 for period in periods) ** (1 if base < last else -1)
    # Either end may be half a year off, and the claim's own time later still.
    ends = [abs(series.figures.get(period, 0)) / 100 for period in (base, last)]
    doubt = sum(ends) / 2 + ends[1] * inquiry.is_open(difference.when) * max(inquiry.now - last.start, 0)
    fit, apart, _ = _fit(difference, _Pair(Figure.around(grown, grown * doubt), 1, GROWTH_MISS / 100), None, inquiry)
    summed = f"by the yearly rates from {periods[0]} to {periods[-1]}, the level in {last} is {apart} that in {base}"
    return Finding(fit, summed, tuple((difference.place, period) for period in periods))


def _fit(difference: Difference, pair: _Pair, series: Series | None, inquiry: Inquiry) -> tuple[Fit, str, float | None]:
    """The fit, how far apart the two are in words, and the figure that the claim implies."""
    sign, amount, times, base = difference.sign, difference.amount, difference.times, pair.base
    is_rate = series is not None and series.unit == PERCENT
    is_relative = bool(times or (amount and amount.unit == PERCENT))
    if is_relative and (base <= 0 or pair.figure.value <= 0):
        raise Unsettled(Reason.OTHER_MEASURE, "A share or a multiple of figures at or below zero means nothing.")
    direction, in_percent = _direction(sign, pair), _in_words(pair, PERCENT if base > 0 else "", relative=base > 0)
    if times:
        ratio = pair.figure.value / base
        in_times = f"{ratio:.2f} times" if ratio > 1 else f"{100 * ratio:.3g}% of" if times.value < 1 else in_percent
        return _fit_of_times(difference, times, pair), in_times, base * times.value ** (sign if times.value > 1 else 1)
    in_units = _in_words(pair, POINTS if is_rate else series.unit if series else "")
    if amount is None:
        return direction, in_units if is_rate or (series and series.unit == "year") else in_percent, None
    if is_relative or series is None:
        fit = tolerance.fit(amount, pair.measured(lambda value: 100 * sign * (value / base - 1), GROWTH_MISS))
        # "Up 2%" is often said of a rate that is up 2 points, and "inflation rose 2%" of prices that did.
        in_points = tolerance.fit(amount, pair.measured(lambda value: sign * (value - base), pair.gap))
        if series and is_rate and (in_points is not Fit.DIFFERS or series.is_growth):
            fit = min(fit, Fit.CLOSE)
        apart, implied = in_percent, base * (1 + sign * amount.value / 100)
    else:
        claimed, whole = inquiry.in_unit_of(series, amount)
        fit = tolerance.fit(claimed, pair.measured(lambda value: sign * (value - base), pair.gap), whole)
        apart, implied = in_units, base + sign * claimed.value
    moved_the_other_way = amount.value > 0 and sign * (pair.figure.value - base) <= 0
    return direction if fit is Fit.AGREES and moved_the_other_way else fit, apart, implied


def _direction(sign: int, pair: _Pair) -> Fit:
    if sign * (pair.figure.value - pair.base) > 0:
        return Fit.AGREES
    furthest = pair.figure.most if sign > 0 else pair.figure.least
    return Fit.DIFFERS if sign * (furthest - pair.base) < -pair.gap else Fit.CLOSE


def _fit_of_times(difference: Difference, times: Quantity, pair: _Pair) -> Fit:
    is_inverse = difference.sign < 0 and times.value > 1
    tiny = pair.figure.value * 1e-9
    ratio = pair.measured(lambda value: pair.base / max(value, tiny) if is_inverse else value / pair.base)
    fit = tolerance.fit(times, ratio, whole=0)
    # What has tripled has also doubled, and "three times higher" is also said of four times as much.
    is_understated = times.value > 1 and ratio.value > times.value and times.bound in (Bound.ABOUT, Bound.NEARLY)
    is_change = difference.place == difference.base_place
    return (
        min(fit, Fit.CLOSE) if is_understated and (is_change or ratio.value < (times.value + 1) * (1 + ABOUT)) else fit
    )


def _in_words(pair: _Pair, unit: str, *, relative: bool = False) -> str:
    apart = pair.figure.value - pair.base
    if not apart:
        return "the same as"
    size = float(f"{100 * abs(apart) / pair.base:.3g}") if relative else abs(apart)
    return f"{with_unit(size, unit)} {'above' if apart > 0 else 'below'}"


def _may_be_in_real_terms(difference: Difference, series: Series, inquiry: Inquiry) -> bool:
    """Growth of GDP is given in real terms, and that of other sums in a country's own currency."""
    in_other_money = GDP in series.measure.terms or (series.unit == "dollars" and difference.place != "USA")
    says_money = NOMINAL in inquiry.claimed.terms or (difference.amount and is_currency(difference.amount.unit))
    is_change = difference.place == difference.base_place
    return is_change and NOMINAL in series.measure.optional and in_other_money and not says_money


def _in_real_terms(figure: Figure, base: float, years: int) -> Figure:
    loss = LOSS_IF_RISEN if figure.value > base else LOSS_IF_FALLEN
    return Figure(figure.value, figure.least / (EXCHANGE_GAIN * INFLATION**years), figure.most * loss)
