"""Claims that retell a long page in other words, with the real models."""

from dataclasses import replace
from datetime import date

import pytest

from claimdesk import Bearing, Candidate, Checker, Claim, Label, Page, Reason, Sentence, Verdict, edit_corpus
from claimdesk.verify.arithmetic import ArithmeticJudge
from claimdesk.verify.cases import Case, Judgement
from claimdesk.verify.close_reading import CloseReading
from claimdesk.verify.retelling import retold_page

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


@pytest.mark.parametrize(
    "claim", ["The besiegers never took Kelby's harbour.", "The Siege of Kelby was only fought in 1643."]
)
def test_a_never_or_an_only_is_no_reason_to_refute(checker, claim):
    assert checker.verify([claim])[0].label is not Label.REFUTED


def found(title, texts, likelihood):
    return [Candidate(Sentence(title, text), likelihood, page=title) for text in texts]


KELBY = found("Siege of Kelby", SENTENCES, 0.08)
DEPTH, INFLOW = "It has a greatest depth of 90 metres.", "The River Tarn feeds it."
HERRING = found("Herring", ["The herring is a fish.", "Salted herring keeps for a year."], 0.5)


@pytest.mark.parametrize(
    ("claim", "candidates", "standing"),
    [
        ("Snowfall held up the first assault at Kelby.", KELBY, "named"),
        ("Kelby starved its poor.", KELBY, "named"),
        ("Snowfall held up the first assault at Kelby.", KELBY + found("Kelby", SENTENCES[:1], 0.04), "retold"),
        ("Dysentery in the camp made the besiegers withdraw from the town walls.", KELBY, "retold"),
        ("Herring is a fish that keeps for a year.", HERRING, "retold"),
        ("Lake Tarn has a greatest depth of 90 metres.", found("Lake Alder", [DEPTH, INFLOW], 1), "retold"),
        ("Lake Alder has a greatest depth of 90 metres.", found("Lake Alder", [DEPTH], 1), "named"),
        ("Lake Alder has a greatest depth of 90 metres.", found("Divers measure Lake Alder", [DEPTH], 1), "retold"),
        ("Snowfall held up the first assault at Lundby.", KELBY, None),
        ("Kelby signed a young Brazilian striker on loan.", KELBY, None),
        ("Snowfall held up the first assault at Kelby.", KELBY + found("Kelby", SENTENCES[:2], 0.08), None),
        ("A June festival in Kelby", KELBY, None),
        ("Snowfall held up the first assault at Kelby.", [], None),
    ],
    ids=[
        "named",
        "short, in other words",
        "a faint rival",
        "not in the title",
        "a common noun",
        "a sibling",
        "no sibling",
        "a headline",
        "another subject",
        "little of the claim",
        "two pages",
        "a caption",
        "nothing found",
    ],
)
def test_only_a_claim_that_is_plainly_about_one_page_costs_a_second_try(claim, candidates, standing):
    page = retold_page(Claim(claim), candidates)
    assert (page and ("named" if page.is_named else "retold")) == standing


class Relevance:
    """Gives each sentence that has the word its logit, and notes which it was asked about."""

    def __init__(self, word, logit=5):
        self.word, self.logit, self.read = word, logit, set()

    def scored(self, cases):
        self.read.update(candidate.sentence.text for case in cases for candidate in case.candidates)
        return [replace(case, relevance={c.sentence: self.of(c.sentence) for c in case.candidates}) for case in cases]

    def of(self, sentence):
        return self.logit if self.word in sentence.text else -5


class Says:
    """Gives every case the same probabilities, by its first sentence."""

    def __init__(self, *probabilities):
        self.probabilities = probabilities

    def judge(self, cases):
        return [Judgement.by_sentence([self.probabilities] + [(0, 0, 1)] * (len(c.candidates) - 1)) for c in cases]


class Finds:
    def __init__(self, candidates):
        self.candidates = candidates

    def retrieve(self, claims):
        return [self.candidates for _ in claims]


def second_try(text, candidates, reranker, says=(1, 0, 0), *, alone=(0, 1, 0), longer=None, judged=False):
    reading = CloseReading(
        reranker, ArithmeticJudge(Says(*says), Says(1, 0, 0)), Says(*alone), longer and Finds(longer)
    )
    case = Case(Claim(text), tuple(candidates) if judged else ())
    return reading.revise([case], [candidates], [Verdict(Label.UNSURE, 0.9, Reason.WEAK_EVIDENCE, ())])[0]


ASSAULT = "Snowfall held up the first assault at Kelby."


@pytest.mark.parametrize(("logit", "sentences"), [(5, len(SENTENCES)), (-5, 8)])
def test_a_named_page_is_reranked_whole_only_if_its_likeliest_sentences_bear_on_the_claim(logit, sentences):
    reranker = Relevance("snowfall", logit)
    second_try(ASSAULT, KELBY[:9], reranker, longer=KELBY + HERRING)
    assert reranker.read == set(SENTENCES[:sentences])


def test_a_short_claim_is_not_read_against_the_same_sentences_again():
    claim = "The army reached Kelby in March."
    assert second_try(claim, KELBY[:3], Relevance("March")).label is Label.SUPPORTED
    assert second_try(claim, KELBY[:3], Relevance("March"), judged=True).label is Label.UNSURE


@pytest.mark.parametrize(
    ("rival", "logit", "supported", "label"),
    [
        (0, 1, 0.6, Label.SUPPORTED),
        (0.04, 5, 0.6, Label.UNSURE),
        (0.04, 1, 0.95, Label.UNSURE),
        (0.04, 5, 0.95, Label.SUPPORTED),
    ],
)
def test_a_page_that_is_in_any_doubt_needs_a_plainly_relevant_sentence_and_surer_models(rival, logit, supported, label):
    candidates = KELBY + found("Kelby", SENTENCES[:1], rival)
    assert second_try(ASSAULT, candidates, Relevance("snowfall", logit), (supported, 0, 1 - supported)).label is label


@pytest.mark.parametrize(
    ("claim", "label"),
    [("Count Orlan captured Ida Moor at Kelby.", Label.SUPPORTED), ("Ida Moor captured Orlan at Kelby.", Label.UNSURE)],
)
def test_a_doubtful_reading_supports_nothing_whose_roles_may_be_swapped(claim, label):
    page = found("Siege of Kelby", ["Count Orlan captured Ida Moor in May."], 1)
    assert second_try(claim, page, Relevance("captured"), (0.6, 0, 0.4)).label is label


@pytest.mark.parametrize(("alone", "label"), [((0, 0.4, 0.6), Label.REFUTED), ((0.5, 0.01, 0.49), Label.UNSURE)])
def test_a_refutation_needs_a_sentence_that_tells_against_the_claim_by_itself(alone, label):
    assert second_try(ASSAULT, KELBY, Relevance("snowfall"), (0, 1, 0), alone=alone).label is label


@pytest.mark.parametrize(
    ("claim", "text"),
    [
        ("The harbour town of Kelby is home to 9,000 people.", "The harbour town is home to 4,000 people."),
        ("Ida Moor dug trenches at Kelby.", "Orlan Moor dug trenches at Kelby."),
        ("The army dug trenches at Kelby.", "Trenches."),
    ],
)
def test_a_second_try_sets_aside_another_time_another_subject_and_a_heading(claim, text):
    sentence, reranker = Sentence("Siege of Kelby", text, date=date(2015, 1, 1)), Relevance("town")
    second_try(claim, [Candidate(sentence, page="Siege of Kelby"), *KELBY], reranker)
    assert reranker.read
    assert text not in reranker.read
