"""A model that is ready to run, in batches by token count."""

import hashlib
import logging
import shutil
import subprocess
import sys
import threading
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from filelock import FileLock

from claimdesk.errors import ModelMissing
from claimdesk.inference.backends import Backend, Logits, ModelFiles, OnnxBackend, RemoteBackend, TorchBackend
from claimdesk.inference.runtime import Runtime, ServerAddress
from claimdesk.inference.spec import ModelSpec, fingerprint
from claimdesk.inference.tokens import Tokens, batches_by_length

log = logging.getLogger(__name__)

# Raise this when a change to the network, the export or the quantiser makes cached conversions stale.
CONVERSION = 8


class Model:
    def __init__(self, spec: ModelSpec, backend: Backend) -> None:
        self.spec = spec
        self.vocabulary = backend.vocabulary
        self._backend = backend
        self._batch_tokens = backend.batch_tokens

    def run(self, inputs: Sequence[Tokens]) -> list[tuple[Logits, ...]]:
        """For each input, in order: its logits and, where the model has that head, its tokens' logits."""
        batches = list(batches_by_length(inputs, self._batch_tokens))
        try:
            outputs = self._backend.run([inputs[index] for index in batch] for batch in batches)
        except MemoryError:
            if all(len(batch) == 1 for batch in batches):
                raise
            self._batch_tokens = max(len(batch) * len(inputs[batch[-1]].ids) for batch in batches if batch[1:]) // 2
            log.warning("The model ran out of memory. Its batches now hold %d tokens.", self._batch_tokens)
        else:
            results: list[tuple[Logits, ...]] = [()] * len(inputs)
            for batch, heads in zip(batches, outputs, strict=True):
                for index, rows in zip(batch, zip(*heads, strict=True), strict=True):
                    results[index] = rows
            return results
        return self.run(inputs)  # outside the handler, whose traceback holds the failed batch's memory


_loading = threading.Lock()


def load_model(folder: Path, runtime: Runtime) -> Model:
    """Loads once a process."""
    with _loading:
        return _load(folder, fingerprint(folder), runtime.device, runtime.server, runtime.cache, runtime.models)


@cache
def _load(
    folder: Path, version: str, device: str, server: ServerAddress | None, cache_folder: Path, models: Path | None
) -> Model:
    spec = ModelSpec.read(folder)
    if server:
        return Model(spec, RemoteBackend(ModelFiles(folder, spec.base_folder(models), version), server))
    if device != "cpu":
        return Model(spec, TorchBackend(folder, spec.base_folder(models), device))
    name = hashlib.sha256(f"{CONVERSION} {version}".encode()).hexdigest()[:16]
    converted = cache_folder / "converted" / name
    if backend := _opened(converted):
        return Model(spec, backend)
    converted.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(converted.with_suffix(".lock")):
        if backend := _opened(converted):  # another process made it meanwhile
            return Model(spec, backend)
        why = "Its cached copy was damaged" if converted.exists() else "This is done once"
        log.info("Preparing the %s from %s. %s.", folder.name, spec.base, why)
        shutil.rmtree(converted, ignore_errors=True)
        _convert(folder, spec.base_folder(models), converted)
    return Model(spec, OnnxBackend(converted))


def _opened(converted: Path) -> OnnxBackend | None:
    """None if it is absent, or damaged, as by a full disk or a power cut."""
    try:
        return OnnxBackend(converted) if converted.exists() else None
    except Exception:  # neither ONNX Runtime nor the tokenizer has a class for it
        return None


def _convert(folder: Path, base: Path, converted: Path) -> None:
    """In a process of its own, so that this one never holds torch."""
    command: list[str | Path] = [sys.executable, "-P", "-m", "claimdesk.inference.export", folder, base, converted]
    finished = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if finished.returncode:
        cause = finished.stderr.strip().rpartition("\n")[2] or f"exit status {finished.returncode}"
        raise ModelMissing(f"The model in {base} could not be converted ({cause}). Check the free disk and memory.")
