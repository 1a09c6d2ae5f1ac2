import random

import pytest
from safetensors.torch import load_file
from torch.nn.functional import cross_entropy

from claimdesk import Checker, Label
from claimdesk.inference.tokens import Tokens
from claimdesk.settings import load_settings
from claimdesk.training import loop
from claimdesk.training.counterfactuals import counterfactual
from claimdesk.training.detector import DETECTOR, Example, LabelledSentence, train_detector


@pytest.fixture(scope="module")
def base():
    return DETECTOR.spec.base_folder(load_settings().models)


def test_a_trained_detector_can_be_set_as_the_detector(base, tmp_path):
    # The opposite of what the shipped one says, so only training can explain the result.
    sentences = [LabelledSentence("Good morning all", True, True), LabelledSentence("Mars has two moons", False, False)]
    train_detector(sentences * 300, base, tmp_path / "model")
    found = Checker(detector=tmp_path / "model", cache=tmp_path).detect([sentence.text for sentence in sentences])
    assert [len(detection.claims) for detection in found] == [1, 0]


def test_a_run_that_is_cut_off_resumes_to_the_same_weights(base, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    recipe = loop.Recipe(DETECTOR.spec, rank=2, learning_rate=1e-3, batch_size=1, frozen_layers=5)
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
