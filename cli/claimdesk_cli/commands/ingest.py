"""`claimdesk ingest`: files and addresses into the running system."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from claimdesk.errors import BadInput
from claimdesk_cli import options
from claimdesk_cli.terminal import counted, progress, say, show_counts

if TYPE_CHECKING:
    from claimdesk.readers.files import InputFile
    from claimdesk_db.database import Database
    from claimdesk_db.services import Services

# For one address. It may be a whole export.
MAX_BYTES = 200_000_000
MAX_SECONDS = 600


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
    input_files = options.input_files(local, format, encoding, text_field) if local else []
    services = Services.find(settings)
    with TemporaryDirectory() as folder:
        urls = [name for name in files if name not in local]
        fetched = list(_download(urls, Path(folder), settings.allow_private_links, format, encoding, text_field))
        whole = run_ingest(input_files + fetched, services, settings.max_backlog, wait=wait, as_json=as_json)
    if not whole or len(fetched) < len(urls):
        raise typer.Exit(1)


def _download(urls: Iterable[str], folder: Path, allow_private: bool, *reading: Any) -> Iterator["InputFile"]:
    for url in urls:
        from claimdesk.net.client import Client
        from claimdesk.readers.downloads import download
        from claimdesk.readers.files import InputFile

        client = Client(trusted=True, allow_private=allow_private, max_bytes=MAX_BYTES, max_seconds=MAX_SECONDS)
        try:
            yield download(InputFile(url, *reading), folder, client)
        except BadInput as error:
            say(str(error))


def run_ingest(
    input_files: list["InputFile"], services: "Services", max_backlog: int, *, wait: bool, as_json: bool | None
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
        with progress("Enqueueing", sum(file.size or 0 for file in input_files) or None) as advance:
            for file in input_files:
                for batch in producer.enqueue(file):
                    counts.update(accepted=batch.accepted, duplicates=batch.duplicates, rejected=len(batch.rejected))
                    for row in batch.rejected:
                        say(str(row))
                    advance(done + file.bytes_read)
                done += file.size or 0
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
