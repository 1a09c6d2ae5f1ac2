"""Calibration and the last model's training, through the command, on a few claims."""

import json
import shutil

import numpy as np

from claimdesk import Bearing, Checker, Label, Sentence
from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.inference.model import load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED
from claimdesk.settings import load_settings
from claimdesk.training import in_context, quoted_cases, reranker
from claimdesk.training.cases import LabelledCase
from claimdesk.training.datasets import Datasets
from claimdesk.training.linear import logistic
from claimdesk.training.real_cases import RealCases
from claimdesk.training.recipes import train_verifier
from claimdesk.verify.layout import lay_out
from support import run, write_rows


def public_sets(folder):
    towns = {f"Town {name}": 1800 + 7 * number for number, name in enumerate("Ash Elm Fir Oak Yew Bay".split())}
    pages = [{"title": t, "sentences": [f"{t} is a port.", f"{t} was founded in {y}."]} for t, y in towns.items()]
    claims = []
    for town, year in towns.items():
        evidence = [[{"title": town, "text": f"{town} was founded in {year}."}]]
        claims += [
            {"claim": f"{town} was founded in {year}.", "label": "SUPPORTED", "evidence": evidence},
            {"claim": f"{town} was founded in {year + 50}.", "label": "REFUTED", "evidence": evidence},
            {"claim": f"{town} is a famous port.", "label": "UNSURE", "evidence": []},
        ]
    given = [claim for claim in claims if claim["evidence"]]
    sets = {"fever/tune": claims, "fever/pages": pages, "given/revisions_train": given, "given/snippets_train": given}
    sets["fever/train"] = claims
    sets |= {"fever/train_pages": pages, "wikipedia/articles-0": [{"title": "Port", "text": "A port has ships."}]}
    sets |= {"detection/claimbuster_train": [], "scifact/train": [], "scifact/pages": pages}
    for name, rows in sets.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_rows(folder / f"{name}.jsonl", rows)
    return folder


def test_calibration_is_fitted_anew_for_each_model_and_serves(tmp_path, sample_folder):
    out = shutil.copytree(SHIPPED / "verifier", tmp_path / "verifier")
    (out / "calibration.json").unlink()
    options = "--data", public_sets(tmp_path / "data"), "--out", out, "--part", "calibration", "--share", 0.05
    finished = run("train", "verifier", *options)
    assert finished.returncode == 0, finished.stderr
    assert set(json.loads((out / "calibration.json").read_text())["verdicts"]) == {"nli-tiny", "nli-small", "nli-base"}
    verdicts = Checker(sample_folder, verifier=out).verify(["Mars has two moons.", "Mars has no moons."])
    assert [verdict.label for verdict in verdicts] == [Label.SUPPORTED, Label.REFUTED]


def test_no_page_that_is_kept_back_is_trained_on(tmp_path):
    data = Datasets(public_sets(tmp_path / "data"), tmp_path / "work")
    kept_back, trained = (RealCases.read(data, kept_back=kept).written for kept in (True, False))
    assert 0.05 < len(kept_back) / len(trained) < 0.2
    assert {case.first for case in kept_back}.isdisjoint(case.first for case in trained)


def test_quoted_cases_take_their_sentences_from_the_public_sets(tmp_path, monkeypatch):
    ships, oak = Sentence("Port", "A port has ships."), Sentence("Town Oak", "Town Oak is a port.")
    present, absent = map(quoted_cases.fingerprint, (ships, Sentence("Port", "A port has cranes.")))
    written = {"claim": "Ports have no vessels.", "label": "REFUTED", "by": [0]}
    found = {"quote": quoted_cases.fingerprint(oak), "label": "UNSURE", "by": []}
    write_rows(
        tmp_path / "finds.jsonl",
        [{"quotes": [present], "claims": [written, found]}, {"quotes": [absent], "claims": [written]}],
    )
    monkeypatch.setattr(quoted_cases, "QUOTED", tmp_path)
    ((_, cases),) = quoted_cases.quoted_passages(Datasets(public_sets(tmp_path / "data"), tmp_path), ["finds"])
    assert cases == [
        LabelledCase("Ports have no vessels.", Label.REFUTED, ((ships, Bearing.AGAINST),)),
        LabelledCase(oak.text, Label.UNSURE, ((ships, Bearing.CONTEXT),)),
    ]


