"""Train the shipped SURFACE engine again."""

import logging
from pathlib import Path

import torch
from safetensors.torch import save_file

from claimdesk.inference.spec import SHIPPED
from claimdesk.papers.surface.embedding import Embedding
from claimdesk.papers.surface.engine import SurfaceSpec
from claimdesk.papers.surface.files import FRAMES_FILE, LEXICON_FILE, NETWORK_FILE
from claimdesk.papers.surface.networks import Shape
from claimdesk.papers.surface.training.encoding import Retriever, encoded
from claimdesk.papers.surface.training.fitting import Selection, Training, fit
from claimdesk.papers.surface.training.framenet import FrameNet
from claimdesk.papers.surface.training.frames import instances, train_frames
from claimdesk.records.verdicts import Label
from claimdesk.training.datasets import Datasets
from claimdesk.training.linear import logistic
from claimdesk.training.metrics import smoothed_share
from claimdesk.verify.cases import LABELS
from claimdesk.verify.engines import SURFACE_FILE

log = logging.getLogger(__name__)

# The paper's best model. The rest was chosen on FEVER's tuning claims.
SHAPE = Shape(kind="multitask", layers=2, dropout=0.3, hidden=200)
TRAINING = Training(epochs=16, adam=True)
K, M, CODE_BYTES = 2, 3, 40


def train_surface(data: Datasets, framenet: Path | None, retriever: Retriever, vectors: str, folder: Path) -> None:
    if framenet:
        log.info("Training the frame model.")
        train_frames(FrameNet(framenet), instances(data, "frames/train"), folder)
    else:
        folder.mkdir(parents=True, exist_ok=True)
        for name in (LEXICON_FILE, FRAMES_FILE):
            (folder / name).write_bytes((SHIPPED / "surface" / name).read_bytes())
    _train_network(data, retriever, Embedding(vectors, CODE_BYTES), folder)


def _train_network(data: Datasets, retriever: Retriever, embedding: Embedding, folder: Path) -> None:
    train, tune = (
        Selection(encoded(retriever.run(data.gold(name), corpus), embedding), K, M)
        for name, (_, corpus) in (("fever/train", data.fever()), ("fever/tune", data.fever_tune()))
    )
    log.info("Training the network.")
    network = fit(SHAPE, train, _with_sentences(train), TRAINING).requires_grad_(False)

    read = _with_sentences(tune)
    readings = network(tune.batch(read)[0]).labels.log_softmax(1)
    calibration = logistic(readings.numpy(), tune.labels[read].numpy(), len(LABELS))
    unread = [gold.label is Label.UNSURE for gold, rows in zip(tune.encoded.gold, tune.taken, strict=True) if not rows]
    confidence = smoothed_share(unread)
    spec = SurfaceSpec(shape=SHAPE, embedding=embedding, k=K, m=M, calibration=calibration, unread=confidence)
    (folder / SURFACE_FILE).write_text(spec.model_dump_json(indent=2) + "\n")
    save_file(network.state_dict(), folder / NETWORK_FILE)


def _with_sentences(selection: Selection) -> torch.Tensor:
    return torch.tensor([claim for claim, rows in enumerate(selection.taken) if rows])
