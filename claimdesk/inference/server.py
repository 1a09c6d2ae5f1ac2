"""A model process: it holds each model once on its GPU, and runs the batches that other processes send it.

One process's Python cannot keep a GPU busy. So the callers search, tokenise and pad, and this one only launches.
"""

import faulthandler
import logging
import os
import secrets
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener
from pathlib import Path
from queue import PriorityQueue
from tempfile import mkdtemp
from typing import NoReturn

from claimdesk.errors import ModelMissing
from claimdesk.inference.backends import Logits, ModelFiles, TorchBackend
from claimdesk.inference.devices import device_problem
from claimdesk.inference.runtime import ServerAddress
from claimdesk.inference.tokens import Batch

log = logging.getLogger(__name__)

KEY_VARIABLE = "MODEL_PROCESS_KEY"
RESTART_SECONDS = 1
PARENT_POLL_SECONDS = 0.2
# A batch takes under a second, and loading a model under a minute. After this long, the card has hung.
HUNG_SECONDS = 600
# A large batch lets smaller ones, such as a person's claim, go first: for a second for each so many of its tokens.
TOKENS_PER_SECOND = 100_000
MAX_CONNECTING = 128


class ModelServer:
    """Starts the model process of a device, and starts it again whenever it ends."""

    def __init__(self, device: str) -> None:
        # Only this account can enter the folder. It is in /tmp because a socket's path must be short.
        self._folder = Path(mkdtemp(prefix="claimdesk-models-", dir="/tmp"))
        self.address = ServerAddress(device, self._folder / "socket", secrets.token_hex())
        self._stopping = threading.Event()
        self._starting = threading.Lock()
        self._process = self._start()
        threading.Thread(target=self._keep_running, daemon=True).start()

    def stop(self) -> None:
        with self._starting:
            self._stopping.set()
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _start(self) -> "subprocess.Popen[bytes]":
        command = [sys.executable, "-P", "-m", __name__, self.address.device, str(self.address.path), str(os.getpid())]
        environment = os.environ | {KEY_VARIABLE: self.address.key}
        # To close descriptors, Popen would wait on a pipe, which a fork in another thread could keep open for ever.
        return subprocess.Popen(command, env=environment, close_fds=False)

    def _keep_running(self) -> None:
        while True:
            status = self._process.wait()
            time.sleep(RESTART_SECONDS)
            with self._starting:
                if self._stopping.is_set():
                    return
                log.warning(
                    "The model process of %s ended (status %d). Starting it again.", self.address.device, status
                )
                self._process = self._start()


@dataclass(frozen=True, order=True)
class _Request:
    due: float
    model: ModelFiles = field(compare=False)
    batches: list[Batch] = field(compare=False)
    answer: Future[list[list[Logits]] | Exception] = field(compare=False, default_factory=Future)


def serve(address: ServerAddress, parent: int) -> NoReturn:
    """Each caller waits for its answer, so the queue holds at most one request for each."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # after Ctrl-C, the callers finish their batches
    threading.Thread(target=_end_with, args=(parent, address.path.parent), daemon=True).start()
    address.path.unlink(missing_ok=True)
    listener = Listener(str(address.path), backlog=MAX_CONNECTING, authkey=address.key.encode())
    requests: PriorityQueue[_Request] = PriorityQueue()
    threading.Thread(target=_accept, args=(listener, requests), daemon=True).start()
    while True:
        request = requests.get()
        faulthandler.dump_traceback_later(HUNG_SECONDS, exit=True)
        request.answer.set_result(_answer(request, address.device))
        faulthandler.cancel_dump_traceback_later()


def _end_with(parent: int, folder: Path) -> NoReturn:
    while os.getppid() == parent:
        time.sleep(PARENT_POLL_SECONDS)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _accept(listener: Listener, requests: PriorityQueue[_Request]) -> NoReturn:
    while True:
        with suppress(AuthenticationError, EOFError, OSError):
            threading.Thread(target=_attend, args=(listener.accept(), requests), daemon=True).start()


def _attend(caller: Connection, requests: PriorityQueue[_Request]) -> None:
    with caller, suppress(EOFError, OSError):
        while True:
            model, batches = caller.recv()
            tokens = sum(ids.size for ids, *_ in batches)
            requests.put(request := _Request(time.monotonic() + tokens / TOKENS_PER_SECOND, model, batches))
            caller.send(request.answer.result())


def _answer(request: _Request, device: str) -> list[list[Logits]] | Exception:
    """An error is made anew, without its traceback, and of a class that the caller can read without torch."""
    try:
        return _loaded(request.model, device).run_padded(request.batches)
    except MemoryError as error:
        return MemoryError(str(error))
    except Exception as error:
        if problem := device_problem(device):
            # After most of CUDA's errors, only a new process can use the card.
            log.error("The GPU %s has stopped working (%s).", device, problem)
            os._exit(1)
        if isinstance(error, ModelMissing):
            return ModelMissing(str(error))
        log.exception("The model %s failed.", request.model.folder.name)
        return RuntimeError(f"{type(error).__name__}: {error}")


@cache
def _loaded(model: ModelFiles, device: str) -> TorchBackend:
    try:
        return TorchBackend(model.folder, model.base, device)
    except Exception as error:  # whatever it is, no job is at fault
        cause = str(error).partition("\n")[0]
        raise ModelMissing(
            f"The model {model.folder} could not be loaded on {device} ({cause}). Check its files and the free memory."
        ) from None


if __name__ == "__main__":
    device, path, parent = sys.argv[1:]
    serve(ServerAddress(device, Path(path), os.environ.pop(KEY_VARIABLE)), int(parent))
