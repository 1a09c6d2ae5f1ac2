"""What was done in each minute, and how long the backlog was, for the overview and the metrics."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime, timedelta

from sqlalchemy import Connection, delete, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from claimdesk_db.bulk import as_table
from claimdesk_db.jobs import queues
from claimdesk_db.schema.jobs import tally

KEPT = timedelta(days=8)
BACKLOG = "backlog"
# With a language's code, the measure of the documents that were skipped in it.
SKIPPED = "skipped in "

_THIS_MINUTE = func.date_trunc("minute", func.now())


def add(connection: Connection, amounts: Mapping[str, int]) -> None:
    done = as_table(tally, [{"measure": measure, "amount": amount} for measure, amount in amounts.items()])
    rows = select(_THIS_MINUTE, func.pg_backend_pid(), done)
    adding = insert(tally).from_select(["minute", "writer", "measure", "amount"], rows)
    summed = {"amount": tally.c.amount + adding.excluded.amount}
    connection.execute(adding.on_conflict_do_update(constraint="tally_pkey", set_=summed))


def sample_backlog(connection: Connection) -> None:
    """Once a minute, by whichever worker comes first."""
    if not connection.scalar(select(exists().where(tally.c.minute == _THIS_MINUTE, tally.c.measure == BACKLOG))):
        waiting = select(func.count()).where(queues.PENDING).scalar_subquery()
        sample = insert(tally).values(minute=_THIS_MINUTE, measure=BACKLOG, writer=0, amount=waiting)
        if connection.scalar(sample.on_conflict_do_nothing().returning(tally.c.writer)) is not None:
            connection.execute(delete(tally).where(tally.c.minute < func.now() - KEPT))


def series(connection: Connection, start: datetime, step: timedelta) -> dict[str, dict[int, int]]:
    """Each measure by the number of its step from `start`: the backlog's peak, and the sums of the others."""
    number = func.floor(func.date_part("epoch", tally.c.minute - start) / step.total_seconds()).label("number")
    query = select(tally.c.measure, number, func.sum(tally.c.amount), func.max(tally.c.amount))
    found: dict[str, dict[int, int]] = defaultdict(dict)
    for measure, place, total, peak in connection.execute(
        query.where(tally.c.minute >= start).group_by("measure", number)
    ):
        found[measure][int(place)] = int(peak if measure == BACKLOG else total)
    return found
