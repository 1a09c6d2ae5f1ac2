"""Where models run, and on how many threads."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from claimdesk.inference.devices import choose_device
from claimdesk.settings import Settings

Item = TypeVar("Item")
Result = TypeVar("Result")

GPU_CHUNK = 8192
# Large chunks need less padding, and keep one model's weights in the core's cache for longer.
MAX_CHUNK_GROWTH = 16


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True, slots=True)
class ServerAddress:
    """The socket of a device's model process, and the key that it asks for."""

    device: str
    path: Path
    key: str = field(repr=False)


@dataclass(frozen=True)
class Runtime:
    """`count_sharers` says how many processes, this one included, have work for the same `threads` cores now.

    With a `server`, the models run in that process and not in this one.
    """

    device: str
    threads: int
    cache: Path
    models: Path | None
    count_sharers: Callable[[], int] = lambda: 1
    server: ServerAddress | None = None

    @classmethod
    def from_settings(cls, settings: Settings, server: ServerAddress | None = None) -> "Runtime":
        device = server.device if server else choose_device(settings.device)
        return cls(device, settings.threads or usable_cores(), settings.cache, settings.models, server=server)

    def fair_share(self) -> int:
        """How many threads to run now."""
        return max(self.threads // self.count_sharers(), 1)

    def in_chunks(
        self, work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item], size: int
    ) -> list[Result]:
        """Each thread takes whole chunks through a stage. That scales better than splitting every matrix.

        Chunks start large and shrink to `size`, so that the threads finish together.
        """
        if self.device != "cpu":  # a GPU waits for Python, which more threads only slow down
            return [result for chunk in _chunks(items, GPU_CHUNK) for result in work(chunk)]
        if len(items) <= size:
            return work(items) if items else []
        threads = self.fair_share()
        pool = ThreadPoolExecutor(threads)
        try:
            return [result for chunk in pool.map(work, _shrinking_chunks(items, size, threads)) for result in chunk]
        finally:
            pool.shutdown(cancel_futures=True)


def _chunks(items: Sequence[Item], size: int) -> Iterator[Sequence[Item]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def _shrinking_chunks(items: Sequence[Item], smallest: int, threads: int) -> Iterator[Sequence[Item]]:
    """Each is half a thread's share of what is left."""
    start = 0
    while start < len(items):
        size = min(max((len(items) - start) // (2 * threads), smallest), MAX_CHUNK_GROWTH * smallest)
        yield items[start : start + size]
        start += size
