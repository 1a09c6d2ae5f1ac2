"""Doing something again and again, beside a block of code."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from claimdesk.errors import ServiceMissing


@contextmanager
def every(seconds: float, action: Callable[[], object]) -> Iterator[None]:
    """An outage of the database only skips a turn."""
    done = threading.Event()

    def repeat() -> None:
        while not done.wait(seconds):
            with suppress(ServiceMissing):
                action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
