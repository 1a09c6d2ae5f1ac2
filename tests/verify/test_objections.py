"""The rules that hold whatever a judge says. This judge says that every sentence decides its claim."""

from datetime import UTC, date, datetime
from types import SimpleNamespace

import pytest

from claimdesk import Candidate, Checker, Claim, Judgement, Label, Reason, Sentence

TODAY = datetime(2027, 1, 1, tzinfo=UTC)
OLD, NEW = date(2014, 5, 1), date(2026, 10, 1)


class Credulous:
    def __init__(self, sentence, label, coverage=1.0):
        self.candidate = Candidate(sentence, coverage=coverage)
        self.row = [float(label is each) for each in Label]
        self.searched, self.read = [], []

    def retrieve(self, claims):
        self.searched += claims
        return [[self.candidate] for _ in claims]

    def judge(self, cases):
        self.read += cases
        return [Judgement.by_sentence([self.row]) for _ in cases]


def reason(claim, text, *, title="", dated=NEW, label=Label.SUPPORTED, **neighbours):
    parts = Credulous(Sentence(title, text, date=dated, **neighbours), label)
    (verdict,) = Checker(retriever=parts, judge=parts).verify([Claim(claim, TODAY)])
    assert [item.text for item in verdict.evidence] == [text]
    return verdict.reason


@pytest.mark.parametrize(
    "text",
    [
        "Jo Bell insists that Orla Mills dumped waste in the lake.",
        "Orla Mills dumped waste in the lake, Jo Bell told a rally.",
        "According to Jo Bell, Orla Mills dumped waste in the lake.",
        "“Orla Mills dumped waste in the lake,” reads one post.",
        "Neighbours accuse Orla Mills of having dumped waste in the lake.",
        "Inspectors asked whether Orla Mills dumped waste in the lake.",
        "Orla Mills allegedly dumped waste in the lake.",
        "A video shows Orla Mills apparently dumping waste in the lake.",
        "Orla Mills reputedly dumped waste in the lake.",
        "Orla Mills may have dumped waste in the lake.",
        "Has Orla Mills dumped waste in the lake?",
        "Posts suggest the firm, Orla Mills, dumped waste in the lake.",
        "In her telling, Orla Mills dumped waste in the lake.",
        "Claim: Orla Mills dumped waste in the lake.",
        "Orla Mills dumped waste in the lake, a court has heard.",
        "Orla Mills dumped waste in the lake, the inquiry has been told.",
        "The jury was told that Orla Mills dumped waste in the lake.",
        "Orla Mills would dump waste in the lake.",
        "Orla Mills is due to dump waste in the lake.",
        '"Orla Mills dumped waste in the lake.',
        "Jo Bell has denied reports that Orla Mills dumped waste in the lake.",
        "The owners played down recent suggestions Orla Mills dumped waste in the lake.",
        "Orla Mills denies dumping waste in the lake.",
        "Under the council's draft plans, Orla Mills dumps waste in the lake.",
        "Had the permit been granted, Orla Mills would have dumped waste in the lake.",
    ],
)
def test_what_a_page_only_reports_supposes_or_asks_supports_nothing(text):
    assert reason("Orla Mills dumped waste in the lake.", text) is Reason.ONLY_ALLEGED


@pytest.mark.parametrize(
    "text",
    [
        "Orla Mills dumped waste in the lake in May.",
        "Orla Mills dumped waste in the lake, according to court records.",
        "Orla Mills would later dump waste in the lake.",
        "Police said Orla Mills dumped waste in the lake.",
        "According to the World Bank, Orla Mills dumped waste in the lake.",
        "On a day suggested by its lawyer Orla Mills dumped waste in the lake.",
        "Jo Bell claimed otherwise, but Orla Mills dumped waste in the lake.",
        "Orla Mills dumped waste in the lake, which locals believe to be haunted.",
        "The fish died due to the waste that Orla Mills dumped in the lake.",
        '""" Old Mill"" and "" The Lake"" tell of the day that Orla Mills dumped waste in the lake."',
        "The plaque tells the story of how Orla Mills dumped waste in the lake.",
        "The mill, which may be sold, is Orla Mills, and it dumped waste in the lake.",
    ],
)
def test_a_pages_own_voice_and_the_record_decide(text):
    assert reason("Orla Mills dumped waste in the lake.", text) is None


