"""`ingest`, `status`, `export` and `retry`: into and out of the running system."""

import socket
from collections import Counter
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from claimdesk_cli import options
from claimdesk_cli.terminal import counted, progress, say, show, show_json

if TYPE_CHECKING:
    from claimdesk.readers.source import Source
    from claimdesk_db.database import Database
    from claimdesk_db.services import Services


def connect() -> "Database":
    from claimdesk.settings import load_settings
    from claimdesk_db.database import Database

    return Database.find(load_settings())


def ingest(
    files: options.Files,
    wait: Annotated[bool, typer.Option("--wait", help="Return once the documents are verified.")] = False,
    as_json: options.Json = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
) -> None:
    """Enqueue documents. Those that are stored already are passed over."""
    from claimdesk.settings import load_settings
    from claimdesk_db.services import Services

    sources = options.sources(files, format, encoding, text_field)
    if not run_ingest(sources, Services.find(load_settings()), wait=wait, as_json=as_json):
        raise typer.Exit(1)


def run_ingest(sources: list["Source"], services: "Services", *, wait: bool, as_json: bool | None) -> bool:
    """Returns whether every row went in and no job failed. With `as_json` None, the counts are not printed."""
    from claimdesk_db import jobs
    from claimdesk_db.database import Database
    from claimdesk_db.wakeups import Waker
    from claimdesk_producer.files import enqueue

    database, waker = Database(services.database_url), Waker(services.redis_url)
    with database.transaction() as connection:
        earlier_jobs = jobs.last_id(connection)
    counts, done = Counter(accepted=0, duplicates=0, rejected=0), 0
    try:
        with progress("Enqueueing", sum(source.size or 0 for source in sources) or None) as advance:
            for source in sources:
                for batch in enqueue(source, database, waker):
                    counts.update(accepted=batch.accepted, duplicates=batch.duplicates, rejected=len(batch.rejected))
                    for row in batch.rejected:
                        say(str(row))
                    advance(done + source.bytes_read)
                done += source.size or 0
    finally:  # an endless pipe ends in Ctrl-C
        if as_json:
            show_json(dict(counts))
        elif as_json is not None:
            show(", ".join(f"{count:,} {name}" for name, count in counts.items()))
    if not wait:
        return not counts["rejected"]
    _wait(database)
    with database.transaction() as connection:
        if failed := jobs.count_failed(connection, earlier_jobs):
            say(f"{counted(failed, 'job')} failed. For the causes: claimdesk status")
    return not (failed or counts["rejected"])


def _wait(database: "Database") -> None:
    from claimdesk_producer.waiting import wait_until_verified

    told = None
    for stage, group in groupby(wait_until_verified(database), key=lambda report: report.stage):
        first = next(reports := iter(group))
        with progress(f"Waiting for {stage}", first.jobs) as advance:
            for report in reports:
                advance(first.jobs - report.jobs)
                if report.obstacle and report.obstacle != told:
                    say(told := report.obstacle)


def status(
    as_json: options.Json = False,
    worker_here: Annotated[
        bool, typer.Option("--worker-here", help="Only check for a live worker on this host.")
    ] = False,
) -> None:
    """Show what is stored, the backlog, failures and workers."""
    from claimdesk_db import status, workers

    with connect().transaction() as connection:
        if worker_here:
            hosts = {worker.name.rpartition(":")[0] for worker in workers.alive(connection)}
            raise typer.Exit(0 if socket.gethostname() in hosts else 1)
        now = status.read(connection)
    if as_json:
        show_json(now)
        return
    stored = {"document": now.documents, "claim": now.claims, "appearance": now.appearances, "verdict": now.verdicts}
    show(f"Stored    {', '.join(counted(count, noun) for noun, count in stored.items())}")
    show(f"Reviews   {now.reviews:,}")
    show(f"Skipped   {now.not_english:,} not in English")
    show(f"Pending   {', '.join(f'{count:,} in {stage}' for stage, count in now.backlog.items())}")
    show(f"Failed    {now.failed:,}" + (" (to try them again: claimdesk retry)" if now.failed else ""))
    for failure in now.failures:
        show(f"          {failure.jobs:,} in {failure.stage}: {failure.error}")
    show(f"Engine    {now.model_version}, corpus {now.corpus_version or 'not yet seen'}")
    show(f"Workers   {len(now.workers)}")
    for worker in now.workers:
        state = worker.problem or ("busy" if worker.busy else "idle")
        show(f"          {worker.stage} on {worker.device} ({worker.name}): {state}")


def export(as_json: options.Json = False) -> None:
    """Print each claim with its latest verdict and review, as CSV unless --json is given."""
    import sys

    from claimdesk_db import exports

    with connect().transaction() as connection:
        sys.stdout.buffer.writelines((exports.json_lines if as_json else exports.csv_lines)(connection))


def retry() -> None:
    """Queue again the jobs that were set aside."""
    from claimdesk.settings import load_settings
    from claimdesk_db import jobs
    from claimdesk_db.services import Services
    from claimdesk_db.wakeups import Waker

    with connect().transaction() as connection:
        count = jobs.retry(connection)
    waker = Waker(Services.find(load_settings()).redis_url)
    for stage in jobs.Stage:
        waker.wake(stage)
    show(f"Queued {counted(count, 'job')} again.")
