"""`claimdesk export`: claims, verdicts and reviews out of the running system."""

import sys
from typing import Annotated, Literal

import typer

from claimdesk_cli import options
from claimdesk_cli.running import connect

ExportFormat = Literal["csv", "jsonl", "stories", "claimreview", "verdict-labels", "claim-labels"]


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
