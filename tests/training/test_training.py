import random

import pytest
from safetensors.torch import load_file
from torch.nn.functional import cross_entropy

from claimdesk import Checker, Label
from claimdesk.detect.scoring import CAREFUL_FOLDER, LABELS
from claimdesk.inference.spec import ModelSpec
from claimdesk.inference.tokens import Tokens
from claimdesk.settings import load_settings
from claimdesk.training import detector_sentences, loop
from claimdesk.training.counterfactuals import counterfactual, denial
from claimdesk.training.datasets import Datasets
from claimdesk.training.detector import DETECTOR, QUICK, Example, teach_detector, train_detector
from claimdesk.training.sentences import LabelledSentence
from support import json_lines, run, write_rows


@pytest.fixture(scope="module")
def base():
    return DETECTOR.spec.base_folder(load_settings().models)


def test_a_desk_teaches_the_detector_its_own_labels_and_evaluates_it(tmp_path, monkeypatch):
    # The opposite of what the shipped one says, so only training can explain the result.
    file = tmp_path / "labels.csv"
    file.write_text("text,factual\n" + "What a lovely day it is,yes\nMars has two moons,no\n" * 40)
    assert json_lines(run("evaluate", "detect", file, "--json").stdout)[0]["factual_accuracy"] == 0
    assert run("train", "detector", file, "--out", tmp_path / "model").returncode == 0
    monkeypatch.setenv("CLAIMDESK_DETECTOR", str(tmp_path / "model"))
    monkeypatch.setenv("CLAIMDESK_CACHE", str(tmp_path / "cache"))
    assert json_lines(run("evaluate", "detect", file, "--json").stdout)[0]["factual_accuracy"] == 1


def test_every_round_of_the_detectors_recipe_runs_and_the_result_serves(base, tmp_path, monkeypatch):
    data, folder = tmp_path / "data", tmp_path / "model"
    article = "Mars is a planet. It has two small moons, which were both discovered in the summer of 1877."
    for name, row in {
        "detection/claimbuster_train": {"text": "Taxes rose by 4 percent.", "factual": True, "checkworthy": True},
        "fever/train": {"claim": "Mars has two moons."},
        "wikipedia/articles-1": {"text": article},
    }.items():
        (data / name).parent.mkdir(parents=True)
        write_rows(data / f"{name}.jsonl", [row])
    read_all = detector_sentences.read_sentences

    def one_of_each_topic(file):
        return list({sentence.topic: sentence for sentence in read_all(file)}.values())

    monkeypatch.setattr(detector_sentences, "read_sentences", one_of_each_topic)
    monkeypatch.setenv("CLAIMDESK_CACHE", str(tmp_path / "cache"))

    train_detector(Datasets(data, tmp_path / "work"), [], base, folder)

    assert {path.name for path in folder.iterdir()} == {"model.json", "adapter.safetensors", CAREFUL_FOLDER}
    quick, careful = ModelSpec.read(folder), ModelSpec.read(folder / CAREFUL_FOLDER)
    assert (quick.labels, quick.layers, careful.labels, careful.layers) == (LABELS, QUICK.spec.layers, LABELS, None)
    (found,) = Checker(detector=folder, claim_threshold=0).detect(["Mars has two moons."])
    assert [claim.text for claim in found.claims if claim.topic] == ["Mars has two moons."]


def test_a_run_that_is_cut_off_resumes_to_the_same_weights(base, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    spec = DETECTOR.spec.model_copy(update={"layers": 2})
    recipe = loop.Recipe(spec, rank=2, learning_rate=1e-3, batch_size=1, frozen_layers=1)
    examples, seen = [Example(Tokens([101, 2000 + n, 102]), (True, None)) for n in range(6)], []

    def loss(outputs, piece):
        seen.append(piece)
        if len(seen) == 4:
            raise KeyboardInterrupt
        return cross_entropy(outputs[0], outputs[0].new_zeros(len(piece)).long())

    with pytest.raises(KeyboardInterrupt):
        loop.fit(recipe, base, examples, loss, tmp_path / "resumed")
    loop.fit(recipe, base, examples, loss, tmp_path / "resumed")
    assert len(seen) == len(examples) + 1
    loop.fit(recipe, base, examples, loss, tmp_path / "whole")
    resumed, whole = (load_file(tmp_path / name / "adapter.safetensors") for name in ("resumed", "whole"))
    assert all(resumed[name].equal(whole[name]) for name in whole)


@pytest.mark.parametrize("seed", range(20))
def test_an_edited_year_is_labelled_by_whether_claim_and_evidence_still_agree(seed):
    edit = counterfactual("Quill opened during 1802.", "The port of Quill opened in 1802.", random.Random(seed))
    assert "1802" not in edit.evidence
    assert edit.label is (Label.SUPPORTED if edit.claim[-5:] in edit.evidence else Label.REFUTED)


@pytest.mark.parametrize(
    ("claim", "denied"),
    [
        ("Quill is a port.", "Quill is not a port."),
        ("Quill is not a port.", None),
        ("Quill is a port and a spa.", None),
        ("Quill is where Ada was born.", None),
    ],
)
def test_a_claim_is_denied_only_where_not_plainly_reverses_it(claim, denied):
    assert denial(claim) == denied


def test_the_judge_is_taught_a_desks_reviews_and_the_result_serves(tmp_path, sample_corpus, checker):
    moons = [[{"title": "Mars", "text": "It has two small moons."}]]
    rows = [
        {"claim": "Mars has no moons.", "label": "REFUTED", "evidence": moons},
        {"claim": "Mars is lovely in spring.", "label": "UNSURE", "evidence": []},
        {"claim": "Mars has three moons.", "label": "REFUTED", "evidence": []},
    ]
    trained = run("train", "verifier", write_rows(tmp_path / "labels.jsonl", rows), "--out", tmp_path / "taught")
    assert "learnt from 2 of 3" in trained.stderr
    taught = Checker(sample_corpus, verifier=tmp_path / "taught")
    (verdict,), (shipped,) = (one.verify(["Mars has two moons."]) for one in (taught, checker))
    assert (verdict.label, verdict.model_version != shipped.model_version) == ("SUPPORTED", True)


def test_a_desk_teaches_the_detector_its_priorities_and_claims_stay_claims(tmp_path):
    taken, dismissed = "Hull beat Leeds 2-0 on Saturday.", "The flu jab has paralysed thousands of children."
    rows = [LabelledSentence(taken, None, None, priority=1), LabelledSentence(dismissed, None, None, priority=0)]
    teach_detector(rows * 24, DETECTOR.spec.base_folder(load_settings().models), tmp_path / "model")
    found = Checker(detector=tmp_path / "model", cache=tmp_path).detect([taken, dismissed])
    (sport,), (health,) = (detection.claims for detection in found)
    assert sport.priority > 0.8 > 0.2 > health.priority
    assert (sport.topic, health.topic) == ("sport", "health")
