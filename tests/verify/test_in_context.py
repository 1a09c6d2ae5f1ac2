"""Claims that have a page's words and say more than it does, with the real models."""

import shutil

import pytest

from claimdesk import Bearing, Checker, Label, Page, Reason, Sentence, edit_corpus
from claimdesk.inference.spec import SHIPPED
from claimdesk.verify.in_context import MAX_NEIGHBOUR_CHARACTERS, in_context


def verify(folder, title, text, *claims, **options):
    with edit_corpus(folder) as writer:
        writer.add([Page(title, text)], "pages")
    return Checker(folder, **options).verify(claims)


@pytest.mark.parametrize(
    ("title", "text", "overstated", "sound"),
    [
        (
            "Edda Quill",
            "Edda Quill is a former mayor of Dunmore.",
            "Edda Quill is the mayor of Dunmore.",
            "Edda Quill was the mayor of Dunmore.",
        ),
        (
            "Mirren Tower",
            "Mirren Tower is an office block. It was the tallest building in Dunmore until 1998.",
            "Mirren Tower is the tallest building in Dunmore.",
            "Mirren Tower was once the tallest building in Dunmore.",
        ),
        (
            "Man charged",
            "Jon Avery has been charged with stealing £40,000 from a charity.",
            "Jon Avery stole £40,000 from a charity.",
            "Jon Avery is accused of stealing from a charity.",
        ),
        (
            "Plant to shrink",
            "Halden Motors is to cut 400 jobs in Dunmore.",
            "Halden Motors cut 400 jobs in Dunmore.",
            "Halden Motors will cut 400 jobs in Dunmore.",
        ),
        (
            "Man dies",
            "Jon Avery died on Monday, two days after he had a flu vaccine.",
            "Jon Avery died from a flu vaccine.",
            "Jon Avery died after a flu vaccine.",
        ),
        (
            "App back on the road",
            "A judge banned the Zipway app from Castevar in March. The High Court set the ban aside in June.",
            "The Zipway app is banned in Castevar.",
            "A judge banned the Zipway app from Castevar.",
        ),
        (
            "Pardoe Foods",
            "Pardoe Foods is among the largest private employers in Kentara.",
            "Pardoe Foods is Kentara's largest private employer.",
            "Pardoe Foods is a large private employer in Kentara.",
        ),
    ],
)
def test_a_claim_that_says_more_than_its_page_is_not_supported(tmp_path, title, text, overstated, sound):
    withheld, supported = verify(tmp_path, title, text, overstated, sound)
    assert withheld.label is not Label.SUPPORTED
    assert Bearing.FOR not in [evidence.bearing for evidence in withheld.evidence]
    assert supported.label is Label.SUPPORTED


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("Edda Quill, a former teacher, has been the mayor of Dunmore since 2024.", "Edda Quill is Dunmore's mayor."),
        ("Jon Avery was convicted of stealing £40,000 from a charity.", "Jon Avery stole £40,000 from a charity."),
        ("Jon Avery died after a fall. A coroner found that a stroke killed him.", "Jon Avery died of a stroke."),
    ],
)
def test_a_page_that_does_settle_it_still_supports_it(tmp_path, text, claim):
    assert verify(tmp_path, "Dunmore news", text, claim)[0].label is Label.SUPPORTED


def test_a_decision_that_the_next_sentence_reverses_refutes_nothing(tmp_path):
    text = (
        "Stewards disqualified Nico Barrault from the Valmont Grand Prix over a fuel irregularity. "
        "An appeal panel cleared him and restored his victory."
    )
    (verdict,) = verify(tmp_path, "Race result", text, "Nico Barrault won the Valmont Grand Prix.")
    assert verdict.label is not Label.REFUTED


@pytest.mark.parametrize("answer", ["That is false.", "It has not.", "Engineers found that the story was a hoax."])
def test_a_rumour_is_refuted_by_the_sentence_that_takes_it_back(tmp_path, answer):
    rumour = "Posts say that the Dunmore Dam has cracked."
    (verdict,) = verify(tmp_path, "Checking a rumour", f"{rumour} {answer}", "The Dunmore Dam has cracked.")
    assert verdict.label is Label.REFUTED
    assert [(e.before, e.text) for e in verdict.evidence if e.bearing is Bearing.AGAINST] == [(rumour, answer)]


@pytest.mark.parametrize(
    "answer", ["Its owner denies it.", "That could not be verified.", "A photo of the town hall is fake."]
)
def test_a_rumour_that_is_left_open_is_only_alleged(tmp_path, answer):
    text = f"Posts say that the Dunmore Dam has cracked. {answer}"
    assert verify(tmp_path, "Checking a rumour", text, "The Dunmore Dam has cracked.")[0].reason is Reason.ONLY_ALLEGED


def test_a_verifier_that_was_trained_without_the_model_uses_the_shipped_one(tmp_path):
    own = shutil.copytree(SHIPPED / "verifier", tmp_path / "verifier", ignore=shutil.ignore_patterns("nli-context"))
    page = "Edda Quill", "Edda Quill is a former mayor of Dunmore."
    (verdict,) = verify(tmp_path / "corpus", *page, "Edda Quill is the mayor of Dunmore.", verifier=own)
    assert (verdict.label, verdict.reason) == (Label.UNSURE, Reason.WEAK_EVIDENCE)


def test_no_sentence_is_read_twice_and_a_long_neighbour_not_at_all():
    first = Sentence("Oak", "B.", before="A" * (MAX_NEIGHBOUR_CHARACTERS + 1), after="C.")
    cited = [first, Sentence("Oak", "C."), Sentence("Elm", "D.", after="E.")]
    assert [sentence.text for sentence in in_context(cited)] == ["B.", "C.", "D."]
