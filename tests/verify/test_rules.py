import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimdesk import Bearing, Candidate, Claim, Judgement, Label, Sentence
from claimdesk.verify.cases import AGAINST, FOR, Case
from claimdesk.verify.engines import CASCADES, TINY
from claimdesk.verify.rules import Thresholds, decide

PROBABILITIES = st.tuples(*[st.floats(0.001, 1)] * 3).map(
    lambda weights: np.array(weights) ** 3 / sum(np.array(weights) ** 3)
)


def verdict_of(probabilities, bearings):
    numbers = range(len(bearings))
    case = Case(
        Claim("Port Tay is a town."),
        tuple(Candidate(Sentence("Port Tay", f"It is s{n}"), 1 / (n + 1), 0.6) for n in numbers),
    )
    judgement = Judgement(np.array(probabilities), np.array(bearings), Judgement.unread(case).scores, tuple(numbers))
    return decide(case, judgement, Thresholds())


@given(PROBABILITIES, st.lists(PROBABILITIES, min_size=1, max_size=10))
def test_a_decided_claim_shows_its_deciding_sentence_and_an_unsure_one_its_reason(verdict, bearings):
    ruled = verdict_of(verdict, bearings)
    needed = {Label.SUPPORTED: Bearing.FOR, Label.REFUTED: Bearing.AGAINST}.get(ruled.label)
    assert (ruled.reason is None) == (needed is not None)
    assert needed is None or needed in [item.bearing for item in ruled.evidence]
    assert ruled.confidence == round(float(verdict[list(Label).index(ruled.label)]), 4)


def test_refuted_has_the_highest_bar():
    assert verdict_of([0.55, 0.05, 0.4], [[0.9, 0, 0.1]]).label is Label.SUPPORTED
    assert verdict_of([0.05, 0.55, 0.4], [[0, 0.9, 0.1]]).label is Label.UNSURE


def test_lack_of_evidence_refutes_nothing():
    assert verdict_of([0, 0.99, 0.01], [[0, 0.01, 0.99]]).label is Label.UNSURE


def test_every_engine_begins_with_the_model_that_scores_sentences_and_never_lets_it_decide():
    certain = [np.eye(3)[column] for column in (FOR, AGAINST)]
    assert all(first.model == TINY and not any(map(first.is_sure, certain)) for first, *_ in CASCADES.values())


@pytest.mark.parametrize(
    ("claim", "title", "text", "lowest"),
    [
        ("Port Tay is a town.", "Port Tay", "It is a town.", 0.6),
        ("Tay is a town.", "Tay", "Tay is a town.", 0.6),
        ("There are monks in Tay Abbey.", "Tay Abbey", "There are monks in it.", 0.6),
        ("Tay is a town.", "Tay, Ohio", "Tay is a town.", 0.8),
        ("Tay is a town.", "Trade", "The port of Tay is a town.", 0.8),
        ("Fishing is a trade.", "Fishing", "As a trade, fishing is old.", 0.8),
        ("Old ships are leaving.", "Trade", "Old ships are leaving.", 0.95),
        ("The ships are leaving.", "Trade", "The ships are leaving.", 0.95),
    ],
)
def test_the_weaker_a_sentences_tie_to_the_subject_the_surer_a_judge_must_be(claim, title, text, lowest):
    case = Case(Claim(claim), (Candidate(Sentence(title, text)),))
    labels = {p: decide(case, Judgement.by_sentence([[p, 0, 1 - p]]), Thresholds()).label for p in (0.6, 0.8, 0.95)}
    assert min(p for p, label in labels.items() if label is Label.SUPPORTED) == lowest


@pytest.mark.parametrize(
    ("claim", "text", "label"),
    [
        ("Fishing is theft.", "As a trade, fishing is old.", Label.UNSURE),
        ("Fishing is a new trade.", "As a trade, fishing is old.", Label.REFUTED),
    ],
)
def test_a_page_on_a_topic_refutes_only_what_it_speaks_of(claim, text, label):
    case = Case(Claim(claim), (Candidate(Sentence("Fishing", text)),))
    assert decide(case, Judgement.by_sentence([[0, 0.9, 0.1]]), Thresholds()).label is label


def test_a_topic_is_told_from_a_name_by_the_rest_of_its_page():
    first, later = (Candidate(Sentence("Angling", text)) for text in ("Angling is a sport.", "Rods suit angling."))
    verdicts = [
        decide(
            Case(Claim("Angling is cruelty."), some), Judgement.by_sentence([[0, 0.9, 0.1]] * len(some)), Thresholds()
        )
        for some in ((first,), (first, later))
    ]
    assert [verdict.label for verdict in verdicts] == [Label.REFUTED, Label.UNSURE]


@pytest.mark.parametrize(
    ("claim", "label"), [("Fishing is a new trade.", Label.SUPPORTED), ("Fishing is not a new trade.", Label.UNSURE)]
)
def test_a_loosely_tied_denial_needs_as_much_as_a_refutation(claim, label):
    case = Case(Claim(claim), (Candidate(Sentence("Fishing", "As a trade, fishing is old.")),))
    assert decide(case, Judgement.by_sentence([[0.75, 0, 0.25]]), Thresholds()).label is label


@pytest.mark.parametrize(
    ("title", "label"),
    [("Port Tay", Label.REFUTED), ("No city status for old port", Label.REFUTED), ("Ferries", Label.UNSURE)],
)
def test_a_page_that_only_mentions_the_subject_needs_more_to_refute(title, label):
    case = Case(
        Claim("Port Tay has city status."), (Candidate(Sentence(title, "Port Tay is a village.", provider="corpus")),)
    )
    assert decide(case, Judgement.by_sentence([[0, 0.7, 0.3]]), Thresholds()).label is label
