"""Train the shipped models again, from the public sets. docs/training.md has the commands."""

import logging
import random
import shutil
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

import orjson

from claimdesk.evidence.corpus.shortlist import RELATED_FILE, WEIGHTS_FILE, Shortlister
from claimdesk.inference.runtime import Runtime
from claimdesk.training import in_context, nli, reranker
from claimdesk.training.calibration import calibrate
from claimdesk.training.cases import LabelledCase
from claimdesk.training.datasets import Datasets
from claimdesk.training.detector import DETECTOR
from claimdesk.training.loop import Recipe, is_finished
from claimdesk.training.real_cases import RealCases
from claimdesk.training.related import related_terms
from claimdesk.training.shortlist import fit_shortlist
from claimdesk.verify.engines import BASE, CALIBRATION_FILE, IN_CONTEXT, LARGE, RERANKER, SMALL, TINY

log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class Round:
    """One pass over so many cases of each set, and over the written cases of these `themes`."""

    recipe: Recipe
    fever: int
    revisions: int = 0
    snippets: int = 0
    themes: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class NliModel:
    """`part` is how `train verifier` is asked for it. Each round carries on from the one before."""

    name: str
    part: str
    rounds: tuple[Round, ...]


_REAL_TEXT = ("debunks", "news", "politics", "science")
# Chance finds are few, and are what a live stream is made of, so they are seen twice.
_QUOTED = ("arguments", "finds", "paraphrases", "reports", "summaries", "finds")
NLI_MODELS = (
    NliModel(name=TINY, part="ranker", rounds=(Round(recipe=nli.TINY_RECIPE, fever=45_000),)),
    NliModel(
        name=SMALL,
        part="judge",
        rounds=(
            Round(recipe=nli.SMALL_RECIPE, fever=115_000),
            Round(
                recipe=replace(nli.SMALL_RECIPE, learning_rate=3e-4, seed=4),
                fever=4000,
                revisions=7500,
                snippets=300,
                themes=_REAL_TEXT,
            ),
            Round(
                recipe=replace(nli.SMALL_RECIPE, learning_rate=2e-4, seed=5),
                fever=1400,
                revisions=300,
                themes=("details", "encyclopedia"),
            ),
            Round(
                recipe=replace(nli.SMALL_RECIPE, learning_rate=3e-4, seed=7),
                fever=7000,
                revisions=6000,
                snippets=300,
                themes=(*_QUOTED, "debunks", "encyclopedia"),
            ),
        ),
    ),
    NliModel(
        name=BASE,
        part="real",
        rounds=(Round(recipe=nli.BASE_RECIPE, fever=2000, revisions=4500, snippets=450, themes=_REAL_TEXT),),
    ),
    NliModel(
        name=LARGE,
        part="large",
        rounds=(
            Round(
                recipe=nli.LARGE_RECIPE,
                fever=800,
                revisions=6000,
                snippets=240,
                themes=("debunks", "details", "reports", "summaries", "arguments", "finds"),
            ),
        ),
    ),
)


def train_verifier(data: Datasets, folder: Path, runtime: Runtime, parts: Collection[str], share: float) -> None:
    """`share` scales the number of examples, for a quicker and weaker model."""
    if not (folder / RERANKER).exists():  # until that part is trained, the others work with its base
        reranker.RECIPE.spec.write(folder / RERANKER)
    if "shortlist" in parts:
        log.info("Fitting the shortlist.")
        related = related_terms(data, DETECTOR.spec.base_folder(runtime.models))
        (folder / RELATED_FILE).write_bytes(orjson.dumps(related))
        (folder / WEIGHTS_FILE).write_bytes(orjson.dumps(fit_shortlist(data, related), option=orjson.OPT_INDENT_2))
    if "reranker" in parts:
        log.info("Training the reranker.")
        pairings = list(reranker.pairings(data, Shortlister.load(folder), share))
        reranker.fit_reranker(pairings, reranker.RECIPE.spec.base_folder(runtime.models), folder / RERANKER)
    for model in NLI_MODELS:
        if model.part in parts:
            _train(model, data, folder, runtime, share)
    if "context" in parts:
        log.info("Training %s.", IN_CONTEXT)
        recipe = replace(in_context.RECIPE, start=folder / BASE)
        readings = in_context.readings(data, Shortlister.load(folder), share)
        in_context.fit_context(recipe, readings, recipe.spec.base_folder(runtime.models), folder / IN_CONTEXT)
    if "calibration" in parts:
        calibration = calibrate(data, folder, runtime, share)
        (folder / CALIBRATION_FILE).write_text(calibration.model_dump_json(indent=2) + "\n")


def _train(model: NliModel, data: Datasets, folder: Path, runtime: Runtime, share: float) -> None:
    """Earlier rounds keep folders of their own until the last is over, so that a stopped run can skip them."""
    earlier = [folder / f"{model.name}.round-{number}.share-{share:g}" for number in range(1, len(model.rounds))]
    for round_, start, result in zip(model.rounds, [None, *earlier], [*earlier, folder / model.name], strict=True):
        if result in earlier and is_finished(result):
            continue
        log.info("Training %s.", result.name)
        cases = round_cases(round_, data, Shortlister.load(folder), share)
        nli.fit_nli(replace(round_.recipe, start=start), cases, round_.recipe.spec.base_folder(runtime.models), result)
    for result in earlier:
        shutil.rmtree(result)


def round_cases(round_: Round, data: Datasets, shortlister: Shortlister, share: float) -> list[LabelledCase]:
    cases = nli.fever_cases(data, shortlister, round(round_.fever * share), round_.recipe)
    if round_.themes:
        chance = random.Random(round_.recipe.seed)
        real = RealCases.read(data, kept_back=False, themes=round_.themes).sample(
            revisions=round_.revisions, snippets=round_.snippets, chance=chance
        )
        cases += real if share == 1 else chance.sample(real, round(len(real) * share))
    return cases
