"""Real Postgres, Redis and processes in a scratch folder, for the benchmarks that start and stop them."""

import os
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import make_url, text

from claimdesk import Page, edit_corpus
from claimdesk.settings import load_settings
from claimdesk_cli.launcher.children import Child, Children
from claimdesk_cli.launcher.servers import Servers
from claimdesk_db.database import Database
from claimdesk_db.schema.migrations import migrate

CLAIMDESK = [sys.executable, "-P", "-m", "claimdesk_cli"]
STANDIN_WORKER = [sys.executable, "-m", "celery", "-A", "standin", "worker", "-Q"]


class Link:
    """A TCP port on loopback that leads to a server's socket. While it is cut, nothing crosses."""

    def __init__(self, path: str, whole: threading.Event) -> None:
        self._listener, self._path, self._whole = socket.create_server(("127.0.0.1", 0)), path, whole
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        while True:
            near, far = self._listener.accept()[0], socket.socket(socket.AF_UNIX)
            near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with suppress(OSError):  # if the server is down, the copies end at once
                far.connect(self._path)
            for ends in ((near, far), (far, near)):
                threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            while piece := source.recv(1 << 16):
                self._whole.wait()
                target.sendall(piece)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)


class Cluster:
    def __init__(self, folder: Path, children: Children, cleanup: ExitStack) -> None:
        self.folder, self.children = folder, children
        servers = Servers(folder, children, cleanup)
        self.database_url, self.redis_url = servers.start_postgres(), servers.start_redis()
        self.postgres, self.redis = children.started
        self.database = Database(self.database_url)
        migrate(self.database, load_settings())
        self.switch_corpus()
        self.environment = os.environ | {
            "CLAIMDESK_DATABASE_URL": self.database_url,
            "CLAIMDESK_REDIS_URL": self.redis_url,
            "CLAIMDESK_CORPUS": str(folder / "corpus"),
            "CLAIMDESK_DEVICE": "cpu",
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path[1:]]),
        }

    def switch_corpus(self) -> None:
        with edit_corpus(self.folder / "corpus") as writer:
            writer.add([Page("Moon", f"The Moon was seen at {time.time()}.")], "pages")

    def start(self, command: list[str], link: threading.Event | None = None, **variables: str) -> Child:
        """With a home of its own. With a `link`, it reaches the servers over TCP for as long as that is set."""
        name = f"process-{len(self.children.started)}"
        variables["CLAIMDESK_HOME"] = str(self.folder / name)
        if link:
            postgres = Link(f"{make_url(self.database_url).query['host']}/.s.PGSQL.5432", link)
            variables["CLAIMDESK_DATABASE_URL"] = f"postgresql://claimdesk@127.0.0.1:{postgres.port}/postgres"
            variables["CLAIMDESK_REDIS_URL"] = f"redis://127.0.0.1:{Link(self.redis_url[len('unix://') :], link).port}"
        logged = ["sh", "-c", 'exec "$@" >>"$0" 2>&1', str(self.folder / f"{name}.log"), *command]
        return self.children.start(Child(name, logged, {"env": self.environment | variables}))

    def query(self, sql: str, **parameters: Any) -> list[tuple[Any, ...]]:
        with self.database.transaction() as connection:
            result = connection.execute(text(sql), parameters)
            return [tuple(row) for row in result] if result.returns_rows else []

    def count(self, rows: str) -> int:
        return int(self.query(f"SELECT count(*) FROM {rows}")[0][0])

    def count_workers(self, condition: str = "true") -> int:
        return self.count(f"(SELECT DISTINCT name FROM worker WHERE {condition}) AS processes")


@contextmanager
def cluster() -> Iterator[Cluster]:
    with TemporaryDirectory() as folder, ExitStack() as cleanup:
        children = Children(Path(folder, "processes.json"))
        try:
            yield Cluster(Path(folder), children, cleanup)
        finally:
            children.stop()


def wait_until(condition: Callable[[], object], seconds: float = 600, pause: float = 0.1) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(pause)
