"""A Postgres and a Redis of our own, on sockets that only this user can reach."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import psycopg

from claimdesk.errors import ServiceMissing
from claimdesk.inference.devices import has_driver
from claimdesk.inference.runtime import usable_cores
from claimdesk_cli.launcher.children import Child, Children, stop_orphans
from claimdesk_cli.launcher.home import full_disk
from claimdesk_cli.launcher.programs import Account, find_postgres, find_redis, run_as

ROLE = "claimdesk"
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
# A backlog fills any shared buffers for good. The system's own cache holds the same pages, and gives way to the models.
POSTGRES_SETTINGS = {"listen_addresses": "", "port": 5432, "shared_buffers": "64MB", "jit": "off"}
# Beyond Postgres's usual 100. On a GPU, each stage's worker has a process for each core, with up to six connections.
USUAL_CONNECTIONS, CONNECTIONS_PER_CORE = 100, 18

# A socket's path must be short, and goes into URLs and lists.
_FITS_A_SOCKET = re.compile(r"[\w/.-]{,85}", re.ASCII)


class Servers:
    def __init__(self, home: Path, children: Children, cleanup: ExitStack) -> None:
        self._home, self._children, self._cleanup = home, children, cleanup

    def start_redis(self) -> str:
        socket = self._socket_folder("redis") / "redis.sock"
        socket.unlink(missing_ok=True)
        command: list[str | Path] = [find_redis(), "--port", "0", "--unixsocket", socket, "--save", ""]
        self._children.start(Child("Redis", command, {"cwd": socket.parent}, self._log("redis"))).wait_until(
            socket.exists
        )
        return f"unix://{socket}"

    def start_postgres(self) -> str:
        data = self._home / "postgres"
        account, scratch = Account.for_postgres(data), self._temporary_folder()
        scratch.chmod(0o755)
        major = int((data / "PG_VERSION").read_text()) if data.exists() else None
        programs = find_postgres(major, account, scratch)
        if major is None:
            _create(data, programs, account)
        sockets = self._socket_folder("postgres", account)
        (path, socket_path), options = self._cleanup.enter_context(_reachable([data, sockets], account))
        connections = USUAL_CONNECTIONS + (CONNECTIONS_PER_CORE * usable_cores() if has_driver() else 0)
        settings = POSTGRES_SETTINGS | {"unix_socket_directories": socket_path, "max_connections": connections}
        command = [str(programs / "postgres"), "-D", path, *(f"--{name}={value}" for name, value in settings.items())]
        url = f"postgresql://{ROLE}@/postgres?host={quote(str(sockets))}&port=5432"
        # SIGINT is its fast shutdown. SIGTERM would wait for every client to leave.
        postgres = Child(
            "Postgres", command, options, self._log("postgres"), signal.SIGINT, lambda: stop_orphans("postgres", data)
        )
        self._children.start(postgres).wait_until(lambda: _answers(url))
        return url

    def _socket_folder(self, server: str, account: Account | None = None) -> Path:
        """In the home where that can be, so that clients find a restarted server at the same address."""
        folder = self._home / f"{server}-socket"
        if not _FITS_A_SOCKET.fullmatch(str(folder)):
            folder = self._temporary_folder() / server  # inside one that Postgres's account cannot enter
        folder.mkdir(exist_ok=True)
        folder.chmod(0o700)
        if account:
            os.chown(folder, account.uid, account.gid)
        return folder

    def _temporary_folder(self) -> Path:
        return Path(self._cleanup.enter_context(TemporaryDirectory(prefix="claimdesk-", dir="/tmp")))

    def _log(self, name: str) -> Path:
        (self._home / "logs").mkdir(mode=0o700, exist_ok=True)
        return self._home / "logs" / f"{name}.log"


@contextmanager
def own_servers(home: Path) -> Iterator[tuple[Servers, Children]]:
    """In a home that this process holds. Whatever is started ends with the block."""
    children = Children(home / "processes.json")
    children.stop_leftovers()
    with ExitStack() as cleanup:
        try:
            yield Servers(home, children, cleanup), children
        finally:
            children.stop()


def _create(data: Path, programs: Path, account: Account | None) -> None:
    draft = data.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    if account:
        os.chown(draft, account.uid, account.gid)
    with _reachable([draft], account) as ((path,), options):
        command = [
            str(programs / "initdb"),
            "-D",
            path,
            "-U",
            ROLE,
            "--auth=trust",
            "--encoding=UTF8",
            f"--locale={LOCALE}",
        ]
        created = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, **options)
    if created.returncode:
        cause = full_disk(data.parent) or created.stderr.strip()
        raise ServiceMissing(f"Postgres could not create its folder in {data.parent}. {cause}")
    draft.rename(data)


@contextmanager
def _reachable(folders: list[Path], account: Account | None) -> Iterator[tuple[list[str], dict[str, Any]]]:
    """Paths to the folders, and options for Popen. Descriptors take another account past root's own folders."""
    if account is None or sys.platform != "linux":
        yield list(map(str, folders)), run_as(account)
        return
    descriptors = [os.open(folder, os.O_RDONLY) for folder in folders]
    try:
        yield [f"/proc/self/fd/{number}" for number in descriptors], {**run_as(account), "pass_fds": descriptors}
    finally:
        for number in descriptors:
            os.close(number)


def _answers(url: str) -> bool:
    try:
        psycopg.connect(url, connect_timeout=2).close()
    except psycopg.OperationalError:
        return False
    return True
