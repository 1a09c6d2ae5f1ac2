"""Stored claims, queued again behind the stream after a new corpus, model or fact-checks."""

from collections.abc import Iterator

from sqlalchemy import Connection

from claimdesk_db.database import Database
from claimdesk_db.desk import claims
from claimdesk_db.desk.filters import Filters
from claimdesk_db.desk.queue import Selection, best_claims
from claimdesk_db.desk.triage import State
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Priority, Stage
from claimdesk_db.schema.claims import claim

BATCH = 5000


def queue(connection: Connection, ids: list[int]) -> None:
    """A worker passes quickly over a claim whose verdict and matches are up to date."""
    queues.add(connection, Stage.VERIFICATION, dict.fromkeys(ids, 1), Priority.RECHECK)


def best(connection: Connection, count: int) -> list[int]:
    """The open claims of the stories that rank highest, best first."""
    return best_claims(connection, Selection.of_claims(Filters(state=State.OPEN)), count)


def queue_best(connection: Connection, count: int) -> int:
    """Returns how many there were."""
    ids = best(connection, count)
    queue(connection, ids)
    return len(ids)


def queue_all(database: Database) -> Iterator[int]:
    """All but the dismissed and the repeats. Yields the size of each batch."""
    ids = [0]
    while ids:
        with database.transaction() as connection:
            ids = claims.ids_after(connection, ids[-1], BATCH, claim.c.state.not_in([State.DISMISSED, State.REPEAT]))
            queue(connection, ids)
        yield len(ids)
