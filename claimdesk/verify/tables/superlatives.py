"""Claims that a figure is the highest or the lowest, over the years or among places."""

from dataclasses import replace

from claimdesk.evidence.tables.series import Series
from claimdesk.language.comparison import Fit
from claimdesk.language.statistics.assertions import Extreme, Rank
from claimdesk.language.statistics.places import WORLD, countries, group
from claimdesk.records.tables import Period
from claimdesk.records.verdicts import Reason
from claimdesk.verify.tables import tolerance
from claimdesk.verify.tables.findings import Finding, Inquiry, Unsettled, before, best_of
from claimdesk.verify.tables.levels import periods_after

# A table of this many years shows a record if it begins in the furthest tenth of its range, as a population's does.
MIN_YEARS_FOR_A_RECORD, FURTHEST = 30, 0.1
# A rank is supported only where this share of the group has a figure.
MIN_RANKED = 0.85


def check_extreme(extreme: Extreme, inquiry: Inquiry) -> Finding:
    series, sign = inquiry.series(extreme.place), extreme.sign
    word = "highest" if sign > 0 else "lowest"

    def finding(period: Period) -> Finding:
        start, last = before(extreme.start, period) if extreme.start else None, extreme.end or period
        if start and not (start.is_like(period) and start < period <= last):
            raise Unsettled(Reason.OTHER_PERIOD, f"The table has no run of figures after {start} that has {period}.")
        others = [other for other in series.figures if (start is None or other > start) and period != other <= last]
        if not others:
            raise Unsettled(Reason.OTHER_PERIOD, f"The table has no other figure to set against {series.cell(period)}.")
        rival = max(others, key=lambda other: sign * series.figures[other])
        lead = sign * (series.figures[period] - series.figures[rival])
        span = f"from {min(others[0], period)} to {max(others[-1], period)}"
        used = ((extreme.place, period), (extreme.place, rival))
        if lead < 0:
            doubt = tolerance.drift(series, period, inquiry.now) if inquiry.is_open(extreme.when) else 0
            fit = Fit.DIFFERS if -lead > tolerance.gap(series, period) + doubt else Fit.CLOSE
            return Finding(fit, f"{span} the {word} is {series.cell(rival)}, against {series.cell(period)}", used)
        sum = f"{series.cell(period)} is the {word} {span}, and the next is {series.cell(rival)}"
        if start:
            periods_after(start, last, series, inquiry)  # a year that is missing might have beaten it
        elif not _shows_a_record(series, period, sign):
            raise Unsettled(Reason.OTHER_PERIOD, f"{sum}, but records may go further back than the table.")
        return Finding(Fit.AGREES, sum, used)

    return best_of([finding(period) for period in inquiry.periods(extreme.when, series)], has_figure=False)


def _shows_a_record(series: Series, period: Period, sign: int) -> bool:
    first = next(iter(series.figures))
    signed = [sign * figure for earlier, figure in series.figures.items() if earlier <= period]
    begins_far_off = signed[0] - min(signed) <= FURTHEST * (max(signed) - min(signed))
    return period.year - first.year >= MIN_YEARS_FOR_A_RECORD and begins_far_off and not series.is_growth


def check_rank(rank: Rank, inquiry: Inquiry) -> Finding:
    series = inquiry.series(rank.place)
    findings = [_rank_in(period, rank, series, inquiry) for period in inquiry.periods(rank.when, series)]
    found, listed = best_of(findings, has_figure=False), group(rank.group)
    if found.fit is Fit.DIFFERS and listed and listed.or_else:
        meant = replace(rank, group=listed.or_else)
        if rank.place in _members(meant, found.used[0][1]) and check_rank(meant, inquiry).fit is not Fit.DIFFERS:
            return replace(found, fit=Fit.CLOSE)
    return found


def _rank_in(period: Period, rank: Rank, series: Series, inquiry: Inquiry) -> Finding:
    members, own = _members(rank, period), series.figures[period]
    if rank.place not in members:
        raise Unsettled(Reason.OTHER_PLACE, f"{series.place} is not known to be among those ranked in {period}.")
    figures = inquiry.match.figures_in(period)
    leads = {place: rank.sign * (figures[place] - own) for place in sorted(members - {rank.place}) if place in figures}
    if not leads:
        raise Unsettled(Reason.OTHER_PLACE, f"The table has no other of those countries in {period}.")
    # Ranks differ from one publisher to the next, so only a lead that would be a clear miss counts.
    margin = tolerance.near_miss(series, period) / 2
    margin += tolerance.drift(series, period, inquiry.now) if inquiry.is_open(rank.when) else 0
    position, absent = 1 + sum(lead > 0 for lead in leads.values()), members - figures.keys()
    best = 1 + sum(lead > margin for lead in leads.values())
    worst = 1 + sum(lead >= -margin for lead in leads.values()) + len(absent)
    rival = inquiry.series(rival_key := max(leads, key=leads.__getitem__))
    sum_ = (
        f"{series.cell(period)} is the {_nth(position)}{'highest' if rank.sign > 0 else 'lowest'} of {len(leads) + 1} "
        f"countries, and {rival.place} {'leads' if position > 1 else 'is next'} with "
        f"{rival.written(rival.figures[period])}"
    )
    fit = Fit.AGREES if position == rank.position else Fit.CLOSE if best <= rank.position <= worst else Fit.DIFFERS
    if fit is Fit.AGREES and (
        len(absent) > (1 - MIN_RANKED) * len(members) or _may_lead(absent, period, rank, inquiry)
    ):
        raise Unsettled(Reason.OTHER_PLACE, f"{sum_}, but the table has no figure for {len(absent)} more.")
    return Finding(fit, sum_, ((rank.place, period), (rival_key, period)))


def _members(rank: Rank, period: Period) -> set[str]:
    listed = group(rank.group)
    return set(countries()) if rank.group == WORLD else listed.members_in(period.year) if listed else set()


def _may_lead(absent: set[str], period: Period, rank: Rank, inquiry: Inquiry) -> bool:
    """Whether a country without a figure for this period was ahead in the nearest that it has."""
    own = inquiry.series(rank.place).figures[period]
    others = filter(None, map(inquiry.match.series, absent))
    nearest = (other.figures[min(other.figures, key=lambda at: abs(at.start - period.start))] for other in others)
    return any(rank.sign * (figure - own) > 0 for figure in nearest)


def _nth(position: int) -> str:
    suffix = "th" if position % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(position % 10, "th")
    return f"{position}{suffix} " if position > 1 else ""
