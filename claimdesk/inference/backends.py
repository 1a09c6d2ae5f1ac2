"""ONNX Runtime on a CPU, and torch in half precision on a GPU, in this process or in a model process.

All raise MemoryError when a batch is too large.
"""

import mmap
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, partial
from multiprocessing.connection import Client, Connection
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from claimdesk.errors import ServiceMissing
from claimdesk.inference.runtime import ServerAddress
from claimdesk.inference.spec import fingerprint
from claimdesk.inference.tokens import INPUT_NAMES, Batch, Tokens, Vocabulary, pad

Logits = NDArray[np.float32]

# The fused operator takes six times as long as the three that it replaces.
SLOWER_FUSIONS = ["SkipLayerNormFusion"]
# A model process listens within a second or two of its start.
CONNECT_SECONDS, CONNECT_PAUSE_SECONDS = 20, 0.1


class Backend(Protocol):
    batch_tokens: int

    @property
    def vocabulary(self) -> Vocabulary: ...

    def run(self, batches: Iterable[Sequence[Tokens]]) -> list[list[Logits]]:
        """For each batch, what each head gave."""


class OnnxBackend:
    # Larger batches fall out of a core's cache, and add padding.
    batch_tokens = 192

    def __init__(self, converted: Path) -> None:
        import onnxruntime

        _share_one_arena()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it keeps a plan for every shape of input
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            converted / "model.onnx", options, ["CPUExecutionProvider"], disabled_optimizers=SLOWER_FUSIONS
        )
        self._inputs = {node.name for node in self._session.get_inputs()}
        self._tables = {name: _mapped(converted.with_name(f"{name}.npy")) for name in self._inputs - set(INPUT_NAMES)}
        self.vocabulary = _shared_vocabulary(converted / "tokenizer.json")

    def run(self, batches: Iterable[Sequence[Tokens]]) -> list[list[Logits]]:
        feeds = ({n: v for n, v in zip(INPUT_NAMES, pad(batch), strict=True) if n in self._inputs} for batch in batches)
        try:
            return [self._session.run(None, feed | self._tables) for feed in feeds]
        except Exception as error:  # its errors have no class for this
            if "Failed to allocate" in str(error) or "bad_alloc" in str(error):
                raise MemoryError(str(error)) from None
            raise


def _mapped(file: Path) -> object:
    """A table's rows are read here and there, so reading ahead would only fill the memory."""
    table = np.load(file, mmap_mode="r")
    table.base.madvise(mmap.MADV_RANDOM)
    return table


@cache
def _share_one_arena() -> None:
    """Otherwise each model keeps the memory of its largest batch."""
    import onnxruntime

    kind, memory = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    onnxruntime.create_and_register_allocator(onnxruntime.OrtMemoryInfo("Cpu", kind, 0, memory), None)


_vocabularies: dict[str, Vocabulary] = {}


def _shared_vocabulary(file: Path) -> Vocabulary:
    """DeBERTa's takes 100 MB, and several models have the same."""
    if (key := fingerprint(file)) not in _vocabularies:
        _vocabularies[key] = Vocabulary(file)
    return _vocabularies[key]


class TorchBackend:
    batch_tokens = 32_768
    # The fused attention kernels want rows of this alignment.
    width_multiple = 8

    def __init__(self, folder: Path, base: Path, device: str) -> None:
        from claimdesk.inference.network import for_gpu, trained_network

        network = trained_network(folder, base)
        self._on_gpu = device.startswith("cuda")
        self._network = for_gpu(network, device) if self._on_gpu else network
        self._device = device
        self._base = base

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._base / "tokenizer.json")

    def run(self, batches: Iterable[Sequence[Tokens]]) -> list[list[Logits]]:
        return self.run_padded(pad(batch, self.width_multiple) for batch in batches)

    def run_padded(self, batches: Iterable[Batch]) -> list[list[Logits]]:
        """Nothing is read back until all is launched, so each batch is padded while the card runs the one before."""
        import torch

        launched = []
        try:
            with torch.inference_mode():
                for batch in batches:
                    inputs = torch.from_numpy(batch)
                    if self._on_gpu:
                        inputs = inputs.pin_memory().to(self._device, non_blocking=True)
                    launched.append([output.float() for output in self._network(*inputs)])
        except torch.OutOfMemoryError as error:
            raise MemoryError(str(error)) from None
        return [[output.cpu().numpy() for output in outputs] for outputs in launched]


@dataclass(frozen=True, slots=True)
class ModelFiles:
    """`version` tells a model from one that was in the same folder before."""

    folder: Path
    base: Path
    version: str


class RemoteBackend:
    """Has a model process run the batches. If that process is gone, it raises ServiceMissing."""

    batch_tokens = TorchBackend.batch_tokens

    def __init__(self, model: ModelFiles, server: ServerAddress) -> None:
        self._model = model
        self._server = server
        self.vocabulary = _shared_vocabulary(model.base / "tokenizer.json")
        self._ask([[]])  # loads it, so that a failure shows before any job is taken

    def run(self, batches: Iterable[Sequence[Tokens]]) -> list[list[Logits]]:
        """A batch at a time, so that other processes' small ones get in between."""
        requests = [[pad(batch, TorchBackend.width_multiple)] for batch in batches]
        return self._ask(requests) if requests else []

    def _ask(self, requests: Iterable[list[Batch]]) -> list[list[Logits]]:
        outputs: list[list[Logits]] = []
        try:
            with self._connect() as connection:
                for batches in requests:
                    connection.send((self._model, batches))
                    if isinstance(answer := connection.recv(), Exception):
                        raise answer
                    outputs += answer
        except (EOFError, OSError):
            raise ServiceMissing(
                f"The model process of {self._server.device} has stopped. Its worker starts it again, and logs why."
            ) from None
        return outputs

    def _connect(self) -> Connection:
        """Anew for each run, so that threads share nothing, and a restart leaves nothing stale."""
        connect = partial(Client, str(self._server.path), authkey=self._server.key.encode())
        deadline = time.monotonic() + CONNECT_SECONDS
        while time.monotonic() < deadline:
            with suppress(FileNotFoundError, ConnectionRefusedError):
                return connect()
            time.sleep(CONNECT_PAUSE_SECONDS)
        return connect()
