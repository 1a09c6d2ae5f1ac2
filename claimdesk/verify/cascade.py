"""Claims go from the quick model to the slower ones, for as long as they are in doubt."""

from collections.abc import Sequence

from claimdesk.inference.model import Model
from claimdesk.verify.calibration import Calibration
from claimdesk.verify.conflicts import find_conflicts
from claimdesk.verify.engines import Step
from claimdesk.verify.inquiry import Inquiry
from claimdesk.verify.layout import worth_ranking
from claimdesk.verify.reader import read


def consult(model: Model, inquiries: Sequence[Inquiry]) -> None:
    """The first model reads the whole shortlist. Later ones read what it found useful."""
    chosen = [i.cited() if i.readings else list(range(len(worth_ranking(i.candidates)))) for i in inquiries]
    readings = read(model, [(i.claim, i.sentences(indices)) for i, indices in zip(inquiries, chosen, strict=True)])
    for inquiry, indices, reading in zip(inquiries, chosen, readings, strict=True):
        inquiry.record(indices, reading)


class Cascade:
    def __init__(self, steps: Sequence[Step], models: Sequence[Model], calibration: Calibration) -> None:
        self._steps, self._models, self._calibration = steps, models, calibration

    def run(self, inquiries: Sequence[Inquiry]) -> None:
        in_doubt = inquiries
        for step, model in zip(self._steps, self._models, strict=True):
            consult(model, in_doubt)
            for inquiry in in_doubt:
                inquiry.verdict = self._calibration.verdict(inquiry)
                if step is self._steps[0]:
                    inquiry.scores = self._calibration.scores(inquiry)
            in_doubt = [inquiry for inquiry in in_doubt if (inquiry.verdict < step.sure).all()]
        find_conflicts(inquiries, *self._models[:2])
