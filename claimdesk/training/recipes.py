"""Train the shipped models again, from the public sets. docs/training.md has the commands."""

import logging
from collections.abc import Collection
from pathlib import Path

import orjson

from claimdesk.evidence.corpus.shortlist import RELATED_FILE, WEIGHTS_FILE, Shortlister
from claimdesk.inference.runtime import Runtime
from claimdesk.training import nli
from claimdesk.training.calibration import calibrate
from claimdesk.training.datasets import Datasets
from claimdesk.training.detector import DETECTOR
from claimdesk.training.related import related_terms
from claimdesk.training.shortlist import fit_shortlist
from claimdesk.verify.engines import BASE, CALIBRATION_FILE, LARGE, RERANKER, SMALL, TINY

log = logging.getLogger(__name__)

# For each part that `train verifier` can be asked for: its model, its recipe and its number of cases.
NLI_PARTS = {"ranker": (TINY, nli.TINY_RECIPE, 45_000), "judge": (SMALL, nli.SMALL_RECIPE, 115_000)}


def train_verifier(data: Datasets, folder: Path, runtime: Runtime, parts: Collection[str], share: float) -> None:
    """`share` scales the number of examples, for a quicker and weaker model."""
    nli.RERANKER_SPEC.write(folder / RERANKER)
    nli.BASE_SPEC.write(folder / BASE)
    nli.LARGE_SPEC.write(folder / LARGE)
    if "shortlist" in parts:
        log.info("Fitting the shortlist.")
        related = related_terms(data, DETECTOR.spec.base_folder(runtime.models))
        (folder / RELATED_FILE).write_bytes(orjson.dumps(related))
        (folder / WEIGHTS_FILE).write_bytes(orjson.dumps(fit_shortlist(data, related), option=orjson.OPT_INDENT_2))
    for part, (name, recipe, count) in NLI_PARTS.items():
        if part in parts:
            log.info("Training the %s.", name)
            shortlister, base = Shortlister.load(folder), recipe.spec.base_folder(runtime.models)
            nli.fit_nli(recipe, nli.fever_cases(data, shortlister, round(count * share), recipe), base, folder / name)
    if "calibration" in parts:
        (folder / CALIBRATION_FILE).write_text(calibrate(data, folder, runtime).model_dump_json(indent=2) + "\n")
