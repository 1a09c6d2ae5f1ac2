"""A corpus and models that the released version wrote still open."""

import shutil
from pathlib import Path

import pytest

from claimdesk import Checker, Page, Sentence, edit_corpus
from claimdesk.evidence.corpus.search import Corpus

HERE = Path(__file__).parent
CLAIM, EVIDENCE = "Mars has two moons.", "Mars has two moons, Phobos and Deimos."


def test_the_corpus_has_its_pages_and_not_the_removed_one():
    assert Corpus(HERE / "corpus").collections() == {"encyclopedia": 8, "local": 1}


def test_claims_are_verified_against_the_corpus():
    mars, homes = Checker(HERE / "corpus", "fast").verify([CLAIM, "Marrowby built 120 homes in 2025."])
    assert (mars.label, mars.evidence[0].text) == ("SUPPORTED", EVIDENCE)
    assert homes.evidence[0].url == "https://marrowby.example/housing"


def test_the_corpus_can_be_added_to(tmp_path):
    folder = shutil.copytree(HERE / "corpus", tmp_path / "corpus")
    with edit_corpus(folder) as writer:
        writer.add([Page("Venus", "Venus has no moon.")], "planets")
    assert Corpus(folder).collections() == {"encyclopedia": 8, "local": 1, "planets": 1}


def test_the_detector_gives_the_scores_that_it_gave():
    (found,) = Checker(detector=HERE / "detector", claim_threshold=0).detect([CLAIM])
    assert (found.claims[0].factual, found.claims[0].checkworthy) == pytest.approx((0.5355, 0.415), abs=0.02)


@pytest.mark.parametrize("engine", ["fast", "balanced"])
def test_the_verifier_still_decides(engine):
    checker = Checker(HERE / "corpus", engine, verifier=HERE / "verifier")
    (verdict,) = checker.verify([CLAIM])
    assert (verdict.label, verdict.evidence[0].text) == ("SUPPORTED", EVIDENCE)
    assert verdict.model_version != Checker(HERE / "corpus", engine).verify([CLAIM])[0].model_version


def test_the_verifier_still_decides_on_given_evidence():
    claims = [(claim, [Sentence("Mars", EVIDENCE)]) for claim in (CLAIM, "Mars has no moons.")]
    verdicts = Checker(verifier=HERE / "verifier").verify_given(claims)
    assert [verdict.label for verdict in verdicts] == ["SUPPORTED", "REFUTED"]


def test_surface_still_finds_the_evidence_and_its_frame(pipeline):
    (verdict,) = Checker(HERE / "corpus", "surface", surface=HERE / "surface").verify([CLAIM])
    assert (verdict.evidence[0].text, verdict.evidence[0].frames) == (EVIDENCE, ("Cardinal_numbers",))
