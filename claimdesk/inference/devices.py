"""Which device a process runs its models on. A GPU that torch counts may still be one that it cannot drive."""

import logging
import shutil
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

from claimdesk.errors import Unavailable

log = logging.getLogger(__name__)

_NEEDS = "PyPI's build of torch needs NVIDIA driver 580 and compute capability 7.5."


def has_driver() -> bool:
    """Asking this first spares a CPU host the import of torch."""
    return Path("/dev/nvidiactl").exists() or shutil.which("nvidia-smi") is not None


def gpu_count() -> int:
    if not has_driver():
        return 0
    import torch

    return torch.cuda.device_count()


@cache
def gpu_problem(index: int) -> str | None:
    """Why this GPU cannot run a model, found by giving it a little work."""
    if not has_driver():
        return "there is no NVIDIA driver"
    import torch

    if torch.version.cuda is None:
        return "this torch is the CPU build"
    try:
        with warnings.catch_warnings(action="ignore"):
            ones = torch.ones(8, 8, dtype=torch.float16, device=f"cuda:{index}")
            (ones @ ones).sum().item()
    except RuntimeError as error:
        return str(error).partition("\n")[0]
    return None


def choose_device(wanted: str, process: int = 0) -> str:
    """The `process`-th process of a worker takes the `process`-th GPU, unless one is named."""
    if wanted == "cpu" or (wanted == "auto" and not has_driver()):
        return "cpu"
    index = int(wanted.partition(":")[2] or process % max(gpu_count(), 1))
    if (problem := gpu_problem(index)) is None:
        return f"cuda:{index}"
    if wanted != "auto":
        raise Unavailable(f"The device {wanted} cannot be used ({problem}). {_NEEDS} Or set CLAIMDESK_DEVICE=cpu.")
    log.warning("The models run on the CPU, since GPU %d cannot be used (%s). %s", index, problem, _NEEDS)
    return "cpu"


def choose_device_apart(wanted: str) -> str:
    """For a process that only starts others. Trying a GPU itself would hold some of the card's memory for good."""
    if wanted == "cpu" or not has_driver():
        return choose_device(wanted)
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        return apart.submit(choose_device, wanted).result()
