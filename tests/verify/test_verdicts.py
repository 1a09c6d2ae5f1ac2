"""The rules for verdicts, with the real models."""

import shutil

import pytest

from claimdesk import Bearing, Checker, Label, Page, Reason, Sentence, edit_corpus
from claimdesk.errors import BadInput, ModelMissing
from claimdesk.inference.model import Model
from claimdesk.inference.spec import SHIPPED

TOWN = Page(
    "Quillport",
    "Quillport is a harbour town in Scotland. It was founded in 1802. The town has 4,200 inhabitants. "
    "It is not served by a railway.",
    url="https://example.org/quillport",
)
OTHERS = [
    Page("Ashby Tower", "Ashby Tower is a lighthouse. Ashby Tower was built in 1871."),
    Page("Lighthouses of the north", "Ashby Tower was built in 1923."),
    Page("Fire at the docks", "A fire on Marguerite Rose injured nine people. The vessel was launched in Norway."),
    Page("Crew recall blaze", "A fire on Marguerite Rose injured four people. It had a crew of 31."),
    Page(
        "Gazette",
        "The trawler Marguerite Rose caught fire in March. It had a crew of 31. The vessel was launched in Spain.",
    ),
    Page("Ida Brandt", "Ida Brandt (born 3 May 1961) is a painter."),
    Page("Ida Lindqvist", "Ida Sofia Lindqvist (born 9 June 1975) is a rower."),
    Page("Mercury (planet)", "Mercury is a planet."),
    Page("Mercury (element)", "Mercury is a chemical element."),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("towns")
    with edit_corpus(folder) as writer:
        writer.add([TOWN, *OTHERS], "towns")
    return folder


def verify(folder, claim, engine=None):
    return Checker(folder, engine).verify([claim])[0]


@pytest.mark.parametrize("engine", ["fast", "balanced"])
@pytest.mark.parametrize(
    ("claim", "label", "deciding"),
    [
        ("Quillport was founded in 1802.", Label.SUPPORTED, "It was founded in 1802."),
        ("Quillport was founded in 1902.", Label.REFUTED, "It was founded in 1802."),
        ("Quillport has 90,000 inhabitants.", Label.REFUTED, "The town has 4,200 inhabitants."),
        ("Quillport is served by a railway.", Label.REFUTED, "It is not served by a railway."),
        ("Quillport is not served by a railway.", Label.SUPPORTED, "It is not served by a railway."),
    ],
)
def test_dates_numbers_and_negation_are_decided_by_a_marked_sentence(folder, engine, claim, label, deciding):
    verdict = verify(folder, claim, engine)
    best = verdict.evidence[0]
    assert (verdict.label, verdict.reason, best.text, best.url) == (label, None, deciding, TOWN.url)
    assert best.bearing is (Bearing.FOR if label is Label.SUPPORTED else Bearing.AGAINST)
    assert verdict.model_version.startswith(engine)


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("Inflation in Chile reached nine percent.", Reason.NO_EVIDENCE),
        ("Quillport has a famous harbour festival.", Reason.WEAK_EVIDENCE),
        ("Quillport was founded in 1802 and has a jazz festival.", Reason.PARTLY_SUPPORTED),
        ("It was founded in 1802.", Reason.NEEDS_CONTEXT),
        ("Ashby Tower was built in 1871.", Reason.CONFLICTING_EVIDENCE),
    ],
)
def test_unsure_names_its_reason(folder, claim, reason):
    verdict = verify(folder, claim)
    assert (verdict.label, verdict.reason) == (Label.UNSURE, reason)


def test_both_sides_of_a_conflict_are_shown(folder):
    sides = {
        item.title: item.bearing
        for item in verify(folder, "Ashby Tower was built in 1923.").evidence
        if "built" in item.text
    }
    assert sides == {"Ashby Tower": Bearing.AGAINST, "Lighthouses of the north": Bearing.FOR}


@pytest.mark.parametrize("claim", ["Mercury is a planet.", "Ida Brandt was born in 1961."])
def test_namesakes_are_no_conflict(folder, claim):
    assert verify(folder, claim).label is Label.SUPPORTED


@pytest.mark.parametrize("country", ["Norway", "Spain"])
def test_pages_conflict_though_they_do_not_repeat_the_name(folder, country):
    assert verify(folder, f"The Marguerite Rose was launched in {country}.").reason is Reason.CONFLICTING_EVIDENCE


