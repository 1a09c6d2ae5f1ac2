"""From a verifier's folder to the pipeline of one of its engines."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from claimdesk.inference.model import Model, load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.verify.arbitration import ArbitratedJudge
from claimdesk.verify.arithmetic import ArithmeticJudge
from claimdesk.verify.calibration import Calibration
from claimdesk.verify.cascade import CascadeJudge
from claimdesk.verify.cases import Judge
from claimdesk.verify.close_reading import CloseReading
from claimdesk.verify.conflicts import ConflictJudge
from claimdesk.verify.debunks import DebunkJudge
from claimdesk.verify.engines import (
    CALIBRATION_FILE,
    CLOSE_READING,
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
    model, calibration = _loader(folder, runtime), load_calibration(folder)
    models = [model(tier.model) for tier in tiers]
    cascade = CascadeJudge(tiers, model, calibration)
    alone = CascadeJudge(for_one_sentence(tiers), model, calibration)
    with_conflicts = ConflictJudge(cascade, screening=models[-2], confirming=models[-1])
    checked: Judge = DebunkJudge(ArithmeticJudge(with_conflicts, alone), alone)
    if arbitrated:
        checked = ArbitratedJudge(checked, partial(model, LARGE), thresholds)
    return PartsJudge(checked, models[1], thresholds)


def load_close_reading(folder: Path, tiers: Sequence[Tier], runtime: Runtime) -> CloseReading:
    """`tiers` are those of the first try, which also check figures here."""
    model, calibration = _loader(folder, runtime), load_calibration(folder)
    cascade = CascadeJudge(CLOSE_READING, model, calibration)
    alone = CascadeJudge(for_one_sentence(tiers), model, calibration)
    return CloseReading(Reranker(model(RERANKER)), ArithmeticJudge(cascade, alone))


def _loader(folder: Path, runtime: Runtime) -> Callable[[str], Model]:
    """Loads each model, by its name, when it is first asked for."""
    return cache(lambda name: load_model(model_folder(folder, name), runtime))
