"""A backup is one zip file: a dump of the database, the corpus's current version, and a manifest."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory, TemporaryFile
from typing import Any
from zipfile import BadZipFile, ZipFile

import orjson
from psycopg.conninfo import make_conninfo
from pydantic import BaseModel, ValidationError

from claimdesk.errors import BadInput, ServiceMissing
from claimdesk.evidence.corpus import versions
from claimdesk.evidence.corpus.versions import current_version, open_version
from claimdesk_cli.launcher.programs import find_client
from claimdesk_db.database import KNOWN_REVISIONS, Database

FORMAT = 1
_MANIFEST = "manifest.json"
_DUMP = "database.dump"
_CORPUS = "corpus/"
_POINTER = "current.json"


class Manifest(BaseModel, frozen=True):
    """`postgres` is the major version of the `pg_dump` that wrote it."""

    format: int = FORMAT
    revision: str
    postgres: int
    corpus_version: str | None


def write_backup(file: Path, database: Database, corpus: Path) -> Manifest:
    """Only its owner can read the file. An earlier backup there stays until this one is whole."""
    with database.transaction() as connection:
        revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar_one()
    if file.exists() and not _is_backup(file):
        raise BadInput(f"{file} is there already, and is no backup. Choose another name.")
    with NamedTemporaryFile(dir=file.parent, prefix=f".{file.name}.", delete=False) as draft:
        try:
            with ZipFile(draft, "w", strict_timestamps=False) as archive:
                postgres = _add_dump(archive, database)
                manifest = Manifest(revision=revision, postgres=postgres, corpus_version=_add_corpus(archive, corpus))
                archive.writestr(_MANIFEST, manifest.model_dump_json())
            draft.flush()
            os.fsync(draft.fileno())
            os.replace(draft.name, file)
        finally:
            Path(draft.name).unlink(missing_ok=True)
    return manifest


class Backup:
    def __init__(self, archive: ZipFile, manifest: Manifest) -> None:
        self._archive = archive
        self.manifest = manifest

    def restore_database(self, database: Database) -> None:
        """All of it or none, and only into an empty database."""
        with database.transaction() as connection:
            if connection.exec_driver_sql("SELECT count(*) FROM pg_tables WHERE schemaname = current_schema").scalar():
                raise BadInput(
                    "The database is not empty, and nothing was changed. Restore into a new CLAIMDESK_HOME, or into "
                    "an empty database at CLAIMDESK_DATABASE_URL. For the corpus alone, add --corpus-only."
                )
        program = find_client("pg_restore", max(_major_version(database), self.manifest.postgres))
        options = ["--no-owner", "--no-privileges", "--single-transaction"]
        with _running(program.path, options, database, stdin=subprocess.PIPE) as process:
            assert process.stdin
            with suppress(BrokenPipeError), self._archive.open(_DUMP) as dump, process.stdin:  # its log says why
                shutil.copyfileobj(dump, process.stdin)

    def restore_corpus(self, folder: Path) -> None:
        """The pointer comes last, so a reader never meets half a version."""
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as draft:
            self._archive.extractall(draft, [name for name in self._archive.namelist() if name.startswith(_CORPUS)])
            for part in sorted(Path(draft, _CORPUS).iterdir(), key=Path.is_file):
                part.replace(folder / part.name)


@contextmanager
def open_backup(file: Path) -> Iterator[Backup]:
    """Every byte is checked before anything is restored."""
    with ExitStack() as cleanup:
        try:
            archive = cleanup.enter_context(ZipFile(file))
            manifest = Manifest.model_validate_json(archive.read(_MANIFEST))
            if damaged := archive.testzip():
                raise BadZipFile(damaged)
        except (BadZipFile, KeyError, EOFError, ValidationError):
            raise BadInput(f"{file} is damaged, or was not written by: claimdesk backup") from None
        if manifest.format > FORMAT or manifest.revision not in KNOWN_REVISIONS:
            raise BadInput(f"{file} was written by a newer Claimdesk. Upgrade this one.")
        yield Backup(archive, manifest)


def _is_backup(file: Path) -> bool:
    with suppress(BadZipFile), ZipFile(file) as archive:
        return _DUMP in archive.namelist()
    return False


def _add_dump(archive: ZipFile, database: Database) -> int:
    """Returns the major version of the program that wrote it."""
    program = find_client("pg_dump", _major_version(database))
    with _running(program.path, ["--format=custom"], database, stdout=subprocess.PIPE) as process:
        assert process.stdout
        with archive.open(_DUMP, "w", force_zip64=True) as entry:
            shutil.copyfileobj(process.stdout, entry)
    return program.major


def _add_corpus(archive: ZipFile, folder: Path) -> str | None:
    """Returns its version. All its files are opened first, since a second import meanwhile would remove them."""
    if (version := current_version(folder)) is None:
        return None
    open_version(folder / version)  # a damaged corpus must not replace a good backup
    with ExitStack() as cleanup:
        opened = {path: cleanup.enter_context(path.open("rb")) for path in sorted((folder / version).iterdir())}
        for path, content in opened.items():
            with archive.open(f"{_CORPUS}{version}/{path.name}", "w", force_zip64=True) as entry:
                shutil.copyfileobj(content, entry)
    archive.writestr(_CORPUS + _POINTER, orjson.dumps({"format": versions.FORMAT, "version": version}))
    return version


def _major_version(database: Database) -> int:
    with database.transaction() as connection:
        return int(connection.exec_driver_sql("SHOW server_version_num").scalar_one()) // 10_000


@contextmanager
def _running(program: Path, options: list[str], database: Database, **pipes: Any) -> Iterator[subprocess.Popen[bytes]]:
    """The password goes by the environment, since any account can read a command line."""
    _, address = database.engine.dialect.create_connect_args(database.engine.url)
    password = {"PGPASSWORD": address.pop("password")} if "password" in address else {}
    address.pop("context", None)
    command = [str(program), *options, "--no-password", "--dbname", make_conninfo(**address)]
    with TemporaryFile() as log:
        with subprocess.Popen(command, stderr=log, env=os.environ | password, **pipes) as process:
            yield process
        if process.returncode:
            log.seek(0)
            cause = log.readline().decode(errors="replace").strip()
            raise ServiceMissing(f"{program.name} failed, and nothing was changed. {cause}")
