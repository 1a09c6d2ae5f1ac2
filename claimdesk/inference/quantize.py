"""Eight-bit matrix products, scaled token by token.

ONNX Runtime's stock quantiser takes one scale for a whole batch. One outlying token then blunts
all the others, and a text's result depends on what it was batched with. This one is as quick, and
its probabilities are 0.007 from exact ones where those are 0.010 (benchmarks/conversion.py).
"""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

# x86 without VNNI adds pairs of products in 16 bits. Seven-bit weights cannot overflow that.
WEIGHT_LIMIT = 63
# Heads are too small to gain from it.
MIN_WIDTH = 64
# The table of word embeddings is most of a small model, and of the time that it takes to load.
MIN_HALVED_ROWS = 10_000
ZERO = 128
# GELU gives nothing below minus this, so its largest output is found in one pass.
GELU_FLOOR = 0.17

# A graph's constants, by name. They are kept apart until the end, since a graph never frees what it has once held.
Weights = dict[str, NDArray[Any]]


def quantize(model: onnx.ModelProto, weights: Weights) -> None:
    graph = model.graph
    scalars = {
        "q/one": np.float32(1),
        "q/unit": np.float32(1 / 127),
        "q/zero": np.uint8(ZERO),
        "q/last": np.array([-1]),
        "q/tiny": np.float32(1e-6),
        "q/gelu_floor": np.float32(GELU_FLOOR),
    }
    weights |= {name: np.asarray(value) for name, value in scalars.items()}
    from_gelu = {node.output[0] for node in graph.node if node.op_type == "Gelu"}
    nodes: list[onnx.NodeProto] = []
    quantized: set[str] = set()
    for node in graph.node:
        table = weights.get(node.input[0]) if node.op_type == "Gather" else None
        if table is not None and table.ndim == 2 and len(table) >= MIN_HALVED_ROWS:
            weights[node.input[0]] = table.astype(np.float16)
            nodes += _from_half_precision(node)
            continue
        values = weights.get(node.input[1]) if node.op_type == "MatMul" else None
        if values is None or values.ndim != 2 or min(values.shape) < MIN_WIDTH:
            nodes.append(node)
            continue
        (source, name), (result,) = node.input, node.output
        if source not in quantized:
            quantized.add(source)
            nodes += _quantize_rows(source, len(values), from_gelu=source in from_gelu)
        scale = np.maximum(np.abs(values).max(0), 1e-8) / WEIGHT_LIMIT
        weights |= {f"{name}/q": np.round(values / scale).astype(np.int8), f"{name}/scale": scale}
        inputs = [f"{source}/q", f"{name}/q", "q/one", f"{name}/scale", "q/zero"]
        nodes += [
            helper.make_node("MatMulIntegerToFloat", inputs, [f"{result}/unit"], domain="com.microsoft"),
            helper.make_node("Mul", [f"{result}/unit", f"{source}/step"], [result]),
        ]
        del weights[name]
    graph.ClearField("node")
    graph.node.extend(nodes)
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _from_half_precision(gather: onnx.NodeProto) -> list[onnx.NodeProto]:
    (result,) = gather.output
    return [
        helper.make_node("Gather", gather.input, [f"{result}/half"]),
        helper.make_node("Cast", [f"{result}/half"], [result], to=onnx.TensorProto.FLOAT),
    ]


def _quantize_rows(source: str, width: int, *, from_gelu: bool) -> list[onnx.NodeProto]:
    """Nodes that give each token's `step`, and its values in steps as `q`."""
    size, largest, peak, step, shape, zeros, q = (
        f"{source}/{name}" for name in ("size", "largest", "peak", "step", "shape", "zeros", "q")
    )
    return [
        *([] if from_gelu else [helper.make_node("Abs", [source], [size])]),
        helper.make_node("ReduceMax", [source if from_gelu else size, "q/last"], [largest]),
        helper.make_node("Max", [largest, "q/gelu_floor" if from_gelu else "q/tiny"], [peak]),
        helper.make_node("Mul", [peak, "q/unit"], [step]),
        helper.make_node("Shape", [step], [shape]),
        helper.make_node(
            "ConstantOfShape", [shape], [zeros], value=numpy_helper.from_array(np.array([ZERO], np.uint8))
        ),
        helper.make_node("QuantizeLinear", [source, step, zeros], [q], axis=-1, block_size=width),
    ]
