"""A corpus folder holds immutable versions, and a file that names the current one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import orjson
import tantivy
from filelock import FileLock
from tantivy import Occur, Query

from claimdesk.errors import CorpusMissing
from claimdesk.evidence.corpus.passages import SCHEMA

FORMAT = 2
# Every passage since format 2 has this among its versions. One corpus may hold passages of both formats.
DATED = "dated"
# A version has this file if it has tables.
TABLES = "tables.json"

_POINTER = "current.json"
_VERSION_NAME = "%Y%m%dT%H%M%S.%fZ"  # sorts as text in the order of time
_ANY_VERSION = "????????T??????.??????Z"


def current_version(folder: Path) -> str | None:
    try:
        pointer = orjson.loads((folder / _POINTER).read_bytes())
        if pointer["format"] > FORMAT:
            raise CorpusMissing(f"The corpus in {folder} was written by a newer Claimdesk. Upgrade this one.")
        datetime.strptime(pointer["version"], _VERSION_NAME)
    except (FileNotFoundError, ValueError, TypeError, KeyError):
        return _newest_version(folder)
    return str(pointer["version"])


def _newest_version(folder: Path) -> str | None:
    """For a lost pointer. The draft of a killed import is a copy of the version before it, or is empty."""
    for version in sorted(folder.glob(_ANY_VERSION), reverse=True):
        if (version / TABLES).exists() or (any(version.glob("*.store")) and open_version(version).num_docs):
            return version.name
    return None


def open_version(version: Path) -> tantivy.Searcher:
    """Tantivy writes a lock file even to read, so it is shown links: the corpus may be mounted read-only."""
    # Its watcher thread may write that file while the folder is being removed.
    with reporting_damage(version.parent), TemporaryDirectory(ignore_cleanup_errors=True) as links:
        for file in version.glob("[!.]*"):
            Path(links, file.name).symlink_to(file.absolute())
        index = tantivy.Index.open(links)
        index.config_reader("manual")
        return index.searcher()


@contextmanager
def reporting_damage(folder: Path) -> Iterator[None]:
    """For reads of an index. Tantivy raises ValueError at a damaged file, or panics, which is no `Exception`."""
    try:
        yield
    except BaseException as error:
        if not isinstance(error, ValueError) and type(error).__name__ != "PanicException":
            raise
        raise CorpusMissing(
            f"The corpus in {folder} is damaged ({str(error)[:200]}). "
            "Restore it from a backup, or move that folder away and add the pages again."
        ) from None


def undated_collections(folder: Path) -> list[str]:
    """The collections that still hold pages of format 1, which have no date."""
    if (version := current_version(folder)) is None:
        return []
    searcher = open_version(folder / version)
    dated = Query.term_query(SCHEMA, "version", DATED, "basic")
    undated = Query.boolean_query([(Occur.Must, Query.all_query()), (Occur.MustNot, dated)])
    with reporting_damage(folder):
        return sorted(name for name, count in searcher.terms_with_prefix("opens", "", undated) if count)


@contextmanager
def next_version(folder: Path) -> Iterator[Path]:
    """Yield a copy of the current version to change. It becomes current if the block succeeds."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "write.lock"):
        current = current_version(folder)
        if current:
            open_version(folder / current)  # if it is damaged, the version before it may be all that is left
        _remove_all_but(folder, current)
        draft = folder / _name_after(current)
        if current:
            # Tantivy never rewrites a file in place, so versions can share theirs.
            shutil.copytree(folder / current, draft, copy_function=os.link, ignore=shutil.ignore_patterns("*.lock"))
        else:
            draft.mkdir()
        try:
            yield draft
        except BaseException:
            shutil.rmtree(draft, ignore_errors=True)
            raise
        for file in draft.glob("*.json"):  # Tantivy makes these private, and workers may be other users
            file.chmod(draft.stat().st_mode & 0o666)
        _point_at(draft)


def _name_after(current: str | None) -> str:
    now = datetime.now(UTC)
    if current:  # another host's clock may be ahead of ours
        previous = datetime.strptime(current, _VERSION_NAME).replace(tzinfo=UTC)
        now = max(now, previous + timedelta(microseconds=1))
    return now.strftime(_VERSION_NAME)


def _point_at(version: Path) -> None:
    pending = version.with_name(f"{_POINTER}.new")
    with pending.open("wb") as file:
        file.write(orjson.dumps({"format": FORMAT, "version": version.name}))
        file.flush()
        os.fsync(file.fileno())
    pending.replace(version.with_name(_POINTER))


def _remove_all_but(folder: Path, current: str | None) -> None:
    """A replaced version stays until the next import, for readers that are still on it."""
    for version in folder.glob(_ANY_VERSION):
        if version.name != current:
            shutil.rmtree(version, ignore_errors=True)  # a network disk keeps files that a reader has open
