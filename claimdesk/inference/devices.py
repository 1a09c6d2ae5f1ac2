"""Which device a process runs its models on. A GPU that torch counts may still be one that it cannot drive."""

import logging
import shutil
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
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


def device_problem(device: str) -> str | None:
    """Why this device cannot run a model now, found by giving it a little work."""
    if not device.startswith("cuda"):
        return None
    if not has_driver():
        return "there is no NVIDIA driver"
    import torch

    if torch.version.cuda is None:
        return "this torch is the CPU build"
    try:
        with warnings.catch_warnings(action="ignore"):
            ones = torch.ones(8, 8, dtype=torch.float16, device=device)
            (ones @ ones).sum().item()
    except RuntimeError as error:
        return str(error).partition("\n")[0]
    return None


def working_gpus(wanted: str) -> Iterator[str]:
    """The GPU that is named, or else each that works. Only `auto` leaves out one that does not."""
    if wanted == "cpu" or (wanted == "auto" and not has_driver()):
        return
    for device in [wanted] if ":" in wanted else [f"cuda:{index}" for index in range(max(gpu_count(), 1))]:
        if (problem := device_problem(device)) is None:
            yield device
        elif wanted == "auto":
            log.warning("The models do not run on %s, which cannot be used (%s). %s", device, problem, _NEEDS)
        else:
            raise Unavailable(f"The device {device} cannot be used ({problem}). {_NEEDS} Or set CLAIMDESK_DEVICE=cpu.")


def choose_device(wanted: str) -> str:
    return next(working_gpus(wanted), "cpu")


def working_gpus_apart(wanted: str) -> list[str]:
    """For a process that only starts others. Trying a GPU itself would hold some of the card's memory for good."""
    if wanted == "cpu" or not has_driver():
        return _listed_gpus(wanted)
    with ProcessPoolExecutor(1, get_context("spawn")) as apart:
        return apart.submit(_listed_gpus, wanted).result()


def _listed_gpus(wanted: str) -> list[str]:
    return list(working_gpus(wanted))
