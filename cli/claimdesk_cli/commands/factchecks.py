"""`claimdesk factchecks add` and `claimdesk match`: what other desks have published."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import typer

from claimdesk.records.matches import Relation
from claimdesk_cli import options
from claimdesk_cli.running import connect, wake
from claimdesk_cli.terminal import counted, progress, say, show_counts

if TYPE_CHECKING:
    from claimdesk.readers.documents import DocumentRow

app = typer.Typer(no_args_is_help=True, help="Import published fact-checks, to match claims against.")

BATCH = 1000
CLAIMS_MATCHED_AGAIN = 20_000


@app.command()
def add(
    names: options.Files,
    as_json: options.Json = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
) -> None:
    """Import ClaimReview, Google Fact Check responses, or rows with a claim. A changed one replaces the old."""
    from claimdesk.inference.runtime import Runtime
    from claimdesk.match.embedding import Embedder, packed
    from claimdesk.match.factchecks import wording
    from claimdesk.readers.batching import timely_batches
    from claimdesk.readers.factchecks import read_factchecks
    from claimdesk.records.documents import FactCheck
    from claimdesk.settings import load_settings
    from claimdesk_db.ingest import factchecks
    from claimdesk_db.jobs import rechecks

    files, database = options.input_files(names, format, encoding, text_field), connect()
    embedder = Embedder("quick", Runtime.from_settings(load_settings()))
    counts = Counter(accepted=0, duplicates=0, rejected=0)
    for file in files:
        with progress(f"Reading {file.label}", file.size) as advance:
            for rows in timely_batches(read_factchecks(file), BATCH, lambda _: 1):
                given = [row for row in rows if isinstance(row, FactCheck)]
                for row in (row for row in rows if not isinstance(row, FactCheck)):
                    say(str(row))
                with database.transaction() as connection:
                    new = factchecks.unknown(connection, given)
                if vectors := list(map(packed, embedder.embed(list(map(wording, new))))):
                    with database.transaction() as connection:
                        factchecks.add(connection, new, vectors)
                counts.update(accepted=len(new), duplicates=len(given) - len(new), rejected=len(rows) - len(given))
                advance(file.bytes_read)
    with database.transaction() as connection:
        queued = counts["accepted"] and rechecks.queue_best(connection, CLAIMS_MATCHED_AGAIN)
    if queued:
        wake()
        say(f"The workers will match {counted(queued, 'open claim')} against them.")
    show_counts(counts, as_json)
    raise typer.Exit(1 if counts["rejected"] else 0)


def match(
    names: options.OptionalFiles = None,
    text: options.Text = None,
    as_json: options.Json = False,
    format: options.Format = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
) -> None:
    """Find the earlier fact-checks that are nearest to each row."""
    from claimdesk.errors import Unavailable
    from claimdesk.inference.runtime import Runtime
    from claimdesk.match.embedding import DeskEmbedder
    from claimdesk.settings import load_settings
    from claimdesk_cli.commands.checking import document_rows
    from claimdesk_db.ingest import factchecks
    from claimdesk_workers.matching import StoredFactChecks

    def find(batch: Sequence["DocumentRow"]) -> list[list[dict[str, Any]]]:
        nearest = stored.index.match(embedder.embed([row.document.text for row in batch]), order_all=True)
        with database.transaction() as connection:
            found = factchecks.by_id(connection, (one.id for some in nearest for one in some))
        named = {id: asdict(one) | {"id": one.id or one.url or str(id)} for id, one in found.items()}
        return [[asdict(one) | named[one.id] for one in some] for some in nearest]

    def describe(row: "DocumentRow", matches: list[dict[str, Any]]) -> dict[str, Any] | str:
        if as_json:
            return {"id": row.id, "matches": matches}
        lines = [f"  {_in_one_line(one)}" for one in matches if one["shown"]] or ["  No fact-check is close."]
        return "\n".join([" ".join(row.document.text[:200].split()), *lines])

    rows = document_rows(names, text, format, encoding, text_field)
    settings = load_settings()
    database, runtime = connect(), Runtime.from_settings(settings)
    stored = StoredFactChecks(runtime, database, settings.languages)
    stored.catch_up()
    if not stored.version:
        raise Unavailable("There are no fact-checks to match against. Import some: claimdesk factchecks add FILE")
    embedder = DeskEmbedder(runtime, settings.languages)
    rows.answer(find, describe, runtime, as_json=as_json)


def _in_one_line(match: dict[str, Any]) -> str:
    rating = None if match["relation"] is Relation.RELATED else match["rating"]
    return " | ".join(filter(None, (match["relation"], rating, match["claim"], match["publisher"], match["url"])))
