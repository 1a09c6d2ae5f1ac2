"""From a verifier's folder to the pipeline of one of its engines."""

from pathlib import Path

from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.records.verdicts import EngineName
from claimdesk.verify.arithmetic import ArithmeticJudge
from claimdesk.verify.calibration import Calibration
from claimdesk.verify.cascade import CascadeJudge
from claimdesk.verify.cases import Judge
from claimdesk.verify.conflicts import ConflictJudge
from claimdesk.verify.engines import CALIBRATION_FILE, CASCADES, FIRST_NAMES, RERANKER, model_folder
from claimdesk.verify.parts import PartsJudge
from claimdesk.verify.pipeline import Pipeline
from claimdesk.verify.reranker import Reranker
from claimdesk.verify.rules import Thresholds
from claimdesk.verify.selection import RetrievedSelector


def load_calibration(folder: Path) -> Calibration:
    stored = Calibration.model_validate_json((folder / CALIBRATION_FILE).read_bytes())
    names = {first: name for name, first in FIRST_NAMES.items()}
    return stored.model_copy(update={"verdicts": {names.get(name, name): fit for name, fit in stored.verdicts.items()}})


def load_selector(folder: Path, runtime: Runtime) -> RetrievedSelector:
    return RetrievedSelector(Reranker(load_model(model_folder(folder, RERANKER), runtime)))


def load_cascade(folder: Path, engine: EngineName, runtime: Runtime, judge: Judge | None = None) -> Pipeline:
    """With a `judge` of the caller's, the cascade's own models are not loaded."""
    calibration = load_calibration(folder)
    thresholds = Thresholds(unread=calibration.unread)
    if judge is None:
        tiers = CASCADES[engine]
        models = [load_model(model_folder(folder, tier.model), runtime) for tier in tiers]
        tiny, small = models[:2]
        cascade = CascadeJudge(tiers, models, calibration)
        judge = PartsJudge(ArithmeticJudge(ConflictJudge(cascade, tiny, small), cascade), small, thresholds)
    return Pipeline(load_selector(folder, runtime), judge, thresholds)
