"""Where models run, and on how many threads."""

import os
import shutil
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from claimdesk.errors import Unavailable
from claimdesk.settings import Settings

Item = TypeVar("Item")
Result = TypeVar("Result")

# One thread prepares a chunk while the other waits for the card.
GPU_THREADS = 2
GPU_CHUNK_FACTOR = 64


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def gpu_count() -> int:
    if not (Path("/dev/nvidiactl").exists() or shutil.which("nvidia-smi")):
        return 0  # spares a CPU host the import of torch
    import torch

    return torch.cuda.device_count()


def choose_device(wanted: str, process: int = 0) -> str:
    """The `process`-th process of a worker takes the `process`-th GPU, unless one is named."""
    if wanted == "cpu":
        return wanted
    gpus = gpu_count()
    if wanted == "auto" and not gpus:
        return "cpu"
    index = int(wanted.partition(":")[2] or process % max(gpus, 1))
    if index >= gpus:
        raise Unavailable(
            f"The device {wanted} was asked for, and torch finds {gpus} GPUs. "
            "Install a CUDA build of torch, or set CLAIMDESK_DEVICE=cpu."
        )
    return f"cuda:{index}"


@dataclass
class Runtime:
    """`threads` may be changed between calls: a worker's share of the cores depends on its neighbours."""

    device: str
    threads: int
    cache: Path
    models: Path | None

    @classmethod
    def from_settings(cls, settings: Settings, process: int = 0) -> "Runtime":
        device = choose_device(settings.device, process)
        threads = settings.threads or (usable_cores() if device == "cpu" else GPU_THREADS)
        return cls(device, threads, settings.cache, settings.models)

    def in_chunks(
        self, work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item], cpu_chunk: int
    ) -> list[Result]:
        """Each thread takes whole chunks through a stage. That scales better than splitting every matrix."""
        size = cpu_chunk if self.device == "cpu" else cpu_chunk * GPU_CHUNK_FACTOR
        if len(items) <= size:
            return work(items) if items else []
        pool = ThreadPoolExecutor(self.threads)
        try:
            chunks = pool.map(work, (items[start : start + size] for start in range(0, len(items), size)))
            return [result for chunk in chunks for result in chunk]
        finally:
            pool.shutdown(cancel_futures=True)
