"""Convert a model for the CPU: `python -m claimdesk.inference.export MODEL BASE TARGET`."""

import shutil
import sys
from pathlib import Path

import onnx
import torch

from claimdesk.inference.network import trained_network
from claimdesk.inference.quantize import quantize
from claimdesk.inference.tokens import INPUT_NAMES, Tokens, pad


def trace(network: torch.nn.Module, file: Path) -> None:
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
    )


def export(folder: Path, base: Path, target: Path) -> None:
    draft = target.with_suffix(".draft")
    draft.mkdir(exist_ok=True)
    file = draft / "model.onnx"
    trace(trained_network(folder, base), file)
    model = onnx.load(file)
    quantize(model)
    onnx.save(model, file)
    shutil.copyfile(base / "tokenizer.json", draft / "tokenizer.json")
    draft.rename(target)


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
