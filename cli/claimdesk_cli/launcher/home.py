"""The home in which the launcher runs its servers: private, held by one launcher, and with room on its disk."""

import logging
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from claimdesk.errors import BadInput
from claimdesk.settings import Settings
from claimdesk_db.services import holding

log = logging.getLogger("claimdesk.launcher")

# Postgres stops when it cannot add a file of 16 MB to its log, and needs a few to start again.
FULL_BYTES = 64_000_000


@contextmanager
def own_home(settings: Settings) -> Iterator[None]:
    _make_private(settings.make_home())
    with holding(settings.home):
        yield


def _make_private(home: Path) -> None:
    """Its Postgres trusts whoever reaches its socket."""
    mode = home.stat().st_mode
    if mode & stat.S_ISVTX:
        raise BadInput(f"{home} is shared by all accounts. Set CLAIMDESK_HOME to a folder of Claimdesk's own.")
    if mode & 0o077:
        with suppress(PermissionError):  # in another's folder, what we make is private itself
            home.chmod(0o700)
            log.info("%s was open to other accounts, and is now private.", home)


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(next(place for place in (folder, *folder.parents) if place.exists())).free


def full_disk(folder: Path) -> str | None:
    if (free := free_bytes(folder)) >= FULL_BYTES:
        return None
    return f"The disk of {folder} is full, with {free // 1_000_000} MB left. Free some space there."
