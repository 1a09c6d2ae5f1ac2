import re
import socket
import subprocess
import sys
from typing import get_args

import pytest

from claimdesk.readers.recognition import FORMATS
from claimdesk.settings import Settings
from claimdesk.verify.engines import CASCADES
from claimdesk_cli import options
from claimdesk_cli.commands import serving
from claimdesk_db.jobs.queues import QUEUES
from support import ROOT, json_lines, real_input, run, write_rows


def test_help_imports_nothing_heavy():
    code = "import sys, claimdesk_cli.main; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"numpy", "sqlalchemy", "celery", "pydantic", "flask"}.isdisjoint(loaded)


def test_the_choices_on_the_command_line_are_those_of_the_library():
    assert set(get_args(options.EngineName)) == {*CASCADES, "surface"}
    assert set(get_args(options.FormatName)) == set(FORMATS)
    assert set(serving.Queue) == set(QUEUES)


def test_every_setting_is_documented():
    documented = set(re.findall(r"`CLAIMDESK_(\w+)`", (ROOT / "docs/settings.md").read_text()))
    assert documented == {name.upper() for name in Settings.model_fields}


@pytest.mark.parametrize(
    ("words", "variables", "cure"),
    [
        (["check", "--text", "Mars has two moons."], {}, "claimdesk corpus add"),
        (["status"], {}, "claimdesk up"),
        (["worker", "--queue", "detection"], {}, "claimdesk up"),
        (["detect", "absent.csv"], {}, "There is no file absent.csv"),
        (
            ["detect", "--text", "x"],
            {"CLAIMDESK_MODELS": "absent", "CLAIMDESK_CACHE": "empty"},
            "claimdesk models fetch",
        ),
        (["detect", "--text", "x"], {"CLAIMDESK_DEVICE": "cuda:99"}, "CLAIMDESK_DEVICE=cpu"),
        (["detect", "--text", "x"], {"CLAIMDESK_THREADS": "many"}, "CLAIMDESK_THREADS"),
    ],
)
def test_what_is_missing_is_one_message_with_its_cure(words, variables, cure, monkeypatch, tmp_path):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    result = run(*words, cwd=tmp_path)
    assert result.returncode == 1
    assert cure in result.stderr.splitlines()[-1]
    assert "Traceback" not in result.stderr


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Choose another --port" in run("up", "--port", taken.getsockname()[1]).stderr


@pytest.mark.parametrize("words", [["check"], ["verify", "file", "--text", "x"], ["verify", "-", "--engine", "x"]])
def test_a_wrong_call_exits_with_2(words):
    assert run(*words).returncode == 2


def test_each_row_is_answered_in_order_with_its_own_id(sample_corpus, tmp_path):
    rows = [{"id": 2**70, "claim": "Mars has two moons."}, {"id": "b", "claim": " "}, {"text": "The Earth is flat."}]
    result = run("verify", write_rows(tmp_path / "claims.jsonl", rows), "--json")
    answers = [(row["id"], row.get("verdict")) for row in json_lines(result.stdout)]
    assert (result.returncode, answers) == (1, [(2**70, "SUPPORTED"), ("b", None), (None, "REFUTED")])
    assert "line 2: The claim is empty." in result.stderr


def test_detect_gives_offsets_into_the_text():
    (row,) = json_lines(run("detect", "-", "--json", stdin='{"text": "🎉 Hello! Mars has two moons."}').stdout)
    assert [row["text"][claim["start"] : claim["end"]] for claim in row["claims"]] == ["Mars has two moons."]


def test_a_post_cannot_send_escape_sequences_to_the_terminal():
    assert (
        "\x1b" not in run("detect", "-", stdin='{"id": "\\u001b[2J", "text": "Mars has \\u001b[31m two moons."}').stdout
    )


def test_given_evidence_decides_without_a_corpus(tmp_path):
    claim = "Quillport was founded in 1802."
    rows = [
        {"claim": claim, "evidence": [[{"title": "Quillport", "text": "The town was founded in 1802."}]]},
        {"claim": claim, "evidence": "Quillport was founded in 1955."},
        {"claim": claim, "evidence": []},
    ]
    result = run("verify", write_rows(tmp_path / "claims.jsonl", rows), "--given", "--json")
    assert [row["verdict"] for row in json_lines(result.stdout)] == ["SUPPORTED", "REFUTED", "UNSURE"]


def test_a_corpus_is_added_searched_counted_and_removed(tmp_path):
    pages = write_rows(
        tmp_path / "towns.jsonl", [{"title": t, "text": f"{t} has a pier."} for t in ("Quill", "Ash")] + [{}]
    )
    added = run("corpus", "add", pages, "--json")
    assert (added.returncode, json_lines(added.stdout)) == (1, [{"added": 2, "replaced": 0, "rejected": 1}])
    assert run("corpus", "search", "ash pier", "--limit", 1).stdout == "Ash: Ash has a pier.\n"
    assert run("corpus", "remove", "towns", "--title", "Ash").returncode == 0
    assert json_lines(run("corpus", "stats", "--json").stdout)[0]["collections"] == {"towns": 1}


def test_evaluate_agrees_with_fevers_own_scorer():
    actual, predictions = (real_input(f"fever_scorer/{name}.jsonl.gz") for name in ("actual", "predictions"))
    (scores,) = json_lines(run("evaluate", "verify", actual, "--predictions", predictions, "--json").stdout)
    official = {"fever_score": 0.3257, "accuracy": 0.5209, "precision": 0.1044, "recall": 0.4422, "f1": 0.1689}
    assert {name: scores[name] for name in official} == official


def test_evaluate_runs_on_fevers_own_files(tmp_path):
    lines = "0\tQuill is a town .\n1\t\n2\tIt was founded in 1802 .\t1802\t1802"
    run(
        "corpus",
        "add",
        write_rows(tmp_path / "wiki-001.jsonl", [{"id": "Quill_-LRB-town-RRB-", "text": "", "lines": lines}]),
    )
    claim = {
        "claim": "Quill was founded in 1802.",
        "label": "SUPPORTS",
        "evidence": [[[1, 2, "Quill_-LRB-town-RRB-", 2]]],
    }
    (scores,) = json_lines(run("evaluate", "verify", write_rows(tmp_path / "dev.jsonl", [claim]), "--json").stdout)
    assert (scores["fever_score"], scores["precision"]) == (1, 0.5)


def test_the_example_of_the_python_api_runs(tmp_path):
    example, _ = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    printed = subprocess.run([sys.executable, "-c", example], capture_output=True, text=True, check=True, cwd=tmp_path)
    assert printed.stdout == "Mars has two moons. SUPPORTED It has two moons.\nREFUTED\nSUPPORTED\n"
