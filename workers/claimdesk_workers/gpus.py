"""A worker with GPUs: a pool process for each core, which feed a model process for each GPU."""

import gc
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

import psutil

from claimdesk.inference.runtime import usable_cores
from claimdesk.settings import Settings

if TYPE_CHECKING:
    from claimdesk.inference.server import ModelServer

# A pool process takes up to half of this, and a host often runs two workers.
BYTES_PER_PROCESS = 2 * 1024**3
# More would only wait for their model process, and take Postgres's connections.
MAX_PROCESSES_PER_GPU = 16
ONE_THREAD = {"TOKENIZERS_PARALLELISM": "false", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# A large batch keeps many objects. At Python's usual threshold, collecting takes a fifteenth of its time.
OBJECTS_PER_COLLECTION = 100_000


def pool_size(gpus: int, settings: Settings) -> int:
    fitting = min(usable_cores(), psutil.virtual_memory().total // BYTES_PER_PROCESS, MAX_PROCESSES_PER_GPU * gpus)
    return max(settings.threads or fitting, gpus)


def start_servers(gpus: Sequence[str]) -> "list[ModelServer]":
    """Also prepares this process, from which the pool is forked. With a process on every core, none needs threads."""
    from threadpoolctl import threadpool_limits

    from claimdesk.inference.server import ModelServer  # a worker on a CPU has no use for these

    os.environ.update(ONE_THREAD)
    threadpool_limits(1)  # for the libraries that are loaded already
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    return [ModelServer(gpu) for gpu in gpus]