@pytest.mark.parametrize(
    ("around", "expected"),
    [
        ({"title": "No, Orla Mills did not dump waste in the lake"}, Reason.ONLY_ALLEGED),
        ({"before": "The claim"}, Reason.ONLY_ALLEGED),
        ({"before": "One post reads:"}, Reason.ONLY_ALLEGED),
        ({"after": "Or so a viral post claims."}, Reason.ONLY_ALLEGED),
        ({"after": "At least, that's what a video says."}, Reason.ONLY_ALLEGED),
        ({"after": "But it isn't true."}, Reason.ONLY_ALLEGED),
        ({"after": "Verdict: false"}, Reason.ONLY_ALLEGED),
        ({"title": "No fine for mill"}, None),
        ({"after": "So the council closed it."}, None),
        ({"after": "It is false that it was fined."}, None),
    ],
)
def test_a_rumour_that_a_fact_check_states_bare_supports_nothing(around, expected):
    claim = "Orla Mills dumped waste in the lake."
    assert reason(claim, claim, **around) is expected


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Ana Ruiz, 82, is dead.", Reason.WEAK_EVIDENCE),
        ("Ana Ruiz died aged 81.", Reason.WEAK_EVIDENCE),
        ("Ana Ruiz died at the age of 60.", None),
        ("Ana Ruiz on a quiet day in 1990", Reason.WEAK_EVIDENCE),
    ],
)
def test_an_age_that_the_dates_bear_out_and_a_caption_are_not_refuted(claim, expected):
    assert reason(claim, "Ana Ruiz (1930 – 2012) was a painter.", label=Label.REFUTED) is expected


def test_an_age_is_not_refuted_by_one_sentence_if_another_bears_it_out():
    found = [Sentence("Ana Ruiz", text) for text in ("Ana Ruiz died in 2012.", "Ana Ruiz (1930 – 2012) painted.")]
    judge = SimpleNamespace(judge=lambda cases: [Judgement.by_sentence([[0, 1, 0]] * 2) for _ in cases])
    verdicts = Checker(judge=judge).verify_given((f"Ana Ruiz, {age}, died.", found) for age in (82, 60))
    assert [verdict.label for verdict in verdicts] == [Label.UNSURE, Label.REFUTED]


@pytest.mark.parametrize(("text", "expected"), [("Kelby on May 3", Reason.WEAK_EVIDENCE), ("Host town: Kelby", None)])
def test_an_item_of_a_list_refutes_nothing_and_a_fact_box_does(text, expected):
    assert reason("The Orla Fair was held in Lundby.", text, title="Orla Fair", label=Label.REFUTED) is expected


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("Garlic can cure the flu.", "Viral posts claim that garlic can cure the flu."),
        ("Garlic could cure the flu.", "The video says garlic could cure the flu."),
        ("Orla Mills will dump waste in the lake.", "Jo Bell says Orla Mills will dump waste in the lake."),
        ("Orla Mills would cut 400 jobs.", "“Orla Mills would cut 400 jobs,” said Jo Bell."),
        ('Orla Mills has been a "bad neighbour".', 'Orla Mills has been a "bad neighbour", he told the meeting.'),
        ("Rosa Quinn tested positive for cocaine.", "A tabloid claimed that Rosa Quinn tested positive for cocaine."),
        ("Rosa Quinn called voters fools.", "A viral post claims Rosa Quinn called voters fools."),
        ("Rosa Quinn ordered the raid.", "Activists allege that Rosa Quinn ordered the raid."),
        ("Orla Mills dumped waste.", "Jo Bell said the lake is clean, but added the firm Orla Mills dumped waste."),
    ],
)
def test_say_so_settles_no_forecast_no_ability_and_nobody_elses_words(claim, text):
    assert reason(claim, text) is Reason.ONLY_ALLEGED


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ('Rosa Quinn wrote "Do not wait up for me".', 'The poem "Do not wait up for me" is by Rosa Quinn.'),
        ("Rosa Quinn sang in Cork.", 'After her hit "Just a Rumour" Rosa Quinn sang in Cork.'),
        ("Garlic can thin the blood.", "Garlic may thin the blood."),
        ("Orla Mills plans to cut 400 jobs.", "Orla Mills plans to cut 400 jobs."),
        ("Orla Mills will cut 400 jobs.", "Orla Mills said it will cut 400 jobs."),
        ("Orla Mills will cut 400 jobs.", "The company says Orla Mills will cut 400 jobs."),
        ("Rosa Quinn said the raid was illegal.", "Rosa Quinn claimed that the raid was illegal."),
        ("Rosa Quinn was accused of fraud.", "Activists accused Rosa Quinn of fraud."),
    ],
)
def test_a_title_a_pages_own_supposition_and_the_subjects_own_word_are_no_say_so(claim, text):
    assert reason(claim, text) is None


