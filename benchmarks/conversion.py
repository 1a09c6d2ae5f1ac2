"""What the project's own quantiser and DeBERTa attention gain, on nli-small: python benchmarks/conversion.py DATA"""

import shutil
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from onnxruntime.quantization import quantize_dynamic

from claimdesk.inference.backends import OnnxBackend
from claimdesk.inference.export import add_weights, trace
from claimdesk.inference.model import Model
from claimdesk.inference.network import trained_network
from claimdesk.inference.quantize import quantize
from claimdesk.inference.spec import SHIPPED, ModelSpec
from claimdesk.settings import load_settings
from claimdesk.training.datasets import Datasets
from claimdesk.verify.engines import SMALL
from claimdesk.verify.nli import predict

FOLDER = SHIPPED / "verifier" / SMALL
CLAIMS = 100


def convert(folder: Path, *, stock_attention: bool = False, quantiser: str | None = None) -> None:
    network, file = trained_network(FOLDER, base), folder / "model.onnx"
    if stock_attention:
        for part in network.modules():
            for replaced in {"forward", "get_rel_pos"} & vars(part).keys():
                delattr(part, replaced)
    model, weights = trace(network, file)
    if quantiser == "own":
        quantize(model, weights)
    add_weights(model, weights)
    onnx.save(model, file)
    shutil.copy(base / "tokenizer.json", folder)
    if quantiser == "stock":
        quantize_dynamic(file, file, op_types_to_quantize=["MatMul"], per_channel=True, reduce_range=True)


def run(**how: object) -> tuple[np.ndarray, float]:
    with TemporaryDirectory() as folder:
        convert(Path(folder), **how)
        model = Model(spec, OnnxBackend(Path(folder)))
    start = time.process_time()
    return np.array([prediction.labels for prediction in predict(model, pairs)]), time.process_time() - start


if __name__ == "__main__":
    settings, spec = load_settings(), ModelSpec.read(FOLDER)
    base, data = spec.base_folder(settings.models), Datasets.cached(Path(sys.argv[1]), settings.cache)
    pairs = list(islice(((c.text, c.evidence[:3]) for c in data.claims("fever/tune") if c.evidence), CLAIMS))
    exact, seconds = run()
    print(f"single precision: {seconds:.1f} CPU-seconds")
    for name, how in {
        "own quantiser and attention": {"quantiser": "own"},
        "stock quantiser": {"quantiser": "stock"},
        "stock attention in single precision": {"stock_attention": True},
    }.items():
        found, seconds = run(**how)
        same, error = (found.argmax(1) == exact.argmax(1)).mean(), np.abs(found - exact).max(1).mean()
        print(f"{name}: {seconds:.1f} CPU-seconds, {same:.0%} of labels the same, probabilities {error:.3f} apart")