def test_the_reranker_learns_which_sentence_of_a_page_settles_a_claim(tmp_path, monkeypatch):
    port, founded = (Sentence("Town Oak", text) for text in ("Town Oak is a port.", "Town Oak was founded in 1821."))
    claim = "Town Oak is about two centuries old."
    claims = [{"claim": claim, "label": "SUPPORTED", "by": [0]}, {"claim": "Oak is big.", "label": "UNSURE", "by": [0]}]
    write_rows(tmp_path / "finds.jsonl", [{"quotes": [quoted_cases.fingerprint(founded)], "claims": claims}] * 60)
    monkeypatch.setattr(quoted_cases, "QUOTED", tmp_path)
    monkeypatch.setattr(reranker, "QUOTED_THEMES", ["finds"])
    data, runtime = Datasets(public_sets(tmp_path / "data"), tmp_path), Runtime.from_settings(load_settings())
    pairings = list(reranker.pairings(data, Shortlister.load(SHIPPED / "verifier"), share=1))
    assert {(p.claim, p.sentence.text) for p in pairings if p.decides} == {(claim, founded.text)}
    assert port.text in {p.sentence.text for p in pairings if not p.decides}

    out = shutil.copytree(
        SHIPPED / "verifier", tmp_path / "verifier", ignore=shutil.ignore_patterns("reranker", "nli*")
    )
    train_verifier(data, out, runtime, ["reranker"], share=1)
    assert (out / "reranker/adapter.safetensors").exists()
    model = load_model(out / "reranker", runtime)
    layouts = lay_out(model.vocabulary, [(claim, [founded]), (claim, [port])], claim_first=True)
    deciding, other = (logits[0] for logits, *_ in model.run([layout.tokens for layout in layouts]))
    assert deciding > other + 1


def test_the_context_model_learns_from_passages_in_order_and_doubts_only_its_own_cases(tmp_path, monkeypatch):
    founded = Sentence("Town Oak", "Town Oak was founded in 1821.")
    trap, sound = (
        {"claim": "Oak is the oldest port.", "label": "UNSURE"},
        {"claim": "Oak is old.", "label": "SUPPORTED"},
    )
    written = {"title": "Elm", "sentences": ["Elm was a port.", "It has silted up."], "claims": [sound]}
    write_rows(tmp_path / "own.jsonl", [{"quote": quoted_cases.fingerprint(founded), "claims": [trap]}, written])
    monkeypatch.setattr(in_context, "EXAMPLES", tmp_path)
    data = Datasets(public_sets(tmp_path / "data"), tmp_path)
    readings = in_context.readings(data, Shortlister.load(SHIPPED / "verifier"), share=1)
    (doubted,) = (reading for reading in readings if reading.label is Label.UNSURE)
    assert [sentence.text for sentence in doubted.sentences] == ["Town Oak is a port.", founded.text]
    assert {reading.label for reading in readings} == set(Label)

    out = shutil.copytree(SHIPPED / "verifier", tmp_path / "verifier", ignore=shutil.ignore_patterns("nli-context"))
    train_verifier(data, out, Runtime.from_settings(load_settings()), ["context"], share=1)
    assert (out / "nli-context/adapter.safetensors").exists()


def test_a_fit_gives_the_share_of_times_that_an_answer_was_right():
    features, labels = [[1]] * 100 + [[-1]] * 100, [0] * 80 + [2] * 20 + [0] * 30 + [2] * 70
    probabilities = logistic(features, labels, 3).probabilities(np.array([[1.0], [-1.0]]))
    np.testing.assert_allclose(probabilities, [[0.8, 0, 0.2], [0.3, 0, 0.7]], atol=0.02)