def test_a_report_settles_what_was_said_and_a_debunk_refutes():
    assert reason("Jo Bell said that Orla Mills is a polluter.", "Jo Bell said that Orla Mills pollutes.") is None
    assert (
        reason("Garlic cures the flu.", "Posts falsely claim that garlic cures the flu.", label=Label.REFUTED) is None
    )
    denial = "Ed Moor says Orla Mills never dumped waste."
    assert reason("Orla Mills dumped waste.", denial, label=Label.REFUTED) is Reason.ONLY_ALLEGED


@pytest.mark.parametrize(
    ("claim", "text", "expected"),
    [
        ("Ana Ruiz is the president of Costa Verde.", "Ana Ruiz is the president.", Reason.OUTDATED_EVIDENCE),
        ("Orla Mills employs 900 people.", "Orla Mills employs 900 people.", Reason.OUTDATED_EVIDENCE),
        ("Orla Mills made a loss in 2020.", "Orla Mills made a loss.", Reason.OUTDATED_EVIDENCE),
        ("Orla Mills won the prize in 2012.", "Orla Mills won the prize in 2009.", Reason.OTHER_PERIOD),
        ("Orla Mills has three looms.", "Orla Mills operates three looms.", Reason.OUTDATED_EVIDENCE),
        ("Ana Ruiz captains Kelby Rovers.", "Ana Ruiz is captain of Kelby Rovers.", Reason.OUTDATED_EVIDENCE),
        ("Orla Zoo is home to two lions.", "Orla Zoo is home to two lions.", Reason.OUTDATED_EVIDENCE),
        ("Buses in Kelby are free.", "Buses in Kelby are free.", Reason.OUTDATED_EVIDENCE),
        ("The Alder Party backs the new dam.", "The Alder Party backs the new dam.", Reason.OUTDATED_EVIDENCE),
        ("Jo Bell is head chef at Kelby College.", "Jo Bell is chef at Kelby College.", Reason.OUTDATED_EVIDENCE),
        ("Kelby Bank does not lend to farms.", "Kelby Bank does not lend to farms.", Reason.OUTDATED_EVIDENCE),
        ("Kelby Rovers play in the Alder League.", "Kelby Rovers play in the Alder League.", Reason.OUTDATED_EVIDENCE),
        ("Ana Ruiz is writing a novel.", "Ana Ruiz is writing a novel.", Reason.OUTDATED_EVIDENCE),
        ("Kelby College is in Donegal.", "Kelby College is in Donegal.", None),
        ("Kelby College is named after a saint.", "Kelby College is named after a saint.", None),
        ("Kelby Bank has bought a mill.", "Kelby Bank has bought a mill.", None),
        ("Orla Mills is in Donegal.", "Orla Mills is in Donegal.", None),
        ("Lake Orla is 12 km long.", "Lake Orla is 12 km long.", None),
        ("Orla Mills was founded in 1912.", "Orla Mills was founded in 1909.", None),
    ],
)
def test_old_evidence_settles_only_what_cannot_have_changed(claim, text, expected):
    assert reason(claim, text, dated=OLD) is expected


def test_a_new_page_settles_the_present_unless_its_figure_is_old():
    claim = "Costa Verde has 52,000 inhabitants."
    assert reason(claim, "Costa Verde has 52,000 inhabitants.") is None
    assert reason(claim, "Costa Verde had 52,000 inhabitants at the 2011 census.") is Reason.OUTDATED_EVIDENCE


