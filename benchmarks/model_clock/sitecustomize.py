"""With this folder on PYTHONPATH, each process notes the CPU time of loading and running its models in MODEL_CLOCK."""

import os
import sys
import time
from pathlib import Path
from typing import Any


def clock(backend: Any, name: str) -> None:
    method = getattr(backend, name)

    def clocked(*arguments: Any) -> Any:
        start = time.thread_time()
        outputs = method(*arguments)
        with Path(os.environ["MODEL_CLOCK"], str(os.getpid())).open("a") as notes:
            print(time.thread_time() - start, file=notes)
        return outputs

    setattr(backend, name, clocked)


class OnImport:
    """Waits for the import, since a process that runs no model must not grow by their libraries."""

    @staticmethod
    def find_spec(name: str, path: Any, target: Any = None) -> None:
        if name == "claimdesk.inference.model":
            from claimdesk.inference.backends import OnnxBackend

            clock(OnnxBackend, "__init__")
            clock(OnnxBackend, "run")


sys.meta_path.insert(0, OnImport)