def test_pages_that_disagree_over_something_else_refute_nothing(folder):
    assert verify(folder, "The Marguerite Rose had a crew of 31 when it caught fire.").label is not Label.REFUTED


@pytest.mark.parametrize("claim", ["Inflation in Chile reached nine percent.", "Quillport fue fundada en el año 1802."])
def test_no_model_runs_without_evidence_or_on_another_language(folder, monkeypatch, claim):
    run, read = Model.run, []
    monkeypatch.setattr(Model, "run", lambda self, inputs: read.extend(inputs) or run(self, inputs))
    assert (verify(folder, claim).label, read) == (Label.UNSURE, [])


def test_the_large_model_is_loaded_only_once_it_is_needed_and_never_by_the_fast_engine(folder, tmp_path):
    verifier = shutil.copytree(SHIPPED / "verifier", tmp_path / "verifier")
    (verifier / "nli-large" / "model.json").write_text("damaged")
    claim, evidence = "Quillport was founded in 1802.", [Sentence("Quillport", "It was founded in 1802.")]
    balanced, fast = (Checker(folder, engine, verifier=verifier) for engine in ("balanced", "fast"))
    assert balanced.verify([claim])[0].label is fast.verify_given([(claim, evidence)])[0].label is Label.SUPPORTED
    with pytest.raises(ModelMissing, match="nli-large"):
        balanced.verify_given([(claim, evidence)])


def test_a_verdict_does_not_depend_on_its_batch(checker):
    claims = [f"The Eiffel Tower was completed in {year}." for year in range(1880, 1895)] + ["Mars has two moons."]
    for claim, together in zip(claims, checker.verify(claims), strict=True):
        (alone,) = checker.verify([claim])
        assert (alone.label, alone.confidence) == (together.label, pytest.approx(together.confidence, abs=0.02))


def test_evidence_is_at_most_five_sentences_best_first(checker):
    scores = [item.score for item in checker.verify(["The Eiffel Tower is in Paris."])[0].evidence]
    assert (len(scores), scores) == (5, sorted(scores, reverse=True))


def test_a_long_given_text_is_searched_and_not_cut_off(checker):
    text = "Boats came and went all day. " * 400 + "Quillport was founded in 1802."
    (verdict,) = checker.verify_given([("Quillport was founded in 1802.", [Sentence("", text)])])
    assert (verdict.label, verdict.corpus_version) == (Label.SUPPORTED, None)


def test_a_claim_that_leaves_the_models_no_room_is_unsure_and_a_longer_one_is_refused(checker):
    assert checker.verify(["Mars has two moons " + "%$" * 480])[0].label is Label.UNSURE
    with pytest.raises(BadInput, match="1,000"):
        checker.verify(["Mars has two moons " * 100])


@pytest.mark.parametrize(
    "claim", ["Quillport was founded in 1802 and has a jazz festival.", "Quillport has a zoo, but was founded in 1802."]
)
def test_the_part_that_holds_is_marked(folder, claim):
    verdict = verify(folder, claim)
    marked = [item.text for item in verdict.evidence if item.bearing is Bearing.FOR]
    assert (verdict.reason, marked) == (Reason.PARTLY_SUPPORTED, ["It was founded in 1802."])


def test_a_page_that_the_best_sentence_names_is_shown(tmp_path):
    films = [Page(f"Film {n}", f"Film {n} is a film that was directed by a newcomer.") for n in range(10)]
    director = Page("Ida Marsh", "Ida Marsh is a painter from Lisbon.")
    with edit_corpus(tmp_path) as writer:
        writer.add([Page("Low Tide", "Low Tide is a film directed by Ida Marsh."), director, *films], "films")
    evidence = verify(tmp_path, "The film Low Tide was directed by a woman.").evidence
    assert [item.title for item in evidence[:2]] == ["Low Tide", "Ida Marsh"]


@pytest.mark.parametrize(
    ("claim", "swapped"),
    [
        ("The Earth is larger than Mars.", "Mars is larger than the Earth."),
        ("France beat Spain in the final.", "Spain beat France in the final."),
        ("Google bought YouTube.", "YouTube bought Google."),
    ],
)
def test_a_claim_with_its_roles_swapped_is_not_supported(checker, claim, swapped):
    verdicts = checker.verify_given([(text, [Sentence("", claim)]) for text in (claim, swapped)])
    assert [verdict.label for verdict in verdicts] == [Label.SUPPORTED, Label.REFUTED]
