"""What one table makes of a whole claim, with the working and the chart that a person is shown."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from claimdesk.evidence.corpus.passages import PROVIDER
from claimdesk.evidence.tables.catalogue import Match, Route
from claimdesk.evidence.tables.series import Series
from claimdesk.language.comparison import Fit
from claimdesk.language.statistics.assertions import Assertion, Difference, Extreme, Level, Rank, Throughout, Trend
from claimdesk.language.statistics.measures import ROUGHLY
from claimdesk.records.charts import Chart, Line, Point
from claimdesk.records.evidence import Bearing, Evidence
from claimdesk.records.tables import Period
from claimdesk.records.verdicts import Reason
from claimdesk.verify.tables.differences import check_difference, check_trend
from claimdesk.verify.tables.findings import Finding, Inquiry, Unsettled
from claimdesk.verify.tables.levels import check_level, check_throughout
from claimdesk.verify.tables.superlatives import check_extreme, check_rank

# A chart has at least so many periods on either side of those that were used, where the series has them.
PERIODS_AROUND = 60

_BEARINGS = {Fit.AGREES: Bearing.FOR, Fit.DIFFERS: Bearing.AGAINST}
_OUTCOMES = {
    Fit.AGREES: "That fits the claim.",
    Fit.CLOSE: "That is too close to settle the claim.",
    Fit.DIFFERS: "That does not fit the claim.",
}


@dataclass(frozen=True, slots=True)
class Answer:
    """Without a `fit` the table cannot answer, for a `reason`. It is about `place`, near the period `when`."""

    match: Match
    place: str
    fit: Fit | None
    working: str
    reason: Reason | None = None
    findings: tuple[Finding, ...] = ()
    when: float = 0

    def evidence(self) -> Evidence | None:
        entry, own = self.match.table.entry, self.match.series(self.place)
        if own is None:
            return None
        nearest = min(own.figures, key=lambda period: abs((period.start + period.end) / 2 - self.when))
        used = [cell for finding in self.findings for cell in finding.used] or [(self.place, nearest)]
        lines = (
            _line(series, [period for key, period in used if key == place], [period for _, period in used])
            for place in dict.fromkeys([self.place, *(place for place, _ in used)])
            if (series := self.match.series(place))
        )
        claimed = (_point(period, value) for finding in self.findings for period, value in finding.claimed)
        return Evidence(
            title=f"{entry.publisher}: {entry.title}" if entry.publisher else entry.title,
            text=f"{own.place}{own.derivation and f', {own.derivation}'}: {_sums(self.findings) or own.cell(nearest)}.",
            url=entry.url,
            date=entry.date,
            provider=PROVIDER,
            score=1 if self.fit is not None else 0.5,
            bearing=Bearing.CONTEXT if self.fit is None else _BEARINGS.get(self.fit, Bearing.CONTEXT),
            chart=Chart(own.unit_in_words, tuple(lines), tuple(claimed)),
        )


def answer(assertions: Sequence[Assertion], inquiry: Inquiry) -> Answer:
    """One part that is clearly false refutes the claim, and all must fit to support it."""
    place, when = assertions[0].place, assertions[0].when
    near = (when.start + when.end) / 2 if when else inquiry.now
    checked: list[tuple[Assertion, Finding]] = []
    unsettled = None
    for assertion in assertions:
        try:
            finding = _check(assertion, inquiry)
        except Unsettled as error:
            unsettled = unsettled or error
            continue
        if assertion.place != place:
            finding = replace(finding, sum=f"{finding.sum} ({inquiry.series(assertion.place).place})")
        checked.append((assertion, finding))
    findings = tuple(finding for _, finding in checked)
    refuting = tuple(finding for assertion, finding in checked if finding.fit is Fit.DIFFERS and assertion.firm)
    if ROUGHLY in inquiry.match.table.measure.marks:
        refuting = ()
    # A figure in another unit may mean that the whole claim was misread.
    if unsettled and (not refuting or unsettled.reason is Reason.OTHER_MEASURE):
        return Answer(inquiry.match, place, None, _sentence(str(unsettled)), unsettled.reason, findings, near)
    fit = max(finding.fit for finding in findings)
    if fit is Fit.DIFFERS and not refuting:
        working = f"{_sentence(_sums(findings))}. That does not fit, but the claim can be read in other ways."
        return Answer(inquiry.match, place, None, working, Reason.WEAK_EVIDENCE, findings, near)
    working = f"{_sentence(_sums(refuting or findings))}. {_OUTCOMES[fit]}"
    return Answer(inquiry.match, place, fit, working, Reason.CLOSE if fit is Fit.CLOSE else None, findings, near)


def _check(assertion: Assertion, inquiry: Inquiry) -> Finding:
    match assertion:
        case Difference():
            return check_difference(assertion, inquiry)
        case Trend():
            return check_trend(assertion, inquiry)
        case _ if inquiry.match.route is Route.COMPOUNDED:
            raise Unsettled(Reason.OTHER_MEASURE, "The table has only rates of growth.")
        case Level():
            return check_level(assertion, inquiry)
        case Throughout():
            return check_throughout(assertion, inquiry)
        case Extreme():
            return check_extreme(assertion, inquiry)
        case Rank():
            return check_rank(assertion, inquiry)


def _sums(findings: Sequence[Finding]) -> str:
    """Without a cell that another sum already gives."""
    sums = list(dict.fromkeys(finding.sum for finding in findings))
    return "; ".join(one for one in sums if not any(one != other and one in other for other in sums))


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]


def _line(series: Series, own: Collection[Period], all_used: Collection[Period]) -> Line:
    first, last = min(all_used).shifted(-PERIODS_AROUND), max(all_used).shifted(PERIODS_AROUND)
    shown = ((period, value) for period, value in series.figures.items() if first <= period <= last)
    return Line(series.place, tuple(_point(period, value, period in own) for period, value in shown))


def _point(period: Period, value: float, used: bool = False) -> Point:
    return Point(str(period), round(period.start, 3), float(f"{value:.10g}"), used)
