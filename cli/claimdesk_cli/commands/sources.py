"""`claimdesk source` and `claimdesk produce`: live social media and news."""

from typing import TYPE_CHECKING, Annotated, Literal
from urllib.parse import urlsplit

import typer

from claimdesk_cli import options
from claimdesk_cli.running import connect, logging_settings
from claimdesk_cli.terminal import counted, say, show, show_json

if TYPE_CHECKING:
    from claimdesk_db.ingest.sources import Summary

app = typer.Typer(no_args_is_help=True, help="Manage the live sources: feeds, Bluesky and Mastodon.")


@app.command()
def add(
    kind: Literal["feed", "bluesky", "mastodon"],
    url: Annotated[str | None, typer.Argument(help="The feed, the Mastodon server, or another Jetstream.")] = None,
    name: Annotated[str | None, typer.Option(help="What the desk calls it. The default is from its address.")] = None,
    keyword: Annotated[list[str] | None, typer.Option(help="Keep only what has one of these. Repeat it.")] = None,
    every: Annotated[float, typer.Option(min=1, help="Feeds: the seconds between polls.")] = 300,
    articles: Annotated[bool, typer.Option("--articles", help="Feeds: fetch each entry's whole article.")] = False,
    evidence: Annotated[bool, typer.Option("--evidence", help="Feeds: trust it, and add it to the corpus.")] = False,
    hashtag: Annotated[str | None, typer.Option(help="Mastodon: follow this tag, not the public timeline.")] = None,
    token: Annotated[str | None, typer.Option(envvar="MASTODON_TOKEN", help="Mastodon: a user's token.")] = None,
) -> None:
    """Add a source. A running `up` or `produce` starts it within a second."""
    from dataclasses import asdict

    from claimdesk.text import storable
    from claimdesk_db.ingest import sources
    from claimdesk_db.ingest.documents import MAX_SOURCE_CHARACTERS
    from claimdesk_producer.arrivals import Options
    from claimdesk_producer.jetstream import DEFAULT_URL

    if ((articles or evidence) and kind != "feed") or (hashtag and kind != "mastodon"):
        raise typer.BadParameter("--articles and --evidence are for feeds, and --hashtag for Mastodon.")
    if kind == "mastodon" and not (token and token.strip().isascii() and token.strip().isprintable()):
        raise typer.BadParameter("Mastodon needs a user's token with the read:statuses scope. Set MASTODON_TOKEN.")
    keywords = [storable(word.strip()) for word in keyword or [] if word.strip()]
    hashtag = hashtag and storable(hashtag.lstrip("#"))
    place = _place(url := storable(url or (DEFAULT_URL if kind == "bluesky" else "")), kind)
    suffix = f"#{hashtag}" if hashtag else "#evidence" if evidence else ""
    name = storable(name or ("bluesky" if kind == "bluesky" else place + suffix))
    name = name[:MAX_SOURCE_CHARACTERS]
    token = token.strip() if token and kind == "mastodon" else None
    chosen = Options(url, keywords, every, articles, hashtag, token, evidence)
    with connect().transaction() as connection:
        sources.add(connection, name, kind, asdict(chosen))
    say(f"Added the source {name}. To see how it does: claimdesk source list")


def _place(url: str, kind: str) -> str:
    from claimdesk.net.addresses import without_secrets

    schemes = ("wss", "ws") if kind == "bluesky" else ("https", "http")
    try:
        parts = urlsplit(without_secrets(url))
        if parts.scheme in schemes and parts.hostname and parts.port != 0:
            return parts.hostname + parts.path.rstrip("/")
    except ValueError:
        pass
    raise typer.BadParameter(f"A {kind} source needs an address that begins with {schemes[0]}:// or {schemes[1]}://")


@app.command("list")
def list_sources(as_json: options.Json = False) -> None:
    """List the sources, with their state."""
    from claimdesk_db.ingest import sources

    with connect().transaction() as connection:
        found = sources.summaries(connection)
    for source in found:
        show_json(source) if as_json else show(described(source))
    if not found:
        say("There are no live sources. Add one: claimdesk source add feed URL")


def described(source: "Summary") -> str:
    last = f", the last at {source.last_item_at:%Y-%m-%d %H:%M %Z}" if source.last_item_at else ""
    gap = f" Gap at {source.gap}" if source.gap else ""
    brought = counted(source.documents, "trusted article" if source.evidence else "document")
    return f"{source.name} ({source.kind}): {source.state.rstrip('.')}. {brought}{last}.{gap}"


@app.command()
def remove(name: str) -> None:
    """Stop a source and forget its cursor. Its documents stay."""
    from claimdesk_db.ingest import sources

    with connect().transaction() as connection:
        sources.remove(connection, name)
    say(f"Removed the source {name}.")


def produce() -> None:
    """Run the live sources, until Ctrl-C."""
    import signal
    import threading

    from claimdesk_db.database import Database
    from claimdesk_db.ingest import sources
    from claimdesk_db.jobs.wakeups import Waker
    from claimdesk_db.services import Services
    from claimdesk_producer import live

    settings, stopping = logging_settings(), threading.Event()
    services = Services.find(settings)
    database = Database(services.database_url)
    with database.transaction() as connection:
        sources.summaries(connection)  # a wrong address fails now, and is not taken for an outage
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    live.produce(settings, database, Waker(services.redis_url), stopping)
