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

from claimdesk.errors import CorpusMissing

FORMAT = 1
_POINTER = "current.json"
_VERSION_NAME = "%Y%m%dT%H%M%S.%fZ"  # sorts as text in the order of time


def current_version(folder: Path) -> str | None:
    try:
        pointer = orjson.loads((folder / _POINTER).read_bytes())
    except FileNotFoundError:
        return None
    if pointer["format"] > FORMAT:
        raise CorpusMissing(f"The corpus in {folder} was written by a newer Claimdesk. Upgrade this one.")
    return str(pointer["version"])


def open_version(version: Path) -> tantivy.Searcher:
    """Tantivy writes a lock file even to read, so it is shown links: the corpus may be mounted read-only."""
    try:
        with TemporaryDirectory() as links:
            for file in version.glob("[!.]*"):
                Path(links, file.name).symlink_to(file.absolute())
            index = tantivy.Index.open(links)
            index.config_reader("manual")
            return index.searcher()
    except ValueError as error:
        raise CorpusMissing(
            f"The corpus in {version.parent} is damaged ({error}). Restore it or add it anew."
        ) from None


@contextmanager
def next_version(folder: Path) -> Iterator[Path]:
    """Yield a copy of the current version to change. It becomes current if the block succeeds."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "write.lock"):
        current = current_version(folder)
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
    for version in folder.glob("????????T??????.??????Z"):
        if version.name != current:
            shutil.rmtree(version, ignore_errors=True)  # a network disk keeps files that a reader has open
