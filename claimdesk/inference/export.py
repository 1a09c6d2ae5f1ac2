"""Convert a model for the CPU: `python -m claimdesk.inference.export MODEL BASE TARGET`."""

import hashlib
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from tokenizers import Tokenizer

from claimdesk.inference.attention import OPSET, fuse_bert
from claimdesk.inference.deberta import POSITION_TABLES
from claimdesk.inference.network import trained_network
from claimdesk.inference.quantize import quantize
from claimdesk.inference.tokens import INPUT_NAMES, Tokens, pad


def trace(network: torch.nn.Module, file: Path) -> onnx.ModelProto:
    fuse_bert(network)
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
    _add_weights(model.graph, network.state_dict())
    # The tracer knows no later one than 20, and what it writes means the same there.
    model.opset_import[0].version = OPSET
    return model


def _add_weights(graph: onnx.GraphProto, weights: dict[str, torch.Tensor]) -> None:
    """Turns the inputs that stand for weights into constants, each already transposed if it is read so."""
    for node in [node for node in graph.node if node.op_type == "Transpose" and node.input[0] in weights]:
        graph.initializer.append(numpy_helper.from_array(weights[node.input[0]].T.numpy(), node.output[0]))
        graph.node.remove(node)
    read = {name for node in graph.node for name in node.input}
    for given in [given for given in graph.input if given.name in weights]:
        if given.name in read:
            graph.initializer.append(numpy_helper.from_array(weights[given.name].numpy(), given.name))
        graph.input.remove(given)


def set_tables_apart(model: onnx.ModelProto, draft: Path) -> None:
    """Make each table of words or distances an input, kept beside the models in a file that is named for its contents.

    The backend maps that file. So models of one base share it, and the rows that are never read take no memory.
    """
    graph = model.graph
    for table in list(filter(_is_a_table, graph.initializer)):
        name = f"table-{hashlib.sha256(table.raw_data).hexdigest()[:16]}"
        _save_uncached(draft / "table.npy", table)
        (draft / "table.npy").replace(draft.with_name(f"{name}.npy"))
        for node in graph.node:
            node.input[:] = [name if given == table.name else given for given in node.input]
        graph.input.append(helper.make_tensor_value_info(name, table.data_type, table.dims))
        graph.initializer.remove(table)


def _save_uncached(file: Path, table: onnx.TensorProto) -> None:
    """Linux keeps what was just written in large pages, and the first rows that are read would map them all."""
    with file.open("wb") as output:
        np.save(output, numpy_helper.to_array(table))
        output.flush()
        os.fsync(output)
        if sys.platform == "linux":
            os.posix_fadvise(output.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _is_a_table(tensor: onnx.TensorProto) -> bool:
    """The quantiser keeps only the word embeddings in half precision."""
    return tensor.data_type == onnx.TensorProto.FLOAT16 or tensor.name.endswith(POSITION_TABLES)


def export(folder: Path, base: Path, target: Path) -> None:
    draft = target.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)  # or the weights would be added to those of a run that was stopped
    draft.mkdir()
    file = draft / "model.onnx"
    model = trace(trained_network(folder, base), file)
    quantize(model)
    set_tables_apart(model, draft)
    # ONNX Runtime maps such a file. Weights inside the graph take twice the time to load, and more memory.
    weights = draft / f"{target.name}.weights"
    onnx.save(model, file, save_as_external_data=True, location=weights.name)
    shutil.copymode(file, weights)  # onnx makes it private, and another account may use the cache
    # Written anew, so that equal vocabularies make equal files.
    Tokenizer.from_file(str(base / "tokenizer.json")).save(str(draft / "tokenizer.json"), pretty=False)
    draft.rename(target)


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
