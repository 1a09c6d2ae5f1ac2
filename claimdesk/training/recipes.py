"""Train the shipped models again, from the public sets. docs/training.md has the commands."""

import logging
import random
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import orjson

from claimdesk.evidence.corpus.shortlist import RELATED_FILE, WEIGHTS_FILE, Shortlister
from claimdesk.inference.runtime import Runtime
from claimdesk.training import nli
from claimdesk.training.calibration import calibrate
from claimdesk.training.cases import LabelledCase
from claimdesk.training.datasets import Datasets
from claimdesk.training.detector import DETECTOR
from claimdesk.training.loop import Recipe
from claimdesk.training.real_cases import RealCases
from claimdesk.training.related import related_terms
from claimdesk.training.shortlist import fit_shortlist
from claimdesk.verify.engines import BASE, CALIBRATION_FILE, LARGE, RERANKER, SMALL, TINY

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class NliModel:
    """`part` is how `train verifier` is asked for it. With `revisions` it learns the written cases too."""

    name: str
    part: str
    recipe: Recipe
    fever: int
    revisions: int = 0
    snippets: int = 0


NLI_MODELS = (
    NliModel(name=TINY, part="ranker", recipe=nli.TINY_RECIPE, fever=45_000),
    NliModel(name=SMALL, part="judge", recipe=nli.SMALL_RECIPE, fever=115_000),
    NliModel(name=BASE, part="real", recipe=nli.BASE_RECIPE, fever=2000, revisions=4500, snippets=450),
)


def train_verifier(data: Datasets, folder: Path, runtime: Runtime, parts: Collection[str], share: float) -> None:
    """`share` scales the number of examples, for a quicker and weaker model."""
    nli.RERANKER_SPEC.write(folder / RERANKER)
    nli.LARGE_SPEC.write(folder / LARGE)
    if "shortlist" in parts:
        log.info("Fitting the shortlist.")
        related = related_terms(data, DETECTOR.spec.base_folder(runtime.models))
        (folder / RELATED_FILE).write_bytes(orjson.dumps(related))
        (folder / WEIGHTS_FILE).write_bytes(orjson.dumps(fit_shortlist(data, related), option=orjson.OPT_INDENT_2))
    for model in NLI_MODELS:
        if model.part in parts:
            log.info("Training %s.", model.name)
            cases = _cases(model, data, Shortlister.load(folder), share)
            nli.fit_nli(model.recipe, cases, model.recipe.spec.base_folder(runtime.models), folder / model.name)
    if "calibration" in parts:
        calibration = calibrate(data, folder, runtime, share)
        (folder / CALIBRATION_FILE).write_text(calibration.model_dump_json(indent=2) + "\n")


def _cases(model: NliModel, data: Datasets, shortlister: Shortlister, share: float) -> list[LabelledCase]:
    cases = nli.fever_cases(data, shortlister, round(model.fever * share), model.recipe)
    if model.revisions:
        chance = random.Random(model.recipe.seed)
        real = RealCases.read(data, kept_back=False).sample(
            revisions=model.revisions, snippets=model.snippets, chance=chance
        )
        cases += real if share == 1 else chance.sample(real, round(len(real) * share))
    return cases
