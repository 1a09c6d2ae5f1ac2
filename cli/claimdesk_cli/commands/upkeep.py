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
    """Erase old documents, and the claims that only they held. What is reviewed, cited, assigned or queued stays."""
    from claimdesk_db.ingest import purging

    with progress("Purging", None):
        count = purging.purge(connect(), datetime.now(UTC) - timedelta(days=older_than), dry_run=dry_run)
    show(f"{'Would erase' if dry_run else 'Erased'} {counted(count, 'document')}.")
