"""Verdicts in other languages, with the real models."""

import subprocess
import sys
from datetime import UTC, date, datetime

import pytest

from claimdesk import Checker, Claim, Page, edit_corpus
from claimdesk.inference.encoder import Encoder
from claimdesk.language.quantities import quantities
from claimdesk.records.evidence import Bearing, Sentence
from claimdesk.records.verdicts import Label, Reason
from claimdesk.verify.dictionary import Dictionary
from claimdesk.verify.gloss import Glosser

NOW, RECENT, OLD = datetime(2026, 6, 1, tzinfo=UTC), date(2026, 5, 1), date(2012, 5, 1)
PAGES = [
    Page(
        "Orla Tunnel",
        "The Orla Tunnel opened in 1971. The Orla Tunnel is 3,200 metres long. The Orla Tunnel cost $1.5 billion.",
        date=RECENT,
    ),
    Page("Brenna Steel", "Ivo Marsh claimed that Brenna Steel bribed a judge in 2020.", date=RECENT),
    Page("Kesh Harbour", "Kesh Harbour is a town in Ireland. Nora Vale is the mayor of Kesh Harbour.", date=OLD),
    Page(
        "Lucía Ferrán",
        "Lucía Ferrán es una escritora chilena. Lucía Ferrán vendió 2,5 millones de libros en 2019. "
        "Según sus rivales, Lucía Ferrán copió una novela francesa.",
        date=RECENT,
        language="es",
    ),
    Page(
        "Halden Werke",
        "Die Halden Werke wurden 1921 gegründet. Die Halden Werke sollen giftigen Müll vergraben haben.",
        date=RECENT,
        language="de",
    ),
]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("corpus")
    with edit_corpus(folder) as writer:
        writer.add(PAGES, "pages")
    return Checker(folder, "fast", languages="en,es,pt,fr,de,ar")


def verdict_on(desk, text):
    return desk.verify([Claim(text, NOW)])[0]


@pytest.mark.parametrize(
    ("claim", "label", "evidence"),
    [
        ("El túnel Orla se inauguró en 1971.", Label.SUPPORTED, "The Orla Tunnel opened in 1971."),
        ("Le tunnel Orla a ouvert en 1998.", Label.REFUTED, "The Orla Tunnel opened in 1971."),
        ("Lucía Ferrán es de Chile y escribe.", Label.SUPPORTED, "Lucía Ferrán es una escritora chilena."),
        ("Die Halden Werke wurden 1960 gegründet.", Label.REFUTED, "Die Halden Werke wurden 1921 gegründet."),
    ],
)
def test_a_claim_is_judged_by_english_pages_and_by_its_own_languages(desk, claim, label, evidence):
    verdict = verdict_on(desk, claim)
    assert verdict.label is label
    assert evidence in [item.text for item in verdict.evidence if item.bearing is not Bearing.CONTEXT]


@pytest.mark.parametrize(
    ("claim", "label"),
    [
        ("El túnel Orla costó 1.500 millones de dólares.", Label.SUPPORTED),
        ("El túnel Orla costó 1,5 billones de dólares.", Label.REFUTED),
        ("O túnel Orla tem mais de 3 km de comprimento.", Label.SUPPORTED),
        ("Der Orla Tunnel ist 3.200 Kilometer lang.", Label.REFUTED),
        ("Lucía Ferrán vendió menos de un millón de libros en 2019.", Label.REFUTED),
    ],
)
def test_figures_are_compared_by_arithmetic(desk, claim, label):
    verdict = verdict_on(desk, claim)
    assert verdict.label is label
    assert verdict.working or label is Label.SUPPORTED


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("Brenna Steel sobornó a un juez en 2020.", Reason.ONLY_ALLEGED),
        ("Lucía Ferrán copió una novela francesa.", Reason.ONLY_ALLEGED),
        ("Die Halden Werke haben giftigen Müll vergraben.", Reason.ONLY_ALLEGED),
        ("Nora Vale est la maire de Kesh Harbour.", Reason.OUTDATED_EVIDENCE),
        ("Nora Vale gobierna Kesh Harbour.", Reason.OUTDATED_EVIDENCE),
        ("Lucía Ferrán vendió 2,5 millones de libros en 2023.", Reason.OTHER_PERIOD),
        ("Es una escritora chilena.", Reason.NEEDS_CONTEXT),
        ("Elle a ouvert en 1971.", Reason.NEEDS_CONTEXT),
        ("El túnel Orla mide 3,200 metros.", Reason.UNSUPPORTED_LANGUAGE),
    ],
)
def test_the_rules_for_verdicts_hold(desk, claim, reason):
    verdict = verdict_on(desk, claim)
    assert (verdict.label, verdict.reason) == (Label.UNSURE, reason)


@pytest.mark.parametrize(
    ("written", "figure"),
    [("1,5 billones de dólares", "1.5 trillion dollars"), ("7 kg", "7 kg"), ("40 reales", "40 reales")],
)
def test_a_gloss_never_changes_a_scale_or_a_unit(checker, written, figure):
    (gloss,) = Glosser(Dictionary(Encoder(checker.runtime))).gloss([f"Orla tiene {written}"], "es")
    assert quantities(gloss.text)[0].unit == quantities(figure)[0].unit
    assert quantities(gloss.text)[0].value == quantities(figure)[0].value


def test_another_subjects_page_decides_nothing(desk):
    assert verdict_on(desk, "El túnel Vanta se inauguró en 1998.").label is Label.UNSURE


def test_a_language_without_measured_verdicts_gets_evidence_only(desk):
    verdict = verdict_on(desk, "افتتح نفق أورلا في عام 1971")
    assert (verdict.label, verdict.reason) == (Label.UNSURE, Reason.UNSUPPORTED_LANGUAGE)
    assert verdict.evidence[0].text == "The Orla Tunnel opened in 1971."


def test_given_evidence_may_be_in_either_language(desk):
    claim = "Marte tiene dos lunas."
    given = ["Mars has two moons, Phobos and Deimos.", "Marte no tiene ninguna luna."]
    verdicts = desk.verify_given([(claim, [Sentence("", text)]) for text in given])
    assert [verdict.label for verdict in verdicts] == [Label.SUPPORTED, Label.REFUTED]


def test_a_desk_with_english_alone_loads_nothing_for_other_languages(sample_corpus):
    program = """
import sys
from claimdesk import Checker
from claimdesk.inference import model
load, loaded = model._load, []
model._load = lambda folder, *others: loaded.append(str(folder)) or load(folder, *others)
checker = Checker(engine="fast")
checker.check(["La Torre Eiffel está en París.", "The Eiffel Tower is in Paris."])
print(checker.verify(["La Torre Eiffel está en París y se terminó en 1889."])[0].reason)
print(len(loaded) > 0, any("multilingual" in folder for folder in loaded), "scipy" in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == ["unsupported language", "True False False"]
