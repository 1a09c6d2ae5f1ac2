"""ONNX Runtime on a CPU, and torch in half precision on a GPU. Both raise MemoryError when a batch is too large."""

import mmap
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from claimdesk.inference.spec import fingerprint
from claimdesk.inference.tokens import INPUT_NAMES, Tokens, Vocabulary, pad

Logits = NDArray[np.float32]

# The fused operator takes six times as long as the three that it replaces.
SLOWER_FUSIONS = ["SkipLayerNormFusion"]


class Backend(Protocol):
    batch_tokens: int
    vocabulary: Vocabulary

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
        self._network = network if device == "cpu" else for_gpu(network, device)
        self._device = device
        self.vocabulary = Vocabulary(base / "tokenizer.json")

    def run(self, batches: Iterable[Sequence[Tokens]]) -> list[list[Logits]]:
        """Nothing is read back until all is launched, so each batch is padded while the card runs the one before."""
        import torch

        launched = []
        try:
            with torch.inference_mode():
                for batch in batches:
                    inputs = torch.from_numpy(pad(batch, self.width_multiple))
                    if self._device != "cpu":
                        inputs = inputs.pin_memory().to(self._device, non_blocking=True)
                    launched.append([output.float() for output in self._network(*inputs)])
        except torch.OutOfMemoryError as error:
            raise MemoryError(str(error)) from None
        return [[output.cpu().numpy() for output in outputs] for outputs in launched]
