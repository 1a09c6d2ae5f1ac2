"""The processes that the launcher starts: restarted if they die, and stopped in order."""

import logging
import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import orjson
import psutil

from claimdesk.errors import ServiceMissing
from claimdesk_cli.launcher.home import full_disk

log = logging.getLogger("claimdesk.launcher")

START_SECONDS = 120
STOP_SECONDS = 30
# A process that dies this soon, this many times in a row, will not mend by itself.
SHORT_LIFE_SECONDS = 20
MAX_SHORT_LIVES = 5


@dataclass
class Child:
    """`options` are for Popen. Without a `log`, its output is the launcher's. `prepare` runs before each start."""

    name: str
    command: Sequence[str | Path]
    options: dict[str, Any] = field(default_factory=dict)
    log: Path | None = None
    stop_signal: signal.Signals = signal.SIGTERM
    prepare: Callable[[], None] = lambda: None
    short_lives: int = 0

    def start(self) -> None:
        self.prepare()
        with self.log.open("ab") if self.log else nullcontext(2) as output:
            # In a session of its own, so that Ctrl-C reaches only the launcher.
            self.process = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
                **self.options,
            )
        self.started = psutil.Process(self.process.pid).create_time()

    def wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise self.failure()
            time.sleep(0.05)

    def failure(self) -> ServiceMissing:
        if self.log and (full := full_disk(self.log.parent.parent)):  # then its log could not say so
            return ServiceMissing(f"{self.name} does not start. {full}")
        tail = self.log.read_text(errors="replace").strip().splitlines()[-3:] if self.log else []
        return ServiceMissing("\n".join([f"{self.name} does not start.", *tail]))


class Children:
    def __init__(self, record: Path) -> None:
        """`record` lists them, so that the next launcher can stop them if this one is killed."""
        self._record = record
        self._waiting_for_room = False
        self.started: list[Child] = []

    def stop_leftovers(self) -> None:
        with suppress(FileNotFoundError, orjson.JSONDecodeError):
            for pid, started, stop_signal in reversed(orjson.loads(self._record.read_bytes())):
                _stop([(pid, started, stop_signal)])

    def start(self, child: Child) -> Child:
        child.start()
        self.started.append(child)
        self._write_record()
        return child

    def retire(self, child: Child) -> None:
        _stop([(child.process.pid, child.started, child.stop_signal)])
        child.process.poll()
        self.started.remove(child)
        self._write_record()

    def restart_the_dead(self) -> None:
        dead = [child for child in self.started if child.process.poll() is not None]
        if dead and self._must_wait_for_room(dead[0]):
            return
        for child in dead:
            child.short_lives = child.short_lives + 1 if time.time() - child.started < SHORT_LIFE_SECONDS else 0
            if child.short_lives == MAX_SHORT_LIVES:
                raise child.failure()
            log.warning("%s stopped (status %s). Starting it again.", child.name, child.process.returncode)
            child.start()
            self._write_record()

    def _must_wait_for_room(self, child: Child) -> bool:
        full = full_disk(self._record.parent)
        if full and not self._waiting_for_room:
            log.error("%s stopped. %s It will then start again.", child.name, full)
        self._waiting_for_room = full is not None
        return self._waiting_for_room

    def stop(self) -> None:
        """The servers go last, since the others finish their work through them."""
        for servers in (False, True):
            group = [child for child in self.started if bool(child.log) == servers]
            _stop([(child.process.pid, child.started, child.stop_signal) for child in group])
            for child in group:
                child.process.poll()
        self._record.unlink(missing_ok=True)

    def _write_record(self) -> None:
        running = [(child.process.pid, child.started, int(child.stop_signal)) for child in self.started]
        self._record.write_bytes(orjson.dumps(running))


def stop_orphans(name: str, folder: Path) -> None:
    """End the processes of this name that work in this folder, if the one that started them is gone.

    Postgres's connections outlive its killed parent until their queries end, and a new one will not start beside them.
    """
    ours = [
        process
        for process in psutil.process_iter(["name", "cwd", "ppid", "create_time"])
        if process.info["name"] == name and process.info["cwd"] == str(folder.resolve())
    ]
    parents = {process.info["ppid"] for process in ours}
    if not any(process.pid in parents for process in ours):
        _stop([(process.pid, process.info["create_time"], signal.SIGQUIT) for process in ours])


def _stop(recorded: Sequence[tuple[int, float, int]]) -> None:
    stopping = []
    for pid, started, stop_signal in recorded:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if abs(process.create_time() - started) < 2:  # else the number is another program's by now
                process.send_signal(stop_signal)
                stopping.append(process)
    deadline = time.monotonic() + STOP_SECONDS
    while (stopping := list(filter(_is_running, stopping))) and time.monotonic() < deadline:
        time.sleep(0.05)
    for process in stopping:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def _is_running(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
