"""`demo` and `up`, which start everything, and the commands that run one part each."""

import logging
import socket
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimdesk.errors import BadInput
from claimdesk_cli import options
from claimdesk_cli.commands.corpus import import_pages
from claimdesk_cli.commands.ingest import run_ingest
from claimdesk_cli.commands.users import sign_in_link
from claimdesk_cli.running import logging_settings
from claimdesk_cli.terminal import say, show

if TYPE_CHECKING:
    from claimdesk.settings import Settings
    from claimdesk_db.database import Database

SAMPLE = Path(__file__).parent.with_name("sample")
LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8484

Port = Annotated[int, typer.Option(min=0, max=65535, help="The dashboard's port. With 0, a free one is chosen.")]
Host = Annotated[str, typer.Option(help="The address to listen on. Put HTTPS in front of any but loopback.")]


class Queue(StrEnum):
    DETECTION = "detection"
    VERIFICATION = "verification"
    MATCHING = "matching"
    RESEARCH = "research"
    NOTIFICATIONS = "notifications"


def demo(port: Port = DEFAULT_PORT) -> None:
    """Run the desk on a sample corpus and sample posts, apart from your own data."""
    from claimdesk.settings import load_settings
    from claimdesk_cli.launcher.home import own_home
    from claimdesk_db.services import DEMO_FOLDER

    own = load_settings()
    apart = dict.fromkeys(["corpus", "database_url", "redis_url", "public_url"])
    settings = own.model_copy(update={"home": own.make_home() / DEMO_FOLDER, **apart})
    with own_home(settings):
        _run_demo(settings, port)


def _run_demo(settings: "Settings", port: int) -> None:
    from claimdesk.evidence.corpus.versions import current_version
    from claimdesk.readers.files import InputFile
    from claimdesk_cli.launcher.stack import running_stack

    if current_version(settings.corpus_folder) is None:
        trusted = [InputFile(str(SAMPLE / name)) for name in ("pages.jsonl", "figures.csv")]
        import_pages(settings.corpus_folder, trusted, "sample", lead_only=False)
    with running_stack(settings, lambda: _listen(LOOPBACK, port)) as stack:
        say("Checking the sample posts.")
        run_ingest(
            [InputFile(str(SAMPLE / "posts.jsonl"))], stack.services, settings.max_backlog, wait=True, as_json=None
        )
        _announce(stack.database, stack.dashboard_url)
        say(f"Ctrl-C stops the demo. To use other commands on it, set CLAIMDESK_HOME={settings.home}")
        stack.supervise()


def up(port: Port = DEFAULT_PORT, host: Host = LOOPBACK, engine: options.Engine = None) -> None:
    """Run Postgres, Redis, the workers, the live sources and the dashboard, until Ctrl-C."""
    from claimdesk_cli.launcher.home import own_home

    settings = logging_settings(engine=engine)
    with own_home(settings):  # before the slow imports, so that other commands know to wait
        from claimdesk_cli.launcher.stack import running_stack

        with running_stack(settings, lambda: _listen(host, port)) as stack:
            _announce(stack.database, stack.dashboard_url)
            stack.supervise()


def worker(queue: Annotated[Queue, typer.Option("--queue", "-Q", help="The queue to work on.")]) -> None:
    """Run one Celery worker. A verification worker does the matching too."""
    import warnings

    from celery.exceptions import SecurityWarning

    from claimdesk_db.jobs.queues import NetworkQueue
    from claimdesk_workers.celery import app

    logging.getLogger("claimdesk").handlers.clear()  # Celery sets up its own
    warnings.simplefilter("ignore", SecurityWarning)  # it warns root of pickles, which are not accepted
    words = ["--quiet", "worker", "--queues", queue.value, "--hostname", f"{queue}@%h", "--without-heartbeat"]
    if queue.value in tuple(NetworkQueue):
        words += ["--pool", "threads"]  # one process, in place of two
    app.start(words)


def serve(
    port: Port = DEFAULT_PORT, host: Host = LOOPBACK, listener: Annotated[int | None, typer.Option(hidden=True)] = None
) -> None:
    """Run the dashboard."""
    from claimdesk_cli.launcher.stack import address_of
    from claimdesk_dashboard.server import Server
    from claimdesk_db.database import Database

    settings = logging_settings()
    if listener is None:  # else `up` has bound the socket, and announces it
        bound, database = _listen(host, port), Database.find(settings)
        _announce(database, settings.public_url or address_of(bound))
        database.engine.dispose()  # gunicorn forks
        listener = bound.detach()
    Server(settings, listener).run()


def migrate(engine: options.Engine = None) -> None:
    """Set up or upgrade the database, and make this installation's models the deployment's."""
    from claimdesk.settings import load_settings
    from claimdesk_db.database import Database
    from claimdesk_db.schema import migrations

    settings = load_settings(engine=engine)
    migrations.migrate(Database.find(settings), settings)
    say("The database is up to date.")


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise BadInput(
            f"The dashboard cannot listen on {host}:{port} ({cause}). Choose another --port or --host."
        ) from None


def _announce(database: "Database", url: str) -> None:
    from claimdesk_db.accounts import users

    with database.transaction() as connection:
        token = users.first_link_token(connection)
    show(f"The dashboard is at {url}")
    if token:
        show(f"Sign in with this one-time link: {sign_in_link(url, token)}")
