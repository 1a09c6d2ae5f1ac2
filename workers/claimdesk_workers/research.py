"""Research: a claim is sent to the providers, and what they find is stored for verification to judge."""

from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from importlib import import_module

from sqlalchemy import Connection

from claimdesk.errors import ResearchFailed, Unavailable
from claimdesk.net.retries import LONGEST_ASKED_SECONDS
from claimdesk.records.research import Research
from claimdesk.research.researcher import CLAIMS_AT_ONCE, Researcher
from claimdesk.settings import Settings
from claimdesk_db.database import Database
from claimdesk_db.ingest import factchecks, verdicts
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Lease, NetworkQueue, Priority, RetryPolicy, Stage
from claimdesk_db.research import findings, sites
from claimdesk_workers.work import Store

# The waits in seconds before a provider that is busy or out of reach is asked again.
WAITS = (30, 120, 600)


class ResearchWork:
    stage = NetworkQueue.RESEARCH
    following = (Stage.VERIFICATION,)
    # For a crash, and for a failure that waiting will not mend.
    retries = RetryPolicy(attempts=2, delay=timedelta(0))
    budget = 1
    threads = CLAIMS_AT_ONCE

    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._database = database
        self._researcher = Researcher(settings)

    def prepare(self) -> None:
        if not self._settings.research:
            raise Unavailable("Research is off for this worker. Name its providers in CLAIMDESK_RESEARCH.")
        import_module("claimdesk.readers.formats.html")  # it takes a second, which the first person would wait for

    def compute(self, lease: Lease) -> Store:
        """Each provider's answer is saved as it comes, for the claim's page to show."""
        (id,) = lease.subjects
        with self._database.transaction() as connection:
            earlier = findings.of(connection, [id]).get(id)
            claims = verdicts.with_origins(connection, verdicts.as_claims(connection, [id]))
            trust = sites.trust(connection, self._settings)
        if not earlier or not claims:  # it has been erased
            return lambda _, held: None
        found = earlier.found
        failed = [search.provider for search in found.searches if search.failure]
        to_ask = (*found.pending, *failed) if earlier.tries else self._settings.research
        for step in self._researcher.steps(claims[id], trust, replace(found, pending=to_ask)):
            found = step
            with self._database.transaction() as connection:
                findings.save(connection, id, found)
        with self._database.transaction() as connection:
            factchecks.add_found(connection, [one for search in found.searches for one in search.factchecks])
        with self._database.transaction() as connection:  # here, since it is also due when the job fails
            findings.end_try(connection, id, max(lease.priority, Priority.STREAM))
        next_try = _next_try(found, earlier.tries)

        def store(connection: Connection, held: Collection[int]) -> None:
            if next_try:
                queues.schedule(connection, self.stage, dict.fromkeys(held, next_try), lease.priority)

        return store


def _next_try(found: Research, tries: int) -> datetime | None:
    """None if nothing failed. The job fails if waiting will not help, or has not."""
    if not found.failures:
        return None
    asked = [failure.retry_after for failure in found.failures if failure.retry_after is not None]
    if not asked or tries >= len(WAITS):
        raise ResearchFailed(*found.failures)
    return datetime.now(UTC) + timedelta(seconds=min(max(WAITS[tries], *asked), LONGEST_ASKED_SECONDS))
