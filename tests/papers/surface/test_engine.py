"""The shipped engine, and the paper's experiments on a few claims."""

import sys

import pytest

from claimdesk import Bearing, Checker, Label, Reason, Sentence
from claimdesk.errors import ModelMissing
from claimdesk.papers.surface.training.framenet import FrameNet, Instance
from claimdesk.papers.vectors import load_pipeline
from support import json_lines, run, write_rows

CLAIM = "The Eiffel Tower was completed in 1889."


@pytest.fixture(scope="module")
def surface(pipeline, sample_folder):
    return Checker(sample_folder, "surface")


def test_a_verdict_carries_the_engine_s_name_and_the_shared_frames(surface):
    (verdict,) = surface.verify([CLAIM])
    best = verdict.evidence[0]
    assert verdict.model_version.startswith("surface-")
    assert (best.title, best.bearing is Bearing.CONTEXT) == ("Eiffel Tower", verdict.label is Label.UNSURE)
    assert any("1889" in item.text and item.frames for item in verdict.evidence)


def test_without_a_page_or_a_subject_it_is_unsure(surface):
    verdicts = surface.verify(["Quillport is not a town.", "It was not completed in 1889."])
    assert [(v.label, v.reason) for v in verdicts] == [
        (Label.UNSURE, Reason.NO_EVIDENCE),
        (Label.UNSURE, Reason.NEEDS_CONTEXT),
    ]


def test_it_judges_given_sentences(surface):
    some, none = surface.verify_given([("Ada died in 1852.", [Sentence("", "She died in London.")]), (CLAIM, [])])
    assert ([item.frames for item in some.evidence], none.reason) == ([("Death",)], Reason.NO_EVIDENCE)


def test_a_missing_pipeline_is_one_sentence_with_its_cure(monkeypatch, sample_folder):
    load_pipeline.cache_clear()
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ModelMissing, match="python -m spacy download en_core_web_md"):
        Checker(sample_folder, "surface").verify([CLAIM])


def test_exemplars_leave_out_the_full_text_documents(tmp_path):
    def sentence(text):
        target = '<annotationSet><layer name="Target"><label start="3" end="5"/></layer></annotationSet>'
        return f"<sentence><text>{text}</text>{target}</sentence>"

    units = '<lu ID="1" name="run.v" frameName="Motion"/><lu ID="2" name="run_(something).v" frameName="Leadership"/>'
    files = {
        "luIndex": units,
        "fulltext/a": sentence("No run ."),
        "lu/lu1": sentence("We run.") + sentence("No run."),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.xml").write_text(f'<root xmlns="urn:framenet">{content}</root>')
    framenet = FrameNet(tmp_path)
    lexicon = framenet.lexicon([Instance("I run it.", 2, 5, "run.v", "Leadership")])
    assert lexicon == {"run.v": {"Leadership": 1, "Motion": 0}}
    assert list(framenet.exemplars(lexicon)) == [Instance("We run.", 3, 6, "run.v", "Motion")]


def test_one_command_gives_the_tables_and_the_figure_from_fever_s_own_files(pipeline, sample_corpus, tmp_path):
    labels = ["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"]
    rows = [
        {
            "claim": f"The Eiffel Tower is {n} years old.",
            "label": labels[n % 3],
            "evidence": [[[1, 2, "Eiffel_Tower", 0]]],
        }
        for n in range(15)
    ]
    claims = write_rows(tmp_path / "claims.jsonl", rows)
    options = "--out", tmp_path / "out", "--long-corpus", sample_corpus, "--epochs", 1, "--json"
    finished = run("paper", "surface", claims, claims, *options)
    assert finished.returncode == 0, finished.stderr
    results = json_lines(finished.stdout)
    plain = [row for row in results if not row["filtered"]]
    assert [sum(row["table"] == table for row in plain) for table in ("train", "dev", "mapping", "grid")] == [
        6,
        8,
        2,
        24,
    ]
    assert {row["recall"] for row in plain if row["table"] == "dev" and "Verifier" in row["model"]} == {1}
    assert (tmp_path / "out/grid.png").read_bytes().startswith(b"\x89PNG")
