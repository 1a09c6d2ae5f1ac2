import shutil
from zipfile import ZipFile

import pytest

from claimdesk import Page, edit_corpus
from claimdesk.evidence.corpus.search import Corpus
from claimdesk_db.database import Database
from claimdesk_db.reports import changes
from support import ROOT, count, query, run


@pytest.fixture
def corpus(home):
    return shutil.copytree(ROOT / "tests/released/corpus", home / "corpus")


@pytest.fixture
def saved(upgraded, corpus, tmp_path):
    assert run("backup", tmp_path / "desk.zip").returncode == 0
    return tmp_path / "desk.zip"


def move_to(monkeypatch, home, database_url=""):
    monkeypatch.setenv("CLAIMDESK_HOME", str(home))
    monkeypatch.setenv("CLAIMDESK_DATABASE_URL", database_url)


def test_a_second_backup_is_fresh_private_and_restores_whole(
    saved, upgraded, corpus, unmigrated_url, tmp_path, monkeypatch
):
    with edit_corpus(corpus) as writer:
        writer.add([Page("Venus", "Venus has no moon.")], "planets")
    query(upgraded, "UPDATE claim SET changed = changed + 1000000000")  # as on a server that has run for long
    exported = run("export", "--json").stdout
    assert run("backup", saved).returncode == 0
    assert (saved.stat().st_mode & 0o777, list(tmp_path.glob(".desk*"))) == (0o600, [])

    move_to(monkeypatch, tmp_path / "new", unmigrated_url)
    assert run("restore", saved).stdout == "Restored the database.\nRestored the corpus.\n"
    assert run("export", "--json").stdout == exported
    restored = Corpus(tmp_path / "new/corpus")
    assert (restored.version, restored.collections()["planets"]) == (Corpus(corpus).version, 1)
    with Database(unmigrated_url).transaction() as connection:
        assert len(changes.since(connection, "7-999999999999-1", 100).changed) == count(upgraded, "claim")


def test_a_home_that_is_not_running_is_restored_and_backed_up(saved, tmp_path, monkeypatch):
    move_to(monkeypatch, tmp_path / "new")
    assert run("restore", saved).returncode == 0
    assert run("backup", tmp_path / "again.zip").stdout.startswith("Saved the database and the corpus")
    assert sorted(ZipFile(tmp_path / "again.zip").namelist()) == sorted(ZipFile(saved).namelist())
    assert not (tmp_path / "new/postgres/postmaster.pid").exists()


def test_nothing_is_overwritten(saved, upgraded, corpus, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Mine.")
    assert ("no backup" in run("backup", notes).stderr, notes.read_text()) == (True, "Mine.")
    assert "not empty" in run("restore", saved).stderr
    assert "Move that folder away" in run("restore", saved, "--corpus-only").stderr
    shutil.rmtree(corpus)
    assert run("restore", saved, "--corpus-only").returncode == 0
    assert Corpus(corpus).collections() == {"encyclopedia": 8, "local": 1}


def test_a_backup_that_fails_leaves_the_last_one(saved, corpus):
    before = saved.read_bytes()
    next(corpus.glob("*/meta.json")).write_text("")
    assert ("damaged" in run("backup", saved).stderr, saved.read_bytes()) == (True, before)


def test_a_damaged_backup_restores_nothing(saved, unmigrated_url, tmp_path, monkeypatch):
    move_to(monkeypatch, tmp_path / "new", unmigrated_url)
    whole = saved.read_bytes()
    for damaged in (whole[:-100], whole[:5000] + bytes(100) + whole[5100:]):
        saved.write_bytes(damaged)
        assert "is damaged" in run("restore", saved).stderr
    assert count(Database(unmigrated_url), "pg_tables WHERE schemaname = 'public'") == 0
