"""Convert a model for the CPU: `python -m claimdesk.inference.export MODEL BASE TARGET`."""

import hashlib
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from claimdesk.inference.attention import OPSET, end_on_first_token, fuse_bert
from claimdesk.inference.deberta import POSITION_TABLES
from claimdesk.inference.network import Network, trained_network
from claimdesk.inference.quantize import Weights, quantize
from claimdesk.inference.tokens import INPUT_NAMES, Tokens, Vocabulary, pad


def trace(network: torch.nn.Module, file: Path) -> tuple[onnx.ModelProto, Weights]:
    fuse_bert(network)
    if isinstance(network, Network) and network.reads_first_token_only:
        end_on_first_token(network.encoder)
    # Rows of two lengths, so that the trace keeps the attention mask.
    example = pad([Tokens([1] * 12, split=4), Tokens([1] * 7, split=4)])
    torch.onnx.export(
        network,
        tuple(map(torch.from_numpy, example)),
        file,
        input_names=list(INPUT_NAMES),
        dynamic_axes={name: {0: "batch", 1: "length"} for name in INPUT_NAMES},
        opset_version=20,
        dynamo=False,
        # The tracer would hold four copies of the weights: 8 GB for the largest model.
        export_params=False,
        do_constant_folding=False,
    )
    model = onnx.load(file)
    # The tracer knows no later one than 20, and what it writes means the same there.
    model.opset_import[0].version = OPSET
    return model, _take_weights(model.graph, network.state_dict())


def _take_weights(graph: onnx.GraphProto, state: dict[str, torch.Tensor]) -> Weights:
    """Removes the inputs that stand for weights. Each of those is returned already transposed if it is read so."""
    weights: Weights = {}
    for node in [node for node in graph.node if node.op_type == "Transpose" and node.input[0] in state]:
        weights[node.output[0]] = state[node.input[0]].T.numpy()
        graph.node.remove(node)
    read = {name for node in graph.node for name in node.input}
    for given in [given for given in graph.input if given.name in state]:
        if given.name in read:
            weights[given.name] = state[given.name].numpy()
        graph.input.remove(given)
    return weights


def add_weights(model: onnx.ModelProto, weights: Weights) -> None:
    model.graph.initializer.extend(numpy_helper.from_array(values, name) for name, values in weights.items())


def set_tables_apart(model: onnx.ModelProto, weights: Weights, draft: Path) -> None:
    """Make each table of words or distances an input, kept beside the models in a file that is named for its contents.

    The backend maps that file. So models of one base share it, and the rows that are never read take no memory.
    """
    graph = model.graph
    for own_name in [name for name, values in weights.items() if _is_a_table(name, values)]:
        table = weights.pop(own_name)
        name = f"table-{hashlib.sha256(table.data).hexdigest()[:16]}"
        _save_uncached(draft / "table.npy", table)
        (draft / "table.npy").replace(draft.with_name(f"{name}.npy"))
        for node in graph.node:
            node.input[:] = [name if given == own_name else given for given in node.input]
        graph.input.append(
            helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(table.dtype), table.shape)
        )


def _save_uncached(file: Path, table: NDArray[Any]) -> None:
    """Linux keeps what was just written in large pages, and the first rows that are read would map them all."""
    with file.open("wb") as output:
        np.save(output, table)
        output.flush()
        os.fsync(output)
        if sys.platform == "linux":
            os.posix_fadvise(output.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _is_a_table(name: str, values: NDArray[Any]) -> bool:
    """The quantiser keeps only the word embeddings in half precision."""
    return values.dtype == np.float16 or name.endswith(POSITION_TABLES)


def export(folder: Path, base: Path, target: Path) -> None:
    draft = target.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)  # or the weights would be added to those of a run that was stopped
    draft.mkdir()
    file = draft / "model.onnx"
    model, weights = trace(trained_network(folder, base), file)
    quantize(model, weights)
    set_tables_apart(model, weights, draft)
    add_weights(model, weights)
    # ONNX Runtime maps such a file. Weights inside the graph take twice the time to load, and more memory.
    weights_file = draft / f"{target.name}.weights"
    onnx.save(model, file, save_as_external_data=True, location=weights_file.name)
    shutil.copymode(file, weights_file)  # onnx makes it private, and another account may use the cache
    Vocabulary(base / "tokenizer.json").save(draft / "tokenizer.json")
    draft.rename(target)


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
