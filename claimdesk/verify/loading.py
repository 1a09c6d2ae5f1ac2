"""From a verifier's folder to the pipeline of one of its engines."""

from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.verify.arbitration import ArbitratedJudge
from claimdesk.verify.arithmetic import ArithmeticJudge
from claimdesk.verify.calibration import Calibration
from claimdesk.verify.cascade import CascadeJudge
from claimdesk.verify.cases import Judge
from claimdesk.verify.conflicts import ConflictJudge
from claimdesk.verify.debunks import DebunkJudge
from claimdesk.verify.engines import (
    CALIBRATION_FILE,
    FIRST_NAMES,
    LARGE,
    RERANKER,
    SMALL,
    TINY,
    Tier,
    for_one_sentence,
    model_folder,
)
from claimdesk.verify.parts import PartsJudge
from claimdesk.verify.reranker import Reranker
from claimdesk.verify.rules import Thresholds
from claimdesk.verify.selection import RetrievedSelector


def load_calibration(folder: Path) -> Calibration:
    stored = Calibration.model_validate_json((folder / CALIBRATION_FILE).read_bytes())
    # The first release's entry for its large model read other models' outputs too, and is left unused.
    names = {FIRST_NAMES[name]: name for name in (TINY, SMALL)}
    return stored.model_copy(update={"verdicts": {names.get(name, name): fit for name, fit in stored.verdicts.items()}})


def load_selector(folder: Path, runtime: Runtime) -> RetrievedSelector:
    return RetrievedSelector(Reranker(load_model(model_folder(folder, RERANKER), runtime)))


def load_judge(
    folder: Path, tiers: Sequence[Tier], runtime: Runtime, thresholds: Thresholds, *, arbitrated: bool
) -> Judge:
    """The cascade, with the checks that follow it: for conflicts, figures, debunks, doubtful verdicts and parts."""
    models = [load_model(model_folder(folder, tier.model), runtime) for tier in tiers]
    calibration = load_calibration(folder)
    cascade = CascadeJudge(tiers, models, calibration)
    alone = CascadeJudge(for_one_sentence(tiers), models[1:], calibration)
    with_conflicts = ConflictJudge(cascade, screening=models[-2], confirming=models[-1])
    checked: Judge = DebunkJudge(ArithmeticJudge(with_conflicts, alone), alone)
    if arbitrated:
        checked = ArbitratedJudge(checked, cache(partial(load_model, model_folder(folder, LARGE), runtime)), thresholds)
    return PartsJudge(checked, models[1], thresholds)
