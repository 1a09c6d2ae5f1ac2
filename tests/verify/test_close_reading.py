"""Claims that retell a long page in other words, with the real models."""

from datetime import date

import pytest

from claimdesk import Bearing, Candidate, Checker, Claim, Label, Page, Sentence, edit_corpus
from claimdesk.verify.cases import Case
from claimdesk.verify.close_reading import retold_page

SENTENCES = (
    "The Siege of Kelby was fought in 1643 between the town's militia and the army of Count Orlan.",
    "Kelby had prospered through the export of wool and salted herring.",
    "The count's army reached the walls of the town in early March.",
    "Its soldiers dug trenches on the eastern side of the town.",
    "The defenders were commanded by Ida Moor, a miller's widow.",
    "Heavy snowfall postponed the first assault on the town by nine days.",
    "The besiegers withdrew after dysentery broke out in their camp.",
    "Some two hundred townspeople died, most of them from hunger.",
    "The church tower was struck by cannon fire and collapsed.",
    "The town's bells were melted down to make shot for the defenders.",
    "After the siege the walls were pulled down, and their stone was used to build a harbour.",
    "A festival is held in the town each June to mark the army's departure.",
)
PAGES = [
    Page("Siege of Kelby", sentences=SENTENCES),
    Page("Lundby", "Lundby is a port. Its council meets in the old customs house. Ferries sail from it daily."),
    Page("Herring", "The herring is a fish. It is often salted or smoked."),
]


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kelby")
    with edit_corpus(folder) as writer:
        writer.add(PAGES, "pages")
    return Checker(folder)


@pytest.mark.parametrize(
    ("claim", "label", "cited"),
    [
        ("Snowfall held up the first assault on the town at Kelby for nine days.", Label.SUPPORTED, "Heavy snowfall"),
        ("Stone from the town walls of Kelby later went into a new harbour.", Label.SUPPORTED, "pulled down"),
        ("Most of the townspeople who died at Kelby were killed by cannon fire.", Label.REFUTED, "from hunger"),
        ("The count's army reached the walls of Kelby in late autumn.", Label.REFUTED, "early March"),
    ],
)
def test_a_claim_in_other_words_is_decided_by_its_page(checker, claim, label, cited):
    (verdict,) = checker.verify([claim])
    assert verdict.label is label
    assert any(cited in item.text for item in verdict.evidence if item.bearing is not Bearing.CONTEXT)


@pytest.mark.parametrize(
    "claim",
    [
        "The defenders of the town at Kelby melted down the bells on the orders of a bishop.",
        "Heavy snowfall closes schools in the town of Kelby",
        "The festival held in Kelby each June is the biggest in the county.",
        "The count's army dug trenches at Lundby and lost two hundred soldiers there.",
    ],
)
def test_a_near_miss_stays_undecided(checker, claim):
    assert checker.verify([claim])[0].label is Label.UNSURE


def found(title, texts, likelihood):
    return [Candidate(Sentence(title, text), likelihood, page=title) for text in texts]


KELBY = found("Siege of Kelby", SENTENCES, 0.08)


@pytest.mark.parametrize(
    ("claim", "candidates", "is_tried"),
    [
        ("Snowfall held up the first assault at Kelby.", KELBY, True),
        ("Snowfall held up the first assault at Lundby.", KELBY, False),
        ("Dysentery in the camp made the besiegers withdraw from the town walls.", KELBY, True),
        ("Kelby signs a Brazilian striker on loan.", KELBY, False),
        ("Snowfall held up the first assault at Kelby.", KELBY + found("Kelby", SENTENCES[:2], 0.08), False),
        ("The army reached Kelby in March.", KELBY[:3], True),
    ],
    ids=["retold", "another subject", "not in the title", "little of the claim", "two pages", "set aside"],
)
def test_only_a_claim_that_is_plainly_about_one_page_costs_a_second_try(claim, candidates, is_tried):
    assert bool(retold_page(Case(Claim(claim), (), tuple(candidates)))) is is_tried


def test_a_short_claim_is_not_read_against_the_same_sentences_again():
    assert not retold_page(Case(Claim("The army reached Kelby in March."), tuple(KELBY[:3])))


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("The harbour town of Kelby is home to 9,000 people.", "The harbour town is home to 4,000 people."),
        ("Ida Moor dug trenches at Kelby.", "Orlan Moor dug trenches at Kelby."),
    ],
)
def test_a_second_try_sets_aside_another_time_and_another_subject(claim, text):
    sentence = Sentence("Siege of Kelby", text, date=date(2015, 1, 1))
    page = retold_page(Case(Claim(claim), (Candidate(sentence, page="Siege of Kelby"), *KELBY), reranked=True))
    assert page
    assert sentence not in [candidate.sentence for candidate in page]
