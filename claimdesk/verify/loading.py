"""From a verifier's folder to the pipeline of one of its engines."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from claimdesk.inference.model import load_model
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
    IN_CONTEXT,
    LARGE,
    RERANKER,
    SMALL,
    TINY,
    Tier,
    for_one_sentence,
    model_folder,
)
from claimdesk.verify.in_context import DOUBTED, DOUBTED_IF_GIVEN, ContextCheck
from claimdesk.verify.parts import PartsJudge
from claimdesk.verify.reranker import Reranker
from claimdesk.verify.rules import Thresholds
from claimdesk.verify.second_source import SecondSource
from claimdesk.verify.selection import RetrievedSelector


def load_selector(folder: Path, runtime: Runtime) -> RetrievedSelector:
    """It needs no calibration, and so serves to fit one too."""
    return RetrievedSelector(Reranker(load_model(model_folder(folder, RERANKER), runtime)))


class VerifierFolder:
    """Puts together the judges of an engine. Each model is loaded when it is first asked for."""

    def __init__(self, path: Path, runtime: Runtime) -> None:
        self.calibration = _read_calibration(path)
        self.thresholds = Thresholds(unread=self.calibration.unread)
        self._model = cache(lambda name: load_model(model_folder(path, name), runtime))

    def judge(self, tiers: Sequence[Tier], *, arbitrated: bool = False) -> Judge:
        """The cascade, with the checks that follow it: for conflicts, figures, debunks, doubtful verdicts and parts."""
        models = [self._model(tier.model) for tier in tiers]
        alone = self._cascade(for_one_sentence(tiers))
        with_conflicts = ConflictJudge(self._cascade(tiers), screening=models[-2], confirming=models[-1])
        checked: Judge = DebunkJudge(ArithmeticJudge(with_conflicts, alone), alone)
        if arbitrated:
            checked = ArbitratedJudge(checked, partial(self._model, LARGE), self.thresholds)
        return PartsJudge(checked, models[1], self.thresholds)

    def close_reading(self, tiers: Sequence[Tier]) -> CloseReading:
        """`tiers` are those of the first try, which also check figures here."""
        arithmetic = ArithmeticJudge(self._cascade(CLOSE_READING), self._cascade(for_one_sentence(tiers)))
        alone = self._cascade([replace(CLOSE_READING[-1], weight=1)])
        return CloseReading(Reranker(self._model(RERANKER)), arithmetic, alone)

    def context_check(self, *, given: bool = False) -> ContextCheck:
        return ContextCheck(self._model(IN_CONTEXT), DOUBTED_IF_GIVEN if given else DOUBTED)

    def second_source(self) -> SecondSource:
        return SecondSource(Reranker(self._model(RERANKER)), self._model(SMALL), partial(self._model, LARGE))

    def _cascade(self, tiers: Sequence[Tier]) -> CascadeJudge:
        return CascadeJudge(tiers, self._model, self.calibration)


def _read_calibration(folder: Path) -> Calibration:
    stored = Calibration.model_validate_json((folder / CALIBRATION_FILE).read_bytes())
    # The first release's entry for its large model read other models' outputs too, and is left unused.
    names = {FIRST_NAMES[name]: name for name in (TINY, SMALL)}
    return stored.model_copy(update={"verdicts": {names.get(name, name): fit for name, fit in stored.verdicts.items()}})
