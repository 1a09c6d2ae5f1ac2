"""`claimdesk backup` and `claimdesk restore`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from claimdesk.errors import BadInput
from claimdesk_cli.terminal import progress, say, show

if TYPE_CHECKING:
    from claimdesk.settings import Settings
    from claimdesk_db.database import Database


def backup(file: Annotated[Path, typer.Argument(dir_okay=False, help="It replaces an earlier backup there.")]) -> None:
    """Save the database and the corpus in one file, whether or not the desk is running."""
    from claimdesk.settings import load_settings
    from claimdesk_cli.backup import write_backup
    from claimdesk_db.database import Database
    from claimdesk_db.services import is_held

    settings = load_settings()
    if not file.parent.is_dir():
        raise BadInput(f"There is no folder {file.parent}.")
    stopped = not settings.database_url and (settings.home / "postgres").exists() and not is_held(settings.home)
    with ExitStack() as cleanup, progress("Saving", None):
        database = cleanup.enter_context(_own_postgres(settings)) if stopped else Database.find(settings)
        manifest = write_backup(file, database, settings.corpus_folder)
    show(f"Saved the database{' and the corpus' if manifest.corpus_version else ''} in {file}")
    if not manifest.corpus_version:
        say(f"There is no corpus in {settings.corpus_folder}.")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Written by claimdesk backup.")],
    corpus_only: Annotated[bool, typer.Option("--corpus-only", help="Leave the database alone.")] = False,
) -> None:
    """Restore a backup into a new home or an empty database. It never overwrites either a database or a corpus."""
    from claimdesk.evidence.corpus.versions import current_version
    from claimdesk.settings import load_settings
    from claimdesk_cli.backup import open_backup
    from claimdesk_db.database import Database
    from claimdesk_db.schema import migrations

    settings = load_settings()
    corpus = settings.corpus_folder
    with open_backup(file) as saved, ExitStack() as cleanup:
        has_corpus = current_version(corpus) is not None
        if corpus_only and has_corpus:
            raise BadInput(f"There is a corpus in {corpus}. Move that folder away first.")
        if corpus_only and not saved.manifest.corpus_version:
            raise BadInput(f"{file} holds no corpus.")
        if not corpus_only:
            url = settings.database_url
            database = Database(url) if url else cleanup.enter_context(_own_postgres(settings))
            saved.restore_database(database)
            migrations.migrate(database, settings)
            show("Restored the database.")
        if has_corpus:
            say(f"The corpus in {corpus} was kept. For the backup's, move it away and restore with --corpus-only.")
        elif saved.manifest.corpus_version:
            saved.restore_corpus(corpus)
            show("Restored the corpus.")


@contextmanager
def _own_postgres(settings: "Settings") -> Iterator["Database"]:
    """The home's Postgres, started just for this command."""
    from claimdesk_cli.launcher.home import own_home
    from claimdesk_cli.launcher.servers import own_servers
    from claimdesk_db.database import Database

    with own_home(settings), own_servers(settings.home) as (servers, _):
        yield Database(servers.start_postgres())
