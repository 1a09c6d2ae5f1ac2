"""Where arithmetic and a judge's other findings meet."""

from dataclasses import dataclass, replace

import pytest

from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Candidate, Sentence
from claimdesk.verify.arithmetic import ArithmeticJudge
from claimdesk.verify.cases import FOR, Case, Conflict, Judgement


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


@pytest.mark.parametrize(
    ("claim", "text", "stands"),
    [
        ("Ferry calls at Marrowby halved.", "Ferry calls at Marrowby fell from 80 to 60.", False),
        ("Ferry calls at Marrowby halved.", "Ferry calls at Marrowby fell from 80 to 41.", True),
        ("Rents in Marrowby rose by €880.", "Rents in Marrowby rose from €800 to €880.", False),
        ("Rents in Marrowby rose by €80.", "Rents in Marrowby rose by €80, to €880.", True),
        ("Rents in Marrowby have trebled.", "Rents in Marrowby went from €400 to €800.", False),
        ("Rents in Marrowby have doubled.", "Rents in Marrowby are twice as high in 40 of 90 streets.", True),
    ],
)
def test_a_change_needs_figures_that_bear_it_out_though_they_have_no_years(claim, text, stands):
    case = Case(Claim(claim), (Candidate(Sentence("News", text), coverage=1),))
    (judgement,) = ArithmeticJudge(AgreeingJudge(), AgreeingJudge()).judge([case])
    assert bool(judgement.probabilities.argmax() == FOR) is stands
