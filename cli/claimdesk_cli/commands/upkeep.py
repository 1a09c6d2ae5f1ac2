"""`retry`, `recheck` and `purge`: looking after what is stored."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from claimdesk_cli.running import connect, wake
from claimdesk_cli.terminal import counted, progress, show


def retry() -> None:
    """Queue again the jobs that were set aside."""
    from claimdesk_db.jobs import queues

    with connect().transaction() as connection:
        count = queues.retry(connection)
    wake()
    show(f"Queued {counted(count, 'job')} again.")


def recheck() -> None:
    """Verify and match stored claims again, after a new corpus, model or fact-checks. The stream goes first."""
    from claimdesk_db.jobs import rechecks

    count = sum(rechecks.queue_all(connect()))
    wake()
    show(f"Queued {counted(count, 'claim')}. Those that are up to date keep their verdict, and no review changes.")


def purge(
    older_than: Annotated[int, typer.Option(min=0, max=36_500, metavar="DAYS", help="The age since arrival.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count them.")] = False,
) -> None:
    """Erase old documents, and the claims that only they held. What is reviewed, assigned or still queued stays."""
    from claimdesk_db.ingest import erasure

    database, before = connect(), datetime.now(UTC) - timedelta(days=older_than)
    count = last = 0
    with progress("Purging", None):
        while True:
            with database.transaction() as connection:
                if not (old := erasure.purgeable(connection, before, last)):
                    break
                keys, last = {row.document_key for row in old}, old[-1].id
                count += len(keys) if dry_run else erasure.purge(connection, keys)
    if not dry_run:
        with database.transaction() as connection:
            erasure.purge_markers(connection, before)
    show(f"{'Would erase' if dry_run else 'Erased'} {counted(count, 'document')}.")
