"""A server's rate limit, kept by all threads of a process together."""

import math
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from claimdesk.net.failures import TryLater
from claimdesk.net.retries import LONGEST_ASKED_SECONDS


class Pace:
    """At most `requests` in any `seconds`, and none for as long as the server has asked to be left alone.

    A request waits for its turn for up to `patience` seconds, and else raises `TryLater`.
    """

    def __init__(self, requests: int, seconds: float, patience: float) -> None:
        self._seconds = seconds
        self._patience = patience
        self._turns = deque([-math.inf] * requests, maxlen=requests)
        self._quiet_until = -math.inf
        self._lock = threading.Lock()

    @property
    def is_told_to_wait(self) -> bool:
        return time.monotonic() < self._quiet_until

    @contextmanager
    def turn(self) -> Iterator[None]:
        self.wait()
        try:
            yield
        except TryLater as failure:
            self.heed(failure)
            raise

    def wait(self) -> None:
        time.sleep(self._reserve())
        if self.is_told_to_wait:  # by an answer to another thread, meanwhile
            self.wait()

    def heed(self, failure: TryLater) -> None:
        if failure.retry_after:
            self._quiet_until = time.monotonic() + min(failure.retry_after, LONGEST_ASKED_SECONDS)

    def _reserve(self) -> float:
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._turns[0] + self._seconds, self._quiet_until)
            if turn - now > self._patience:
                raise TryLater(f"Its rate limit allows no request for {turn - now:.0f} seconds.", turn - now)
            self._turns.append(turn)
            return turn - now
