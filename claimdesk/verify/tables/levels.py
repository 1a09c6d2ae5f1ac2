"""Claims of what a figure was, in one period or through several."""

from statistics import fmean

from claimdesk.evidence.tables.series import Series
from claimdesk.language.comparison import Fit
from claimdesk.language.quantities import Quantity
from claimdesk.language.statistics.assertions import Level, Throughout
from claimdesk.language.statistics.measures import REAL
from claimdesk.language.statistics.places import has_own_dollar
from claimdesk.language.units import PERCENT, is_currency
from claimdesk.records.tables import Frequency, Period
from claimdesk.records.verdicts import Reason
from claimdesk.verify.tables import tolerance
from claimdesk.verify.tables.findings import Finding, Inquiry, Unsettled, before, best_of
from claimdesk.verify.tables.tolerance import DRIFT, Figure


def check_level(level: Level, inquiry: Inquiry) -> Finding:
    series = inquiry.series(level.place)
    claimed, whole = inquiry.in_unit_of(series, level.amount)

    def finding(period: Period) -> Finding:
        figure = tolerance.level(series, period)
        if inquiry.is_open(level.when):
            figure = figure.widened(tolerance.drift(series, period, inquiry.now))
        elif level.reached and series.unit == PERCENT and period.frequency is Frequency.YEAR:
            figure = figure.widened(DRIFT * max(series.moves(period.shifted(-1), period.shifted(1)), default=0))
        fit = tolerance.fit(claimed, figure, whole)
        return Finding(fit, series.cell(period), ((level.place, period),), ((period, claimed.value),))

    found = best_of([finding(period) for period in inquiry.periods(level.when, series)], has_figure=True)
    if found.fit is Fit.DIFFERS and (doubt := _other_money(level.amount, level.place, series, inquiry)):
        raise Unsettled(Reason.OTHER_MEASURE, f"The table has {found.sum}, but {doubt}.")
    return found


def _other_money(amount: Quantity, place: str, series: Series, inquiry: Inquiry) -> str | None:
    if is_currency(series.unit) and REAL in series.measure.optional - inquiry.claimed.terms:
        return "at constant prices, and the claim may be at those of its day"
    if series.unit == "dollars" and has_own_dollar(place) and "us" not in amount.text.lower():
        return "the claim may be in that country's own dollars"
    return None


def check_throughout(run: Throughout, inquiry: Inquiry) -> Finding:
    series = inquiry.series(run.place)
    claimed, whole = inquiry.in_unit_of(series, run.amount)
    last = inquiry.periods(run.when, series)[-1]
    periods = periods_after(before(run.start, last), last, series, inquiry)
    span = f"from {periods[0]} to {last}"
    if run.on_average:
        mean = fmean(series.figures[period] for period in periods)
        # Speakers differ on whether the first year counts.
        without_first = fmean(series.figures[period] for period in periods[1:] or periods)
        margin = fmean(tolerance.near_miss(series, period) for period in periods) + abs(mean - without_first)
        fit = tolerance.fit(claimed, Figure.around(mean, margin), whole)
        sum = f"the mean {span} is {series.written(mean)}"
    else:
        fits = {period: tolerance.fit(claimed, tolerance.level(series, period), whole) for period in periods}
        fit = max(fits.values())
        worst = [period for period in periods if fits[period] is fit]
        shown = min(worst, key=lambda period: abs(series.figures[period] - claimed.value) * (-1 if fit else 1))
        sum = f"{span} the least favourable figure is {series.cell(shown)}"
    return Finding(fit, sum, tuple((run.place, period) for period in periods), ((last, claimed.value),))


def periods_after(start: Period, last: Period, series: Series, inquiry: Inquiry) -> list[Period]:
    """All of them up to the last, of which none may be missing."""
    if not start.is_like(last) or start >= last:
        raise Unsettled(Reason.OTHER_PERIOD, f"The table has no run of figures from {start} to {last}.")
    periods = [inquiry.held(start.shifted(1), series)]
    while periods[-1] < last:
        periods.append(inquiry.held(periods[-1].shifted(1), series))
    return periods
