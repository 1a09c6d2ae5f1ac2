"""Where Postgres and Redis are: as the settings say, or where `claimdesk up` started them."""

import fcntl
import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from claimdesk.errors import BadInput, ServiceMissing
from claimdesk.settings import Settings

log = logging.getLogger("claimdesk.services")

DEMO_FOLDER = "demo"
USUAL_DASHBOARD = "http://127.0.0.1:8484"
# `claimdesk up & claimdesk ingest FILE` starts both at once, and either may be ready first.
HEAD_START_SECONDS = 1
_FILE = "services.json"
_LOCK = "up.lock"


class Services(BaseModel, frozen=True):
    database_url: str
    redis_url: str | None = None
    dashboard_url: str | None = None

    @classmethod
    def find(cls, settings: Settings) -> "Services":
        """If `up` is still starting, this waits for it."""
        if found := cls.running(settings):
            return found
        if is_held(demo := settings.home / DEMO_FOLDER):
            raise ServiceMissing(f"Only the demo is running. To reach it, set CLAIMDESK_HOME={demo}")
        raise ServiceMissing("No database is running. Start one with `claimdesk up`, or set CLAIMDESK_DATABASE_URL.")

    @classmethod
    def running(cls, settings: Settings) -> "Services | None":
        if not settings.database_url:
            _wait_for_start(settings.home)
        try:
            announced = cls.model_validate_json((settings.home / _FILE).read_bytes()).model_dump()
        except (FileNotFoundError, PermissionError, NotADirectoryError):
            announced = {}
        given = {"database_url": settings.database_url, "redis_url": settings.redis_url}
        found = announced | {name: url for name, url in given.items() if url}
        return cls(**found) if "database_url" in found else None

    def announce(self, home: Path) -> None:
        draft = home / f"{_FILE}.new"
        draft.touch(mode=0o600)  # the addresses may hold passwords
        draft.write_text(self.model_dump_json())
        draft.replace(home / _FILE)

    @staticmethod
    def withdraw(home: Path) -> None:
        (home / _FILE).unlink(missing_ok=True)


@contextmanager
def holding(home: Path) -> Iterator[None]:
    """One process at a time runs a home's servers."""
    lock = FileLock(home / _LOCK)
    try:
        lock.acquire(timeout=0.5)  # `is_held` takes it for an instant
    except Timeout:
        raise BadInput(f"Claimdesk is already running in {home}. Stop it, or set another CLAIMDESK_HOME.") from None
    try:
        Services.withdraw(home)  # one that was killed left its addresses
        yield
    finally:
        lock.release()


def is_held(home: Path) -> bool:
    try:
        with (home / _LOCK).open("rb") as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def _wait_for_start(home: Path) -> None:
    """Until the services are announced, or nothing is starting them."""
    head_start, told = time.monotonic() + HEAD_START_SECONDS, False
    while not os.path.exists(home / _FILE):
        if time.monotonic() > head_start:
            if not is_held(home):
                return
            if not told:
                log.info("Waiting for Claimdesk to start in %s", home)
            told = True
        time.sleep(0.1)


def dashboard_url(settings: Settings) -> str:
    return settings.public_url or Services.find(settings).dashboard_url or USUAL_DASHBOARD
