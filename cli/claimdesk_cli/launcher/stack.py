"""Start the servers, migrate, start the workers, the producer and the dashboard; and stop them all again."""

import logging
import os
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http.client import HTTPConnection
from typing import Any, NoReturn

from claimdesk.inference.devices import working_gpus_apart
from claimdesk.settings import Settings
from claimdesk_cli.launcher.children import Child, Children
from claimdesk_cli.launcher.on_demand import OnDemand, Standby
from claimdesk_cli.launcher.servers import Servers, own_servers
from claimdesk_db.database import Database
from claimdesk_db.ingest import sources
from claimdesk_db.jobs import workers
from claimdesk_db.jobs.queues import NetworkQueue, Queue, Stage, has_work
from claimdesk_db.schema import migrations
from claimdesk_db.services import Services

log = logging.getLogger("claimdesk.launcher")

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
# With -P, a db.py or random.py in the user's folder is not imported.
CLAIMDESK = (sys.executable, "-P", "-m", "claimdesk_cli")


@dataclass(frozen=True)
class Stack:
    services: Services
    database: Database
    dashboard_url: str
    children: Children
    on_demand: OnDemand

    def supervise(self) -> NoReturn:
        while True:
            time.sleep(1)
            self.children.restart_the_dead()
            self.on_demand.follow_the_work()


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def running_stack(settings: Settings, listen: Callable[[], socket.socket]) -> Iterator[Stack]:
    """In a home that this process holds. A stop signal ends the block, and the program with status 0."""
    if settings.device != "auto":
        working_gpus_apart(settings.device)  # fails here, in one sentence, and not in each worker
    _stop_on_signals()
    with own_servers(settings.home) as (servers, children), listen() as listener:
        try:
            yield _start(settings, listener, children, servers)
        finally:
            for number in STOP_SIGNALS:
                signal.signal(number, signal.SIG_IGN)
            Services.withdraw(settings.home)


def _stop_on_signals() -> None:
    for number in STOP_SIGNALS:
        if not (number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN):  # as under nohup
            signal.signal(number, lambda *_: sys.exit(0))


def _start(settings: Settings, listener: socket.socket, children: Children, servers: Servers) -> Stack:
    log.info("Starting Claimdesk in %s", settings.home)
    url = settings.public_url or address_of(listener)
    services = Services(
        database_url=settings.database_url or servers.start_postgres(),
        redis_url=settings.redis_url or servers.start_redis(),
        dashboard_url=url,
    )
    database = Database(services.database_url)
    migrations.migrate(database, settings)

    inherited = {name: value for name, value in os.environ.items() if not name.upper().startswith("CLAIMDESK_")}
    chosen = settings.model_dump(exclude_none=True) | services.model_dump(include={"database_url", "redis_url"})
    options = {
        "env": inherited | {f"CLAIMDESK_{name.upper()}": str(value) for name, value in chosen.items()},
        "cwd": settings.home,
    }
    queues: list[Queue] = [stage for stage in Stage if stage is not Stage.MATCHING or settings.separate_matching]
    if settings.research:  # a person waits for its first job
        queues.append(NetworkQueue.RESEARCH)
    started = {queue: children.start(_worker(queue, options)) for queue in queues}
    serve = [*CLAIMDESK, "serve", "--listener", str(listener.fileno())]
    dashboard = Child("The dashboard", serve, {**options, "pass_fds": [listener.fileno()]})
    children.start(dashboard).wait_until(lambda: _is_healthy(listener))
    for queue, worker in started.items():
        worker.wait_until(partial(_has_worker, database, queue))
    services.announce(settings.home)
    others = (queue for queue in NetworkQueue if queue not in started)
    standbys = [Standby(_worker(queue, options), partial(has_work, stage=queue)) for queue in others]
    standbys.append(Standby(Child("The producer", [*CLAIMDESK, "produce"], options), sources.any_live))
    return Stack(services, database, url, children, OnDemand(standbys, children, database))


def _worker(queue: Queue, options: dict[str, Any]) -> Child:
    return Child(f"The {queue} worker", [*CLAIMDESK, "worker", "--queue", queue], options)


def _is_healthy(listener: socket.socket) -> bool:
    connection = HTTPConnection(address_of(listener).removeprefix("http://"), timeout=2)
    try:
        connection.request("GET", "/health")
        return connection.getresponse().status == 200
    except OSError:
        return False
    finally:
        connection.close()


def _has_worker(database: Database, queue: Queue) -> bool:
    with database.transaction() as connection:
        return any(worker.stage == queue for worker in workers.alive(connection))
