"""A model that is ready to run: ONNX Runtime on a CPU, torch in half precision on a GPU."""

import hashlib
import logging
import subprocess
import sys
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from claimdesk.errors import ModelMissing
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import ModelSpec, fingerprint
from claimdesk.inference.tokens import INPUT_NAMES, Batch, Tokens, Vocabulary, batches_by_length, pad

log = logging.getLogger(__name__)

Logits = NDArray[np.float32]

# Raise this when a change to the network, the export or the quantiser makes cached conversions stale.
CONVERSION = 2


class Backend(Protocol):
    batch_tokens: int
    vocabulary: Vocabulary

    def run(self, batch: Batch) -> list[Logits]: ...


class OnnxBackend:
    # Larger batches fall out of a core's cache, and add padding.
    batch_tokens = 192

    def __init__(self, converted: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it keeps a plan for every shape of input
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(converted / "model.onnx", options, ["CPUExecutionProvider"])
        self._inputs = {node.name for node in self._session.get_inputs()}
        self.vocabulary = Vocabulary(converted / "tokenizer.json")

    def run(self, batch: Batch) -> list[Logits]:
        feed = {name: values for name, values in zip(INPUT_NAMES, batch, strict=True) if name in self._inputs}
        return list(self._session.run(None, feed))


class TorchBackend:
    batch_tokens = 16_384

    def __init__(self, folder: Path, base: Path, device: str) -> None:
        from claimdesk.inference.network import trained_network

        network = trained_network(folder, base).to(device)
        self._network = network if device == "cpu" else network.half()
        self._device = device
        self.vocabulary = Vocabulary(base / "tokenizer.json")

    def run(self, batch: Batch) -> list[Logits]:
        import torch

        with torch.inference_mode():
            outputs = self._network(*(torch.from_numpy(values).to(self._device) for values in batch))
            return [output.float().cpu().numpy() for output in outputs]


class Model:
    def __init__(self, spec: ModelSpec, backend: Backend) -> None:
        self.spec = spec
        self.vocabulary = backend.vocabulary
        self._backend = backend

    def run(self, inputs: Sequence[Tokens]) -> list[tuple[Logits, ...]]:
        """For each input, in order: its logits and, where the model has that head, its tokens' logits."""
        results: list[tuple[Logits, ...]] = [()] * len(inputs)
        for indices in batches_by_length(inputs, self._backend.batch_tokens):
            outputs = self._backend.run(pad([inputs[index] for index in indices]))
            for index, *rows in zip(indices, *outputs, strict=True):
                results[index] = tuple(rows)
        return results


_loading = threading.Lock()


def load_model(folder: Path, runtime: Runtime) -> Model:
    """Loads once a process."""
    with _loading:
        return _load(folder, fingerprint(folder), runtime.device, runtime.cache, runtime.models)


@cache
def _load(folder: Path, version: str, device: str, cache_folder: Path, models: Path | None) -> Model:
    spec = ModelSpec.read(folder)
    if device != "cpu":
        return Model(spec, TorchBackend(folder, spec.base_folder(models), device))
    name = hashlib.sha256(f"{CONVERSION} {version}".encode()).hexdigest()[:16]
    converted = cache_folder / "converted" / name
    if not converted.exists():
        converted.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(converted.with_suffix(".lock")):
            if not converted.exists():
                log.info("Preparing the %s from %s. This is done once.", folder.name, spec.base)
                _convert(folder, spec.base_folder(models), converted)
    return Model(spec, OnnxBackend(converted))


def _convert(folder: Path, base: Path, converted: Path) -> None:
    """In a process of its own, so that this one never holds torch."""
    command: list[str | Path] = [sys.executable, "-P", "-m", "claimdesk.inference.export", folder, base, converted]
    finished = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if finished.returncode:
        cause = finished.stderr.strip().rpartition("\n")[2] or f"exit status {finished.returncode}"
        raise ModelMissing(f"The model in {base} could not be converted ({cause}). Delete it and download it again.")
