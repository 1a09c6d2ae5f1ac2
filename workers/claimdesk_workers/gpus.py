"""A worker with GPUs: a pool process for each core, which feed a model process for each GPU."""

import psutil

from claimdesk.inference.runtime import usable_cores
from claimdesk.settings import Settings

# A pool process takes up to half of this, and a host often runs two workers.
BYTES_PER_PROCESS = 2 * 1024**3
# More would only wait for their model process, and take Postgres's connections.
MAX_PROCESSES_PER_GPU = 16


def pool_size(gpus: int, settings: Settings) -> int:
    fitting = min(usable_cores(), psutil.virtual_memory().total // BYTES_PER_PROCESS, MAX_PROCESSES_PER_GPU * gpus)
    return max(settings.threads or fitting, gpus)
