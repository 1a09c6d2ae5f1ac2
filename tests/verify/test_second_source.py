"""Reports of one matter from two newsrooms, with the real models."""

import pytest

from claimdesk import Bearing, Candidate, Checker, Claim, Label, Page, Reason, Sentence, edit_corpus
from claimdesk.records.evidence import Evidence
from claimdesk.verify.reports import other_reports

PAGES = [
    Page(
        "Watchdog fines Tarn Ferries",
        "The Harbour Safety Board has fined Tarn Ferries £3 million for overloading its ships. "
        "The Harbour Safety Board's inquiry heard from 48,712 passengers.",
    ),
    Page(
        "Ship Operator Punished Over Crowded Decks",
        "Tarn Ferries has been hit with a £5 million penalty for letting too many people aboard. "
        "The fine was imposed by the Harbour Safety Board. Nearly 50,000 passengers gave evidence to its inquiry.",
    ),
    Page("Rare moth found in Kelby woods", "The Kelby silk moth was discovered by Ida Moor on a night walk in 2019."),
    Page("Kelby silk moth", "The Kelby silk moth is a small insect of birch woods. Tom Ruiz discovered it in 2019."),
    Page("Alder Mills", "Alder Mills is a maker of flour in Lundby. Ann Lee established it in 1992 in an old barn."),
    Page(
        "Flour maker marks a milestone",
        "Alder Mills has filled its millionth sack. The Lundby business was founded in 1987 by Ann Lee.",
    ),
    Page("Lundby opens its new library", "The Lundby Central Library has opened. It has 90 reading desks."),
    Page(
        "Councillor attacks library project",
        "The Lundby Central Library opened on Monday. A councillor claimed that it has only 30 reading desks.",
    ),
]


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    with edit_corpus(folder) as writer:
        writer.add(PAGES, "pages")
    return Checker(folder)


@pytest.mark.parametrize(
    ("claim", "supporting", "refuting"),
    [
        ("The Harbour Safety Board fined Tarn Ferries £3 million.", "£3 million", "£5 million"),
        ("The Harbour Safety Board fined Tarn Ferries £5 million.", "£5 million", "£3 million"),
        ("Ida Moor discovered the Kelby silk moth.", "Ida Moor", "Tom Ruiz"),
        ("Ann Lee founded Alder Mills in 1992.", "1992", "1987"),
    ],
)
def test_reports_that_disagree_in_other_words_are_both_shown(checker, claim, supporting, refuting):
    (verdict,) = checker.verify([claim])
    assert (verdict.label, verdict.reason) == (Label.UNSURE, Reason.CONFLICTING_EVIDENCE)
    assert any(supporting in item.text for item in verdict.evidence if item.bearing is Bearing.FOR)
    assert any(refuting in item.text for item in verdict.evidence if item.bearing is Bearing.AGAINST)


@pytest.mark.parametrize("founder", ["Ann Lee", "Bo Ash"])
def test_neither_of_two_sole_founders_gets_a_verdict(tmp_path, founder):
    pages = [
        Page("Twelve hurt in a fire", "A fire hit the Kelby Seed Bank. Ann Lee founded the bank on her own in 2004."),
        Page("Seed store burns", "The Kelby Seed Bank's sole founder was Bo Ash, who opened it in 2004."),
    ]
    with edit_corpus(tmp_path) as writer:
        writer.add(pages, "pages")
    assert Checker(tmp_path).verify([f"{founder} founded the Kelby Seed Bank."])[0].label is Label.UNSURE


@pytest.mark.parametrize(
    "claim",
    [
        "Tarn Ferries was fined by the Harbour Safety Board.",
        "The Harbour Safety Board's inquiry heard from 48,712 passengers.",
        "The Kelby silk moth was discovered in 2019.",
        "The Lundby Central Library has 90 reading desks.",
    ],
)
def test_a_dispute_over_something_else_a_rounded_figure_or_say_so_leaves_the_verdict(checker, claim):
    assert checker.verify([claim])[0].label is Label.SUPPORTED


@pytest.mark.parametrize(
    ("title", "is_a_report"),
    [
        ("Mill owner sells up", True),
        ("Lee sells Alder Mills", True),
        ("Flour Maker Changes Hands", True),
        ("History of Lundby", False),
        ("List of flour mills in Lundby", False),
        ("The Old Barn Years (book)", False),
        ("Lundby Grain Trading Company", False),
    ],
)
def test_beside_a_page_on_a_name_only_one_with_a_headline_is_read(title, is_a_report):
    own = Candidate(Sentence("Alder Mills", "Alder Mills was sold in 2020."))
    other = Candidate(Sentence(title, "Alder Mills was sold to the Lundby Grain Trading Company."))
    cited = [Evidence.of(own, 1, Bearing.FOR)]
    reports = other_reports(Claim("Alder Mills was sold in 2020."), cited, [own, other])
    assert [report.candidates for report in reports] == ([[other]] if is_a_report else [])
