"""Threads that search the corpus take turns at the parts that are Python.

Tantivy and NumPy let go of the interpreter's lock in each small call. Threads that ran side by side would pass it back
and forth twenty times a claim, which costs more than those calls do.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holder: int | None = None

    @contextmanager
    def taken(self) -> Iterator[None]:
        self._take()
        try:
            yield
        finally:
            self._give_up()

    @contextmanager
    def lent(self) -> Iterator[None]:
        """For a call that may be long. If this thread has the turn, another may take it meanwhile."""
        had_it = self._give_up()
        try:
            yield
        finally:
            if had_it:
                self._take()

    def _take(self) -> None:
        self._lock.acquire()
        self._holder = threading.get_ident()

    def _give_up(self) -> bool:
        if self._holder != threading.get_ident():
            return False
        self._holder = None
        self._lock.release()
        return True


# One for the process, as the interpreter's lock is.
TURNS = Turns()
