"""Batches from an input that may go quiet, such as a pipe."""

import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

Item = TypeVar("Item")

MAX_WAIT_SECONDS = 0.25


def timely_batches(items: Iterable[Item], limit: int, weigh: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Batches that weigh about `limit`, or whatever has come when an item has waited long enough."""
    reader = _Reader(items, limit, weigh)
    threading.Thread(target=reader.fill, daemon=True).start()
    while batch := reader.take():
        yield batch
    if reader.failure:
        raise reader.failure


class _Reader(Generic[Item]):
    def __init__(self, items: Iterable[Item], limit: int, weigh: Callable[[Item], int]) -> None:
        self._items, self._limit, self._weigh = items, limit, weigh
        self._changed = threading.Condition()
        self._batch: list[Item] = []
        self._weight = 0
        self._ended = False
        self.failure: BaseException | None = None

    def fill(self) -> None:
        try:
            for item in self._items:
                with self._changed:
                    self._batch.append(item)
                    self._weight += self._weigh(item)
                    if len(self._batch) == 1 or self._weight >= self._limit:
                        self._changed.notify()
                    while self._weight >= self._limit:
                        self._changed.wait()
        except BaseException as failure:  # raised again in the thread that takes the batches
            self.failure = failure
        with self._changed:
            self._ended = True
            self._changed.notify()

    def take(self) -> list[Item]:
        with self._changed:
            self._changed.wait_for(lambda: self._batch or self._ended)
            self._changed.wait_for(lambda: self._weight >= self._limit or self._ended, MAX_WAIT_SECONDS)
            batch, self._batch, self._weight = self._batch, [], 0
            self._changed.notify()
            return batch
