"""Where arithmetic and a judge's other findings meet."""

from dataclasses import dataclass, replace

import pytest

from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate, Sentence
from claimdesk.verify.arithmetic import ArithmeticJudge
from claimdesk.verify.cases import Case, Conflict, Judgement


@dataclass
class AgreeingJudge:
    conflict: Conflict | None = None

    def judge(self, cases):
        judgements = (Judgement.by_sentence([(0.9, 0, 0.1)] * len(case.candidates)) for case in cases)
        return [replace(judgement, conflict=self.conflict) for judgement in judgements]


@pytest.mark.parametrize(
    ("disputing", "stands"),
    [("Marrowby never opened a clinic.", True), ("Marrowby opened a clinic with 405 beds.", False)],
)
def test_a_figure_that_fits_settles_only_a_conflict_over_figures(disputing, stands):
    sentences = [Sentence("News", "Marrowby opened a clinic with 398 beds."), Sentence("Council", disputing)]
    case = Case(Claim("Marrowby opened a clinic with about 400 beds."), tuple(map(Candidate, sentences)))
    conflict = Conflict(0, 1, 0.9)
    (judgement,) = ArithmeticJudge(AgreeingJudge(conflict), AgreeingJudge()).judge([case])
    assert judgement.conflict == (conflict if stands else None)
