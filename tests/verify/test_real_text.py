"""Figures, debunks and roles, with the real models."""

import pytest

from claimdesk import Bearing, Checker, Label, Page, Reason, Sentence, edit_corpus

PAGES = [
    Page("Orla Tunnel", "The Orla Tunnel is 8,047 metres long. It is used by 19,420 lorries a week. It cost €1.3bn."),
    Page("Schools in Lundby", "Lundby had 4,000 pupils in 2012 and 5,000 in 2022. Lundby hired Ana Ruiz in 2015."),
    Page("Ferries of Lundby", "Harbour line: 9 crew.\nIsland line: 14 crew."),
    Page("Storm hits Kelby Quay", "The 2021 Kelby Quay storm sank 140 boats. Ida Moor built the Kelby Quay sea wall."),
    Page("A harbour recovers", "In all, 260 boats sank in the 2021 Kelby Quay storm."),
    Page("Sea defences", "Crowds walk on the Kelby Quay sea wall, built by the mason Tom Ruiz."),
    Page("Alder Fair draws a crowd", "Some 41,800 people attended the 2023 Alder Fair."),
    Page("Dara Quinn", "Dara Quinn defeated Eli Moss in the 2018 final."),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lundby")
    with edit_corpus(folder) as writer:
        writer.add(PAGES, "pages")
    return folder


@pytest.mark.parametrize(
    ("claim", "label", "working"),
    [
        ("The Orla Tunnel is five miles long.", Label.SUPPORTED, "“8,047 metres” is 5 miles, which fits “five miles”."),
        ("The Orla Tunnel is 8,047 yards long.", Label.REFUTED, "is 8,800 yards, which does not fit"),
        ("The Orla Tunnel is used by almost 20,000 lorries a week.", Label.SUPPORTED, "“19,420” fits"),
        ("The Orla Tunnel is used by over 20,000 lorries a week.", Label.REFUTED, "“19,420” does not fit"),
        ("The cost of the Orla Tunnel did not exceed €2bn.", Label.SUPPORTED, "fits “not more than €2bn”"),
        ("The Orla Tunnel is used by 15,000+ lorries a week.", Label.SUPPORTED, "fits “at least 15,000”"),
        ("The Orla Tunnel is no longer than 10 km.", Label.SUPPORTED, "fits “no longer than 10 km”"),
        ("The Orla Tunnel cost €1.3m.", Label.REFUTED, "“€1.3bn” does not fit “€1.3m”"),
        ("The Orla Tunnel cost 1,300 million euros.", Label.SUPPORTED, "“€1.3bn” fits"),
        ("The number of pupils in Lundby rose by a quarter between 2012 and 2022.", Label.SUPPORTED, "a rise of 25%"),
        ("The number of pupils in Lundby doubled between 2012 and 2022.", Label.REFUTED, "a rise of 25%"),
        ("The number of pupils in Lundby fell between 2012 and 2022.", Label.REFUTED, "is a rise"),
    ],
)
def test_arithmetic_decides_and_shows_its_working(folder, claim, label, working):
    (verdict,) = Checker(folder).verify([claim])
    assert verdict.label is label
    assert working in verdict.working


@pytest.mark.parametrize("claim", ["The Orla Tunnel is used by 19,900 lorries a week.", "The Orla Tunnel cost $1.3bn."])
def test_a_near_miss_and_another_currency_settle_nothing(folder, claim):
    (verdict,) = Checker(folder).verify([claim])
    assert (verdict.label, verdict.reason) == (Label.UNSURE, Reason.CLOSE)


@pytest.mark.parametrize("claim", ["The ferries of Lundby have 23 crew in total.", "Lundby had 300 teachers in 2022."])
def test_a_figure_for_a_part_or_for_something_else_refutes_nothing(folder, claim):
    assert Checker(folder).verify([claim])[0].label is Label.UNSURE


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Dara Quinn won the 2018 vote by 900 ballots.", "Dara Quinn won the 2018 vote with 7,400 ballots to 6,500."),
        ("Kelby's debt has never exceeded €9m.", "Kelby has a debt of €4m."),
    ],
)
def test_a_margin_or_a_denied_figure_is_not_refuted_by_another_figure(checker, claim, evidence):
    assert checker.verify_given([(claim, [Sentence("Kelby", evidence)])])[0].label is not Label.REFUTED


@pytest.mark.parametrize(
    "claim", ["The 2021 Kelby Quay storm sank 260 boats.", "Ida Moor built the Kelby Quay sea wall."]
)
def test_pages_that_give_another_figure_or_credit_another_person_are_in_conflict(folder, claim):
    assert Checker(folder).verify([claim])[0].reason is Reason.CONFLICTING_EVIDENCE


@pytest.mark.parametrize(
    ("said", "one", "other"),
    [("is in", "Oslo", "Lisbon"), ("was designed by", "Ann Lee", "Bo Ash"), ("was first opened in", "1984", "1990")],
)
def test_two_pages_that_differ_on_a_place_a_maker_or_a_year_settle_neither(tmp_path, said, one, other):
    pages = [
        Page("Tarn Museum", f"The Tarn Museum is a well-known museum. It {said} {one}."),
        Page("Sights of the north", f"The region is hilly. The Tarn Museum {said} {other}."),
        *(Page(f"{name} Museum", f"The {name} Museum {said} {other}.") for name in ("Birch", "Alder")),
    ]
    with edit_corpus(tmp_path / "corpus") as writer:
        writer.add(pages, "pages")
    verdicts = Checker(tmp_path / "corpus").verify(f"The Tarn Museum {said} {value}." for value in (one, other))
    assert [verdict.label for verdict in verdicts] == [Label.UNSURE] * 2
    assert verdicts[0].reason is Reason.CONFLICTING_EVIDENCE