def test_an_old_present_refutes_no_news():
    refuted = reason("Ana Ruiz has resigned.", "Ana Ruiz is the president.", dated=OLD, label=Label.REFUTED)
    assert refuted is Reason.OUTDATED_EVIDENCE


@pytest.mark.parametrize(
    ("claim", "title", "text", "expected"),
    [
        ("The Alder Dam opened in 1950.", "Birch Dam", "The dam opened in 1950.", Reason.NO_EVIDENCE),
        ("Rosa Quinn was born in Cork.", "Liam Quinn", "Quinn was born in Cork.", Reason.NO_EVIDENCE),
        ("Rents in Lund are controlled.", "Malmö", "Rents are controlled.", Reason.NO_EVIDENCE),
        ("President Rosa Quinn was born in Cork.", "Rosa Quinn", "She was born in Cork.", None),
        ("Phillip Quinn was born in Cork.", "Philip Quinn", "He was born in Cork.", None),
        ("The WHO was founded in 1948.", "World Health Organization", "It was founded in 1948.", None),
        ("Lund is the capital of Costa Verde.", "Porto Azul", "It is the capital of Costa Verde.", None),
        ("UK Minister Rosa Quinn was born in Cork.", "Cabinet", "Rosa Quinn was born in Cork.", None),
        ("Rosa Quinn was born in Cork.", "Births", "Minister Quinn and her son Liam Quinn were born in Cork.", None),
        ("Rosa Quinn works in Ireland.", "Rosa Quinn", "She works for an Irish paper.", None),
        ("After the Armistice, Rosa Quinn left Cork.", "Rosa Quinn", "She left Cork in 1919.", None),
        ("Ana de Ruiz was born in Cork.", "Ana Bell", "She was born in Cork.", Reason.NO_EVIDENCE),
        (
            "Tarn Falls was settled in 1840.",
            "Settlers",
            "Tarn Bay, east of Tarn, was settled in 1840.",
            Reason.NO_EVIDENCE,
        ),
        ("Tarn Motors shut in 2020.", "A plant shuts", "The car maker Tarn shut in 2020.", None),
        ("Ed Moor is the son of Rosa Quinn.", "Liam Bell", "He is the son of Rosa Quinn.", Reason.NO_EVIDENCE),
    ],
)
def test_evidence_must_name_the_claims_own_subject(claim, title, text, expected):
    assert reason(claim, text, title=title) is expected


def test_a_plan_refutes_no_deed():
    plan = "Orla Mills is in talks to buy Kerry Wool."
    assert reason("Orla Mills has bought Kerry Wool.", plan, label=Label.REFUTED) is Reason.ONLY_ALLEGED


@pytest.mark.parametrize("claim", ["Dam types", "He built the dam in 1950."])
def test_nothing_is_searched_for_a_fragment_or_a_claim_that_needs_context(claim):
    parts = Credulous(Sentence("Dam", "There are many dam types."), Label.SUPPORTED)
    (verdict,) = Checker(retriever=parts, judge=parts).verify([claim])
    assert (verdict.reason, parts.searched) == (Reason.NEEDS_CONTEXT, [])


@pytest.mark.parametrize(("title", "is_read"), [("Lundby", True), ("Monasteries", False)])
def test_a_sentence_with_little_of_the_claim_is_read_only_on_the_subjects_own_page(title, is_read):
    parts = Credulous(Sentence(title, "Friars settled in Lundby."), Label.SUPPORTED, coverage=0.35)
    Checker(retriever=parts, judge=parts).verify(["Lundby was founded by monks."])
    assert bool(parts.read) is is_read


@pytest.mark.parametrize(("name", "is_read"), [("Phillip Quinn", True), ("Paula Quinn", False)])
def test_a_name_with_a_slip_is_tied_to_its_page(name, is_read):
    parts = Credulous(Sentence("Philip Quinn", "He is well known."), Label.REFUTED, coverage=0.35)
    Checker(retriever=parts, judge=parts).verify([f"There are no songs by {name}."])
    assert bool(parts.read) is is_read


