"""How the desk and its machines are doing."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from claimdesk.records.languages import KNOWN
from claimdesk.records.verdicts import Label
from claimdesk_dashboard.context import desk, transaction, wake
from claimdesk_dashboard.display import counted
from claimdesk_db.ingest import sources
from claimdesk_db.jobs import queues, workers
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.reports import outcomes, status, tallies

FILES_SHOWN = 5
FAILURES_SHOWN = 20
LANGUAGES_SHOWN = 8
# The width of a bar, and how many there are.
SPANS = {"hour": (timedelta(minutes=1), 60), "day": (timedelta(minutes=30), 48), "week": (timedelta(hours=3), 56)}

pages = Blueprint("overview", __name__)


@dataclass(frozen=True)
class Chart:
    """Each bar has its start, and an amount for each measure."""

    bars: list[tuple[datetime, dict[str, int]]]

    @property
    def peak(self) -> int:
        return max(sum(amounts.values()) for _, amounts in self.bars)

    @property
    def totals(self) -> dict[str, int]:
        return {measure: sum(amounts[measure] for _, amounts in self.bars) for measure in self.bars[0][1]}


@pages.get("/overview")
def index() -> ResponseReturnValue:
    span = request.args.get("span", "") if request.args.get("span") in SPANS else "hour"
    step, count = SPANS[span]
    now = datetime.now(UTC)
    start = now - (now - datetime.fromtimestamp(0, UTC)) % step - (count - 1) * step

    def chart(*measures: str) -> Chart:
        return Chart([(start + n * step, {m: series[m].get(n, 0) for m in measures}) for n in range(count)])

    with transaction() as connection:
        series, backlog = tallies.series(connection, start, step), status.backlog(connection)
        waiting, peaks = sum(queue.jobs for queue in backlog.values()), series[tallies.BACKLOG]
        peaks[count - 1] = max(peaks.get(count - 1, 0), waiting)
        skipped = _skipped(series)
        published = outcomes.agreement(connection)
        return render_template(
            "overview.html",
            span=span,
            spans=SPANS,
            throughput=chart("documents"),
            verdicts=chart(*Label),
            waiting=chart(tallies.BACKLOG),
            backlog=backlog,
            producers_wait=queues.backlog_exceeds(connection, desk().settings.max_backlog),
            agreement=_agreement(published),
            published=published.total(),
            languages=desk().settings.languages,
            skipped=skipped,
            available=[code for code in skipped if code in KNOWN],
            workers=workers.alive(connection),
            sources=sources.summaries(connection, FILES_SHOWN),
            failures=outcomes.failed(connection, FAILURES_SHOWN),
        )


def _skipped(series: Mapping[str, Mapping[int, int]]) -> dict[str, int]:
    """The documents in each of the commonest languages that are still off."""
    counts = Counter[str]()
    for measure, amounts in series.items():
        code = measure.removeprefix(tallies.SKIPPED)
        if code != measure and code not in desk().settings.languages:
            counts[code] = sum(amounts.values())
    return dict(counts.most_common(LANGUAGES_SHOWN))


def _agreement(pairs: Mapping[tuple[str | None, str | None], int]) -> dict[str, tuple[int, int]]:
    """For each suggestion: the reviews that agreed, and all whose rating has a meaning."""
    return {
        label: (pairs.get((label, label), 0), sum(pairs.get((label, meant), 0) for meant in Label)) for label in Label
    }


@pages.post("/overview/retry")
def retry() -> ResponseReturnValue:
    with transaction() as connection:
        count = queues.retry(connection)
    wake(*Stage)
    flash(f"Queued {counted(count, 'job')} again.", "done")
    return redirect(url_for("overview.index"), 303)
