"""`claimdesk status`: what is stored, what waits, and who works on it."""

import socket
from typing import Annotated

import typer

from claimdesk_cli import options
from claimdesk_cli.commands.sources import described
from claimdesk_cli.running import connect
from claimdesk_cli.terminal import counted, show, show_json


def status(
    as_json: options.Json = False,
    worker_here: Annotated[
        bool, typer.Option("--worker-here", help="Only check for a live worker on this host.")
    ] = False,
) -> None:
    """Show what is stored, the backlog, failures, workers and sources."""
    from claimdesk.records.languages import language_name
    from claimdesk.settings import load_settings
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
    if now.skipped:
        show(f"Skipped   {', '.join(f'{count:,} in {language_name(code)}' for code, count in now.skipped.items())}")
    show(f"Pending   {', '.join(f'{count:,} in {stage}' for stage, count in now.backlog.items())}")
    if now.producers_wait:
        show("          The backlog is over CLAIMDESK_MAX_BACKLOG, so the producers wait.")
    show(f"Failed    {now.failed:,}" + (" (to try them again: claimdesk retry)" if now.failed else ""))
    for failure in now.failures:
        show(f"          {failure.jobs:,} in {failure.stage}: {failure.error}")
    show(f"Engine    {now.model_version}, corpus {now.corpus_version or 'not yet seen'}")
    show(f"Workers   {len({worker.name for worker in now.workers})}")
    for worker in now.workers:
        state = worker.problem or ("busy" if worker.busy else "idle")
        show(f"          {worker.stage} on {worker.device} ({worker.name}): {state}")
    show(f"Sources   {len(now.sources)}")
    for source in now.sources:
        show(f"          {described(source)}")
