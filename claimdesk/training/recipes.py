"""Train the shipped models again, from the public sets. docs/training.md has the commands."""

import logging
from collections.abc import Collection
from pathlib import Path

import orjson

from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.inference.runtime import Runtime
from claimdesk.training.calibration import calibrate
from claimdesk.training.datasets import Datasets
from claimdesk.training.detector import DETECTOR
from claimdesk.training.related import related_terms
from claimdesk.training.shortlist import fit_shortlist
from claimdesk.training.verifier import ARBITER, JUDGE, RANKER, REFEREE, SIFTER, train_reader
from claimdesk.verify.engines import CALIBRATION_FILE, RELATED_FILE, SHORTLIST_FILE

log = logging.getLogger(__name__)

READERS = {"ranker": (RANKER, 45_000), "judge": (JUDGE, 115_000)}


def train_verifier(data: Datasets, folder: Path, runtime: Runtime, parts: Collection[str], share: float) -> None:
    """`share` scales the number of examples, for a quicker and weaker model."""
    SIFTER.write(folder / "sifter")
    REFEREE.write(folder / "referee")
    ARBITER.write(folder / "arbiter")
    if "shortlist" in parts:
        log.info("Fitting the shortlist.")
        related = related_terms(data, DETECTOR.spec.base_folder(runtime.models))
        (folder / RELATED_FILE).write_bytes(orjson.dumps(related))
        (folder / SHORTLIST_FILE).write_bytes(orjson.dumps(fit_shortlist(data, related), option=orjson.OPT_INDENT_2))
    for name, (recipe, count) in READERS.items():
        if name in parts:
            log.info("Training the %s.", name)
            shortlister, base = Shortlister.load(folder), recipe.spec.base_folder(runtime.models)
            train_reader(recipe, data, shortlister, round(count * share), base, folder / name)
    if "calibration" in parts:
        (folder / CALIBRATION_FILE).write_text(calibrate(data, folder, runtime).model_dump_json(indent=2) + "\n")
