"""The deployment as Prometheus gauges."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from claimdesk.records.verdicts import Label
from claimdesk_dashboard.context import transaction
from claimdesk_db.ingest import sources
from claimdesk_db.jobs import workers
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.reports import status, tallies

MINUTE = timedelta(minutes=1)


class Gauges(Collector):
    """All from Postgres, so any one dashboard speaks for the whole deployment."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        last_minute = datetime.now(UTC).replace(second=0, microsecond=0) - MINUTE
        with transaction() as connection:
            queues, alive = status.backlog(connection), workers.alive(connection)
            live, done = sources.summaries(connection), tallies.series(connection, last_minute, MINUTE)
        able = Counter(worker.stage for worker in alive if not worker.problem)
        yield _gauge("backlog_jobs", "Jobs to do.", queue={name: q.jobs for name, q in queues.items()})
        yield _gauge(
            "backlog_age_seconds", "The oldest one's age.", queue={n: q.oldest_seconds for n, q in queues.items()}
        )
        yield _gauge("failed_jobs", "Jobs set aside.", queue={name: q.failed for name, q in queues.items()})
        yield _gauge("workers", "Workers that can take jobs.", queue={stage: able[stage] for stage in Stage})
        stored = {kind: done[kind].get(0, 0) for kind in ("documents", "claims", *Label)}
        yield _gauge("last_minute", "Documents read, new claims and verdicts in the last whole minute.", kind=stored)
        yield _gauge(
            "source_up", "1 if it runs with no problem.", source={s.name: s.running and not s.problem for s in live}
        )
        lately = {source.name: source.last_item_at.timestamp() for source in live if source.last_item_at}
        yield _gauge("source_last_item_timestamp_seconds", "When it last brought a document.", source=lately)


def _gauge(name: str, meaning: str, **by_label: Mapping[Any, float]) -> GaugeMetricFamily:
    ((label, values),) = by_label.items()
    gauge = GaugeMetricFamily(f"claimdesk_{name}", meaning, labels=[label])
    for key, value in values.items():
        gauge.add_metric([str(key)], value)
    return gauge
