"""The commands, in the order that `--help` lists them."""

import logging
import os
import sys
from typing import Annotated

import typer

from claimdesk.errors import ClaimdeskError
from claimdesk.inference.devices import has_driver
from claimdesk.inference.tuning import tune_process
from claimdesk_cli.commands import (
    backups,
    checking,
    corpus,
    doctor,
    export,
    factchecks,
    grouping,
    ingest,
    models,
    papers,
    serving,
    sources,
    status,
    training,
    upkeep,
    users,
)
from claimdesk_cli.terminal import MessageHandler, say

ON_EVERY_CORE = ("check", "detect", "verify", "group", "match", "evaluate")

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

for panel, commands in {
    "Run the desk": (serving.demo, serving.up, ingest.ingest, status.status, export.export, factchecks.match),
    "Check without any service": (checking.check, checking.detect, checking.verify, grouping.group),
    "Run its parts": (serving.worker, sources.produce, serving.serve, serving.migrate),
    "Look after it": (doctor.doctor, upkeep.retry, upkeep.recheck, upkeep.purge, backups.backup, backups.restore),
}.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(corpus.app, name="corpus", rich_help_panel="Run the desk")
app.add_typer(sources.app, name="source", rich_help_panel="Run the desk")
app.add_typer(factchecks.app, name="factchecks", rich_help_panel="Run the desk")
app.add_typer(users.app, name="user", rich_help_panel="Run the desk")
app.add_typer(models.app, name="models", rich_help_panel="Models")
app.add_typer(training.evaluate, name="evaluate", rich_help_panel="Models")
app.add_typer(training.train, name="train", rich_help_panel="Models")
app.add_typer(papers.app, name="paper", rich_help_panel="Models")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("claimdesk"))
        raise typer.Exit


@app.callback()
def claimdesk(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Find the factual claims in text, check them against a trusted corpus, and review the results."""
    # With a GPU one thread does all, and the libraries' own threads help it.
    if context.invoked_subcommand in ON_EVERY_CORE and not has_driver():
        tune_process()


def main() -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    library = logging.getLogger("claimdesk")
    library.addHandler(MessageHandler())
    library.setLevel(logging.INFO)
    try:
        app(prog_name="claimdesk")
    except ClaimdeskError as error:
        say(str(error))
        sys.exit(1)
    except OSError as error:  # a full disk, or a folder that is not ours
        say(f"{error.strerror}: {error.filename}" if error.filename else str(error))
        sys.exit(1)
