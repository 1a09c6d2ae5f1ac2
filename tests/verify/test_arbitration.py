"""The real large model, over a judge that says what each test needs."""

from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import pytest

from claimdesk import Candidate, Claim, Judgement, Label, Sentence
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED
from claimdesk.settings import load_settings
from claimdesk.verify.arbitration import ArbitratedJudge
from claimdesk.verify.cases import Case
from claimdesk.verify.engines import LARGE
from claimdesk.verify.rules import Thresholds, decided
from claimdesk.verify.subject import subject_of

EVIDENCE = Sentence("Orla Mills", "Orla Mills is a chain of bakeries that was founded in Lundby in 1902.")
FOUNDING = Sentence("Lundby", "Lundby founded Orla Mills in 1902.")
SUPPORTS, REFUTES = [0.65, 0.05, 0.3], [0.05, 0.65, 0.3]


def arbitrated(claim, row, load=None, evidence=EVIDENCE, **findings):
    inner = SimpleNamespace(judge=lambda _: [replace(Judgement.by_sentence([row]), **findings)])
    large = partial(load_model, SHIPPED / "verifier" / LARGE, Runtime.from_settings(load_settings()))
    case = Case(Claim(claim), (Candidate(evidence, coverage=0.6),))
    (judgement,) = ArbitratedJudge(inner, load or large, Thresholds()).judge([case])
    return decided(judgement, Thresholds())


@pytest.mark.parametrize(
    ("claim", "row", "label"),
    [
        ("The bakery chain Orla Mills is closing half of its shops next spring.", REFUTES, None),
        ("Orla Mills sacked its founder after a row about wages.", REFUTES, None),
        ("Orla Mills was the first chain of bakeries to open on Sundays.", SUPPORTS, None),
        ("The founder of the Orla Mills chain", SUPPORTS, None),
        ("Orla Mills, which runs bread shops, goes back to the early 1900s.", SUPPORTS, Label.SUPPORTED),
        ("The bakery chain Orla Mills was only set up after the Second World War.", REFUTES, Label.REFUTED),
    ],
)
def test_a_doubtful_verdict_stands_only_if_the_large_model_agrees(claim, row, label):
    assert arbitrated(claim, row) is label


@pytest.mark.parametrize(
    ("claim", "row", "findings", "label"),
    [
        ("Orla Mills was founded in Lundby.", SUPPORTS, {}, Label.SUPPORTED),
        ("Orla Mills, which runs bread shops, goes back to the early 1900s.", [0.9, 0, 0.1], {}, Label.SUPPORTED),
        ("Orla Mills has sold bread and cakes for over 100 years.", SUPPORTS, {"working": "a sum"}, Label.SUPPORTED),
        ("Orla Mills sacked its founder after a row about wages.", [0.1, 0.2, 0.7], {}, None),
    ],
    ids=["simple", "convinced", "arithmetic", "undecided"],
)
def test_other_claims_cost_no_second_opinion(claim, row, findings, label):
    assert arbitrated(claim, row, load=pytest.fail, **findings) is label


@pytest.mark.parametrize(
    ("claim", "text", "swapped"),
    [
        ("Orla Mills sued Tarn Bank.", "Tarn Bank sued Orla Mills.", True),
        ("Orla Mills sued Tarn Bank.", "Tarn Bank was sued by Orla Mills.", False),
        ("Orla Mills sued Tarn Bank.", "It was sued by Tarn Bank in May.", True),
        ("Orla Mills was sued by Tarn Bank.", "It sued Tarn Bank in May.", True),
        ("Orla Mills was sued by Tarn Bank.", "Tarn Bank sued Orla Mills.", False),
        ("Orla Mills was sued by Tarn Bank.", "It was sued in May by Tarn Bank.", False),
    ],
)
def test_roles_are_told_by_order_and_voice_together(claim, text, swapped):
    assert subject_of(claim).may_swap_roles_in(Sentence("Orla Mills", text)) is swapped


def test_a_convinced_verdict_is_read_again_where_roles_may_be_swapped():
    assert arbitrated("Lundby was founded by Orla Mills.", [0.85, 0.05, 0.1], evidence=FOUNDING) is not Label.SUPPORTED