@pytest.mark.parametrize(
    "claim",
    [
        "The Kelby Seed Bank was founded by Ann Lee.",
        "The Kelby Seed Bank was not founded by Ann Lee.",
        "Bo Ash founded the Kelby Seed Bank.",
        "Twelve people were hurt in the Kelby Seed Bank fire.",
        "The Kelby Seed Bank fire left 45 people injured.",
    ],
)
def test_reports_that_disagree_in_other_words_or_in_a_later_sentence_are_in_conflict(tmp_path, claim):
    pages = [
        Page(
            "Twelve hurt in a fire",
            "Twelve people were injured in a fire at the Kelby Seed Bank. Ann Lee founded the bank on her own in 2004.",
        ),
        Page(
            "Seed store burns",
            "A fire broke out at the Kelby Seed Bank. In all, 45 people were injured. The Kelby Seed Bank's sole "
            "founder was Bo Ash, who opened it in 2004.",
        ),
    ]
    with edit_corpus(tmp_path / "corpus") as writer:
        writer.add(pages, "pages")
    assert Checker(tmp_path / "corpus").verify([claim])[0].reason is Reason.CONFLICTING_EVIDENCE


@pytest.mark.parametrize("title", ["The Outsiders (1999 film)", "Outsider Kids"])
def test_a_page_on_a_namesake_is_in_no_conflict(tmp_path, title):
    pages = [
        Page("Outsider", "Outsider is a film directed by Ann Lee."),
        Page(title, f"{title.removesuffix(' (1999 film)')} is a film directed by Bo Ash."),
    ]
    with edit_corpus(tmp_path / "corpus") as writer:
        writer.add(pages, "pages")
    assert Checker(tmp_path / "corpus").verify(["Outsider was directed by Ann Lee."])[0].label is Label.SUPPORTED


def test_another_work_by_the_same_maker_is_no_evidence(tmp_path):
    with edit_corpus(tmp_path / "corpus") as writer:
        writer.add([Page("Birch Tower", "It was designed by Bo Ash."), *PAGES], "pages")
    (verdict,) = Checker(tmp_path / "corpus").verify(["The Tarn Tower was designed by Bo Ash."])
    assert (verdict.label, verdict.reason) == (Label.UNSURE, Reason.NO_EVIDENCE)


def test_a_report_is_tied_to_a_claim_by_a_name_in_its_headline(folder):
    assert Checker(folder).verify(["Over 40,000 people went to the 2023 Alder Fair."])[0].label is Label.SUPPORTED


@pytest.mark.parametrize("engine", ["fast", "balanced", "accurate"])
def test_no_engine_passes_swapped_roles(folder, engine):
    claims = ["Dara Quinn defeated Eli Moss in the 2018 final.", "Eli Moss defeated Dara Quinn in the 2018 final."]
    true, swapped = Checker(folder, engine).verify(claims)
    assert (true.label, true.model_version.split("-")[0]) == (Label.SUPPORTED, engine)
    assert swapped.label is not Label.SUPPORTED


@pytest.mark.parametrize("engine", ["fast", "balanced", "accurate"])
def test_no_engine_passes_swapped_roles_in_a_pages_very_words(tmp_path, engine):
    verbs = ["acquired", "sued", "lent money to", "took over", "outbid", "fined", "supplied parts to", "spied on"]
    firms = "Arlen Bexley Corvin Dorsay Elwick Farrow Gantry Halden".split()
    deeds = [(f"{firm} Steel", verb, f"{firm[::-1].title()} Bank") for firm, verb in zip(firms, verbs, strict=True)]
    with edit_corpus(tmp_path / "corpus") as writer:
        writer.add([Page(one, f"{one} {verb} {other} in 2019.") for one, verb, other in deeds], "pages")
    checker = Checker(tmp_path / "corpus", engine)
    true = checker.verify(f"{one} {verb} {other} in 2019." for one, verb, other in deeds)
    swapped = checker.verify(f"{other} {verb} {one} in 2019." for one, verb, other in deeds)
    assert {verdict.label for verdict in true} == {Label.SUPPORTED}
    assert Label.SUPPORTED not in {verdict.label for verdict in swapped}


def test_a_debunk_is_heard_among_the_posts_that_repeat_its_rumour(checker):
    debunk = "The claim that Lundby has banned bicycles is false."
    found = [
        Sentence("forum.example", "Posts on social media claim that Lundby has banned bicycles."),
        Sentence("news.example", "Has Lundby banned bicycles?"),
        Sentence("checks.example", debunk),
    ]
    with_it, without = checker.verify_given([("Lundby has banned bicycles.", some) for some in (found, found[:2])])
    assert (with_it.label, without.label, without.reason) == (Label.REFUTED, Label.UNSURE, Reason.ONLY_ALLEGED)
    assert debunk in [item.text for item in with_it.evidence if item.bearing is Bearing.AGAINST]