@pytest.mark.parametrize(("text", "expected"), [("{}.", Reason.ONLY_ALLEGED), ("Is it so that {}? Yes.", None)])
def test_a_copy_of_the_claimants_words_is_no_evidence_but_an_answer_to_them_is(text, expected):
    words = "Orla Mills dumped forty barrels of toxic waste in Lake Orla"
    sentence = Sentence("A page", text.format(words))
    checker = Checker(judge=Credulous(sentence, Label.SUPPORTED))
    assert checker.verify_given([(Claim(words, claimant="Jo Bell"), [sentence])])[0].reason is expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Orla Mills gave carers £80.", Reason.WEAK_EVIDENCE), ("Orla Mills gave carers a weekly £80.", None)],
)
def test_a_single_sum_does_not_support_a_rate(text, expected):
    assert reason("Orla Mills gave carers £80 a week.", text) is expected


@pytest.mark.parametrize(
    ("claim", "text", "expected"),
    [
        ("Orla Cola causes gout.", "Orla Cola is associated with gout.", Reason.WEAK_EVIDENCE),
        ("Orla Cola prevents gout.", "There is a link between Orla Cola and less gout.", Reason.WEAK_EVIDENCE),
        ("Orla Cola causes gout.", "Orla Cola causes gout, which is linked to strokes.", None),
        ("Orla Cola is linked to gout.", "Orla Cola is associated with gout.", None),
    ],
)
def test_a_correlation_does_not_support_a_cause(claim, text, expected):
    assert reason(claim, text) is expected


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Ann Lee is said to have turned down the prize.", Reason.WEAK_EVIDENCE),
        ("Ann Lee reportedly turned down the prize.", Reason.WEAK_EVIDENCE),
        ("Ann Lee ‘turned down the prize’", Reason.WEAK_EVIDENCE),
        ("If Ann Lee were to lose the prize, Kelby could lose a fair.", Reason.WEAK_EVIDENCE),
        ("Ann Lee turned down the prize.", None),
        ("Ann Lee turned down the prize for 'Low Tide'.", None),
    ],
)
def test_what_happened_refutes_no_hearsay_and_no_supposition(claim, expected):
    assert reason(claim, "Ann Lee accepted the prize.", title="Ann Lee", label=Label.REFUTED) is expected


@pytest.mark.parametrize("label", [Label.SUPPORTED, Label.REFUTED])
@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("The Alder Dam is an absolute disgrace.", Reason.WEAK_EVIDENCE),
        ("The Alder Dam is just amazing!", Reason.WEAK_EVIDENCE),
        ("The Alder Dam is not old, it's beautiful.", Reason.WEAK_EVIDENCE),
        ("The Alder Dam is a great distance from Kelby.", None),
    ],
)
def test_praise_and_blame_get_no_verdict(claim, expected, label):
    assert reason(claim, "The Alder Dam is old, and far from Kelby.", title="Alder Dam", label=label) is expected


@pytest.mark.parametrize("label", [Label.SUPPORTED, Label.REFUTED])
@pytest.mark.parametrize("title", ["", "Orla Mills", "The Drowned Valley"])
@pytest.mark.parametrize(
    "opening",
    ["In the novel", "In Jo Bell's 1998 film", 'In the episode "Deep Water"', "Later, in an alternate timeline"],
)
def test_what_happens_in_a_story_settles_nothing_outside_it(opening, title, label):
    text = f"{opening}, Orla Mills dumped waste in the lake."
    assert reason("Orla Mills dumped waste in the lake.", text, title=title, label=label) is Reason.WEAK_EVIDENCE


@pytest.mark.parametrize(
    "claim", ["Orla Mills dumped waste in the lake in a novel.", "Orla Mills dumped waste in The Drowned Valley."]
)
def test_a_story_settles_a_claim_about_itself(claim):
    assert reason(claim, "In the novel, Orla Mills dumped waste in the lake.", title="The Drowned Valley") is None


@pytest.mark.parametrize(
    ("title", "text", "expected"),
    [
        ("Floods hit Nether Quay", "Upper Quay opened a school.", Reason.WEAK_EVIDENCE),
        ("Nether Quay merges with Alder Vale", "Alder Vale opened a school.", Reason.WEAK_EVIDENCE),
        ("Nether Quay merges with Alder Vale", "Alder Vale and Nether Quay opened a school.", None),
        ("Floods hit Nether Quay", "The village opened a school.", None),
        ("Nether Quay", "Ana Ruiz opened a school there.", None),
    ],
)
def test_a_title_does_not_lend_its_subject_to_a_sentence_about_another(title, text, expected):
    assert reason("Nether Quay opened a school.", text, title=title) is expected


