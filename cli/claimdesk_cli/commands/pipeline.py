"""`ingest`, `status` and `export`: into and out of the running system."""

import socket
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from claimdesk.errors import BadInput
from claimdesk_cli import options
from claimdesk_cli.terminal import counted, progress, say, show, show_json

if TYPE_CHECKING:
    from claimdesk.readers.files import InputFile
    from claimdesk_db.database import Database
    from claimdesk_db.services import Services


ExportFormat = Literal["csv", "jsonl", "claimreview", "verdict-labels", "claim-labels"]


def connect() -> "Database":
    from claimdesk.settings import load_settings
    from claimdesk_db.database import Database

    return Database.find(load_settings())


def wake() -> None:
    from claimdesk.settings import load_settings
    from claimdesk_db.jobs.queues import Stage
    from claimdesk_db.jobs.wakeups import Waker
    from claimdesk_db.services import Services

    waker = Waker(Services.find(load_settings()).redis_url)
    for stage in Stage:
        waker.wake(stage)


def show_counts(counts: Counter[str], as_json: bool) -> None:
    if as_json:
        show_json(dict(counts))
    else:
        show(", ".join(f"{count:,} {name}" for name, count in counts.items()))


def ingest(
    files: Annotated[list[str], typer.Argument(metavar="FILE_OR_URL...", help="A file, a folder, a web address or -.")],
    wait: Annotated[bool, typer.Option("--wait", help="Return once the documents are verified.")] = False,
    as_json: options.Json = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
) -> None:
    """Enqueue documents. Those that are stored already are passed over."""
    from claimdesk.settings import load_settings
    from claimdesk.text import is_web_address
    from claimdesk_db.services import Services

    settings, local = load_settings(), [name for name in files if not is_web_address(name)]
    sources = options.input_files(local, format, encoding, text_field) if local else []
    services = Services.find(settings)
    with TemporaryDirectory() as folder:
        urls = [name for name in files if name not in local]
        fetched = list(_download(urls, Path(folder), settings.allow_private_links, format, encoding, text_field))
        whole = run_ingest(sources + fetched, services, settings.max_backlog, wait=wait, as_json=as_json)
    if not whole or len(fetched) < len(urls):
        raise typer.Exit(1)


def _download(urls: Iterable[str], folder: Path, allow_private: bool, *reading: Any) -> Iterator["InputFile"]:
    for url in urls:
        from claimdesk.readers.files import InputFile
        from claimdesk_producer.downloads import download

        try:
            yield download(InputFile(url, *reading), folder, allow_private=allow_private)
        except BadInput as error:
            say(str(error))


def run_ingest(
    sources: list["InputFile"], services: "Services", max_backlog: int, *, wait: bool, as_json: bool | None
) -> bool:
    """Returns whether every row went in and no job failed. With `as_json` None, the counts are not printed."""
    from claimdesk_db.database import Database
    from claimdesk_db.jobs import queues
    from claimdesk_db.jobs.wakeups import Waker
    from claimdesk_producer.files import FileProducer

    database = Database(services.database_url)
    producer = FileProducer(database, Waker(services.redis_url), max_backlog)
    with database.transaction() as connection:
        earlier_jobs = queues.last_id(connection)
    counts, done = Counter(accepted=0, duplicates=0, rejected=0), 0
    try:
        with progress("Enqueueing", sum(source.size or 0 for source in sources) or None) as advance:
            for source in sources:
                for batch in producer.enqueue(source):
                    counts.update(accepted=batch.accepted, duplicates=batch.duplicates, rejected=len(batch.rejected))
                    for row in batch.rejected:
                        say(str(row))
                    advance(done + source.bytes_read)
                done += source.size or 0
    finally:  # an endless pipe ends in Ctrl-C
        if as_json is not None:
            show_counts(counts, as_json)
    if not wait:
        return not counts["rejected"]
    _wait(database)
    with database.transaction() as connection:
        if failed := queues.count_failed(connection, earlier_jobs):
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
    """Show what is stored, the backlog, failures, workers and sources."""
    from claimdesk.settings import load_settings
    from claimdesk_cli.commands.sources import described
    from claimdesk_db.jobs import workers
    from claimdesk_db.reports import status

    with connect().transaction() as connection:
        if worker_here:
            hosts = {worker.name.rpartition(":")[0] for worker in workers.alive(connection)}
            raise typer.Exit(0 if socket.gethostname() in hosts else 1)
        now = status.read(connection, load_settings().max_backlog)
    if as_json:
        show_json(now)
        return
    stored = {"document": now.documents, "claim": now.claims, "appearance": now.appearances, "verdict": now.verdicts}
    show(f"Stored    {', '.join(counted(count, noun) for noun, count in stored.items())}")
    show(f"Reviews   {now.reviews:,}, and {counted(now.factchecks, 'fact-check')} to match against")
    show(f"Skipped   {now.not_english:,} not in English")
    show(f"Pending   {', '.join(f'{count:,} in {stage}' for stage, count in now.backlog.items())}")
    if now.producers_wait:
        show("          The backlog is over CLAIMDESK_MAX_BACKLOG, so the producers wait.")
    show(f"Failed    {now.failed:,}" + (" (to try them again: claimdesk retry)" if now.failed else ""))
    for failure in now.failures:
        show(f"          {failure.jobs:,} in {failure.stage}: {failure.error}")
    show(f"Engine    {now.model_version}, corpus {now.corpus_version or 'not yet seen'}")
    show(f"Workers   {len(now.workers)}")
    for worker in now.workers:
        state = worker.problem or ("busy" if worker.busy else "idle")
        show(f"          {worker.stage} on {worker.device} ({worker.name}): {state}")
    show(f"Sources   {len(now.sources)}")
    for source in now.sources:
        show(f"          {described(source)}")


def export(
    as_json: options.Json = False,
    format: Annotated[ExportFormat, typer.Option(help="See docs/desk.md. --json is short for jsonl.")] = "csv",
) -> None:
    """Print each claim with its latest verdict and review, or the approved reviews, or labels to train on."""
    from claimdesk.settings import load_settings
    from claimdesk_dashboard.exports.formats import FORMATS
    from claimdesk_db.services import dashboard_url

    chosen = FORMATS["jsonl" if as_json and format == "csv" else format]
    sys.stdout.buffer.writelines(chosen.write(connect(), dashboard_url(load_settings())))
