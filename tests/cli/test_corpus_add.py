"""What an import replaces, and what becomes of an old or damaged corpus."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from claimdesk import Page, edit_corpus
from claimdesk.errors import CorpusMissing
from claimdesk.evidence.corpus.search import Corpus
from claimdesk_cli.main import app
from support import ROOT, run


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CLAIMDESK_CORPUS", str(tmp_path / "corpus"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "corpus"


def corpus(*words):
    return CliRunner().invoke(app, ["corpus", *words], catch_exceptions=False)


def write(name, text, title="Report"):
    Path(name).parent.mkdir(exist_ok=True, parents=True)
    Path(name).write_text(f"id,title,text\n1,{title},{text}\n")
    return name


def replaced_by(*words):
    return json.loads(corpus("add", *words, "--json").stdout)["replaced"]


def texts(folder):
    return sorted(hit.passage.sentences[0] for hit in Corpus(folder).search(["pier"], [], 10))


def test_a_file_replaces_its_own_pages_and_another_files_only_if_asked(folder):
    assert corpus("add", write("2025/reports.csv", "Old pier.")).stdout == "Added 1 page, replacing 0.\n"
    assert "--collection" in corpus("add", write("2026/reports.csv", "New pier.")).stderr
    assert texts(folder) == ["New pier.", "Old pier."]
    assert replaced_by(write("2025/../2026/reports.csv", "Newer pier.", title="Renamed")) == 1
    assert texts(folder) == ["Newer pier.", "Old pier."]
    assert replaced_by(write("all.csv", "One pier."), "--collection", "reports") == 2
    assert texts(folder) == ["One pier."]


def test_a_folder_that_is_filled_anew_keeps_the_pages_of_its_earlier_files(folder):
    write("inbox/a.csv", "Old pier.")
    corpus("add", "inbox")
    Path("inbox/a.csv").unlink()
    write("inbox/b.csv", "New pier.")
    assert (replaced_by("inbox"), replaced_by("inbox"), texts(folder)) == (0, 1, ["New pier.", "Old pier."])


def test_two_pipes_that_both_number_from_one_keep_their_pages(folder):
    for title, text in [("A", "Old pier."), ("B", "New pier."), ("B", "Newer pier.")]:
        with edit_corpus(folder) as writer:
            writer.add_file([Page(title, text, id="1")], "standard-input", None)
    assert texts(folder) == ["Newer pier.", "Old pier."]


def test_a_page_of_no_known_file_is_replaced_only_under_the_same_title(folder):
    with edit_corpus(folder) as writer:
        writer.add([Page("Report", "Old pier.", id="1")], "reports")
    assert replaced_by(write("a/reports.csv", "Other pier.", title="Other")) == 0
    assert replaced_by(write("b/reports.csv", "New pier.")) == 1
    assert texts(folder) == ["New pier.", "Other pier."]


@pytest.mark.parametrize("pointer", [None, "", '{"format": 2}', '{"format": 2, "version": ".."}', "[]"])
def test_a_lost_pointer_loses_no_page(folder, pointer):
    corpus("add", write("a.csv", "First pier."))
    corpus("add", write("b.csv", "Second pier."))
    (folder / "current.json").unlink()
    if pointer is not None:
        (folder / "current.json").write_text(pointer)
    assert texts(folder) == ["First pier.", "Second pier."]
    corpus("add", write("c.csv", "Third pier."))
    assert texts(folder) == ["First pier.", "Second pier.", "Third pier."]


@pytest.mark.parametrize("pattern", ["meta.json", "*.store", "*.term"])
def test_a_damaged_corpus_is_named_and_left_alone_and_the_cure_works(folder, pattern):
    corpus("add", write("a.csv", "First pier."))
    corpus("add", write("b.csv", "Second pier."))
    for file in (folder / Corpus(folder).version).glob(pattern):
        file.write_bytes(file.read_bytes()[:10])
    before = set(folder.rglob("*"))
    for words in (["stats"], ["add", "a.csv"], ["remove", "a"]):
        with pytest.raises(CorpusMissing, match=r"is damaged.*move that folder away"):
            corpus(*words)
    assert set(folder.rglob("*")) == before
    folder.rename("damaged")
    assert (replaced_by("a.csv"), texts(folder)) == (0, ["First pier."])


def test_a_corpus_of_format_1_asks_to_be_added_again_until_it_has_been(folder):
    shutil.copytree(ROOT / "tests/released/corpus", folder)
    corpus("add", write("new.csv", "New pier."))
    assert json.loads((folder / "current.json").read_text())["format"] == 2
    assert "added pages to encyclopedia, local." in corpus("stats").stderr
    verified = run("verify", "-", "--engine", "fast", stdin="Mars has two moons.\nMars is red.\n")
    assert (verified.returncode, verified.stderr.count("Add them again")) == (0, 1)
    corpus("remove", "encyclopedia")
    assert "added pages to local." in corpus("stats").stderr
    corpus("remove", "local")
    assert corpus("stats").stderr == ""
