"""Telling the editors of a live source that has stopped, once for each time that it stops."""

from datetime import datetime, timedelta

from sqlalchemy import Connection

from claimdesk_db.accounts import users
from claimdesk_db.alerts.kinds import Kind
from claimdesk_db.alerts.outbox import announce
from claimdesk_db.ingest import sources

# Streams drop and producers restart all the time, and most mend themselves sooner than this.
PATIENCE = timedelta(minutes=5)

# For each stopped source, since when; or None once it has been announced.
Stopped = dict[str, str | None]


def announce_new(connection: Connection, known: Stopped, now: datetime) -> Stopped:
    """Return what to know at the next look."""
    stopped: Stopped = {}
    for source in sources.summaries(connection):
        if source.running and not source.problem:
            continue
        since = known.get(source.name, now.isoformat())
        if since and now - datetime.fromisoformat(since) >= PATIENCE:
            editors = [user.id for user in users.everyone(connection) if user.is_editor]
            problem = source.problem if source.running else "No producer runs it. Start one: claimdesk produce"
            announce(connection, Kind.STOPPED, editors, {"source": source.name, "problem": problem})
            since = None
        stopped[source.name] = since
    return stopped


def after_a_break(known: Stopped) -> Stopped:
    """While the whole desk was off, no source was at fault."""
    return {name: None for name, since in known.items() if since is None}