def test_a_plural_in_brackets_is_no_verb():
    refuted = reason("KELBY CUP (four times)", "They won the Kelby Cup twice.", title="Kelby Cup", label=Label.REFUTED)
    assert refuted is Reason.WEAK_EVIDENCE


def test_a_page_may_open_with_its_subjects_full_name():
    assert reason("Bill Quinn is a poet.", "William Ross Quinn is a poet.", title="Bill Quinn", position=0) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("William Ross Quinn (born 3 May 1950) is a poet.", None),
        ("William Ross Quinn (May 3, 1850 – June 9, 1921) was a poet.", None),
        ("Liam Ross Quinn is a poet.", Reason.WEAK_EVIDENCE),
    ],
)
def test_a_biography_may_open_below_a_note(text, expected):
    assert reason("Bill Quinn is a poet.", text, title="Bill Quinn", position=2) is expected


@pytest.mark.parametrize(
    ("claim", "is_read"),
    [("Ann Lee sang opera in Kelby.", True), ("Ann Lee sang to raise money for flood victims in Peru.", False)],
)
def test_a_long_claim_is_not_read_where_most_of_its_words_are_absent(claim, is_read):
    parts = Credulous(Sentence("Ann Lee", "She sang in Kelby."), Label.SUPPORTED, coverage=0.4)
    Checker(retriever=parts, judge=parts).verify([claim])
    assert bool(parts.read) is is_read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Orla Air flies to Lima.", Reason.WEAK_EVIDENCE),
        ("Orla Air flies to Lima and Quito.", None),
        ("Orla Air does not fly to Lima.", None),
    ],
)
def test_only_is_refuted_by_something_more_and_not_by_silence(text, expected):
    assert reason("Orla Air flies only to Lima.", text, title="Orla Air", label=Label.REFUTED) is expected


@pytest.mark.parametrize(("year", "expected"), [(NEW.year, Reason.WEAK_EVIDENCE), (1990, None)])
def test_this_week_refutes_only_another_year_than_its_pages(year, expected):
    assert reason(f"Orla Mills opened in {year}.", "Orla Mills opened this week.", label=Label.REFUTED) is expected


@pytest.mark.parametrize(
    ("claim", "title", "text", "expected"),
    [
        ("St Anne's School shut in 2020.", "St Bede's School Gets New Head", "The school shut in 2020.", False),
        ("St Anne's School shut in 2020.", "St Anne's School Gets New Head", "The school shut in 2020.", True),
        ("Bo Ash had knee surgery.", "Cy Ash wins a race", "Ash, whose brother is Bo, had knee surgery.", False),
        ("Bo Ash had knee surgery.", "Cy Ash wins a race", "His brother Bo Ash had knee surgery.", True),
        ("Tarn Rugby Club went bust in 2012.", "Sporting Tarn", "Tarn went bust in 2012.", False),
        ("Tarn Rugby Club went bust in 2012.", "Sporting Tarn", "Tarn Rugby Club went bust in 2012.", True),
    ],
)
def test_a_siblings_page_speaks_of_the_subject_only_by_its_whole_name(claim, title, text, expected):
    assert reason(claim, text, title=title) is (None if expected else Reason.NO_EVIDENCE)


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("Ann Lee is the number one squash player in Peru.", "Ann Lee is Peru's number one squash player."),
        ("Orla Bay is under a night curfew.", "A night curfew is in force in Orla Bay."),
        ("Jo Bell is world number four.", "Jo Bell is ranked fourth in the world."),
        ("Orla Bay ferry tickets cost $18.", "A ferry ticket costs $18."),
        ("Orla Bay is hard to reach.", "Orla Bay is currently hard to reach."),
    ],
)
def test_what_was_so_for_the_time_being_is_settled_only_by_a_new_page(claim, text):
    assert reason(claim, text, title="Orla Bay", dated=OLD) is Reason.OUTDATED_EVIDENCE
    assert reason(claim, text, title="Orla Bay", dated=NEW) is None
