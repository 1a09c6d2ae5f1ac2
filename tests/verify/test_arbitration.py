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

EVIDENCE = Sentence("Orla Mills", "Orla Mills is a chain of bakeries that was founded in Lundby in 1902.")
SUPPORTS, REFUTES = [0.65, 0.05, 0.3], [0.05, 0.65, 0.3]


def arbitrated(claim, row, load=None, **findings):
    inner = SimpleNamespace(judge=lambda _: [replace(Judgement.by_sentence([row]), **findings)])
    large = partial(load_model, SHIPPED / "verifier" / LARGE, Runtime.from_settings(load_settings()))
    case = Case(Claim(claim), (Candidate(EVIDENCE, coverage=0.6),))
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
