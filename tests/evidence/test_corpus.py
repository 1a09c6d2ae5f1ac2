import os
import signal
import subprocess
import weakref

import pytest

from claimdesk import Page, edit_corpus
from claimdesk.errors import BadInput, CorpusMissing
from claimdesk.evidence.corpus.passages import PASSAGE_SENTENCES
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.inference.spec import SHIPPED
from support import eventually

SHORTLISTER = Shortlister.load(SHIPPED / "verifier")


def add(folder, *pages, collection="pages"):
    with edit_corpus(folder) as writer:
        writer.add(pages, collection)
    return Corpus(folder)


def found(corpus, claim):
    return [candidate.sentence for candidate in SHORTLISTER.find(corpus, claim)]


def texts(corpus, claim):
    return {sentence.text for sentence in found(corpus, claim)}


@pytest.mark.parametrize("known_by", [{"id": "7"}, {"url": "https://example.org/a"}, {}])
def test_adding_again_replaces_a_page_by_id_else_url_else_title(tmp_path, known_by):
    add(tmp_path, Page("Pier", "The pier is old.", **known_by))
    corpus = add(tmp_path, Page("New pier" if known_by else "Pier", "The pier is new.", **known_by))
    assert (texts(corpus, "pier"), corpus.collections()) == ({"The pier is new."}, {"pages": 1})


def test_pages_of_one_import_or_of_other_collections_do_not_replace_each_other(tmp_path):
    add(tmp_path, Page("Storm", "A storm hit in May."), Page("Storm", "A storm hit in June."))
    corpus = add(tmp_path, Page("Storm", "A storm hit in July."), collection="other")
    assert (len(texts(corpus, "storm")), corpus.collections()) == (3, {"other": 1, "pages": 2})


def test_an_open_version_does_not_change_and_shares_its_files_with_the_next(tmp_path):
    old = add(tmp_path, Page("Pier", "The pier is old."))
    (store,) = (tmp_path / old.version).glob("*.store")
    new = add(tmp_path, Page("Quay", "The quay is new."))
    assert store.samefile(tmp_path / new.version / store.name)
    add(tmp_path, Page("Dock", "The dock is dry."))
    assert (texts(old, "pier quay"), len(texts(old.latest(), "pier quay dock"))) == ({"The pier is old."}, 3)


def test_a_version_that_is_dropped_does_not_wait_for_the_garbage_collector(tmp_path):
    corpus = add(tmp_path, Page("Pier", "The pier is old."))
    assert texts(corpus, "The Pier is oldd") == {"The pier is old."}
    watched = weakref.ref(corpus)
    del corpus
    assert watched() is None


def test_reading_writes_nothing_so_the_corpus_can_be_mounted_read_only(tmp_path):
    version = tmp_path / add(tmp_path, Page("Pier", "The pier is old.")).version
    for lock in version.glob(".*.lock"):
        lock.unlink()
    before = set(tmp_path.rglob("*"))
    assert texts(Corpus(tmp_path), "pier")
    assert set(tmp_path.rglob("*")) == before


def test_a_killed_import_leaves_the_current_version_whole(tmp_path, start, monkeypatch):
    folder = tmp_path / "corpus"
    monkeypatch.setenv("CLAIMDESK_CORPUS", str(folder))
    version = add(folder, Page("Pier", "The pier is old.")).version
    importer = start("corpus", "add", "-", "--collection", "pages", stdin=subprocess.PIPE)
    importer.stdin.write('{"title": "Pier", "text": "The pier is gone."}\n' * 20_000)
    importer.stdin.flush()
    eventually(lambda: len(list(folder.glob("2*"))) == 2)
    os.kill(importer.pid, signal.SIGKILL)
    importer.wait()
    assert (Corpus(folder).version, texts(Corpus(folder), "pier")) == (version, {"The pier is old."})
    assert add(folder, Page("Quay", "The quay is new.")).collections() == {"pages": 2}


def test_a_collection_or_one_title_can_be_removed(tmp_path):
    add(tmp_path, Page("Pier", "A pier."), Page("Old Pier", "An old pier."))
    add(tmp_path, Page("Pier", "Another pier."), collection="other")
    with edit_corpus(tmp_path) as writer:
        assert (writer.remove("pages", "Pier"), writer.remove("other")) == (1, 1)
    assert texts(Corpus(tmp_path), "pier") == {"An old pier."}
    with pytest.raises(BadInput, match="no collection 'other'"), edit_corpus(tmp_path) as writer:
        writer.remove("other")


def test_a_corpus_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / "current.json").write_text('{"format": 99, "version": "x"}')
    with pytest.raises(CorpusMissing, match="newer"):
        Corpus(tmp_path)


def test_a_sentence_deep_in_a_long_page_is_found_with_its_neighbours(tmp_path):
    sentences = [f"Filler number {n} is here." for n in range(500)]
    sentences[PASSAGE_SENTENCES * 5] = "The lighthouse was painted green."
    best = found(add(tmp_path, Page("Log", " ".join(sentences))), "The lighthouse is green")[0]
    assert (best.before, best.text, best.after) == tuple(sentences[best.position - 1 : best.position + 2])
    assert best.position == PASSAGE_SENTENCES * 5


@pytest.fixture(scope="module")
def encyclopedia(tmp_path_factory):
    return add(
        tmp_path_factory.mktemp("encyclopedia"),
        Page("Mercury (planet)", "Mercury is the planet nearest the Sun. It has no moons."),
        Page("Mercury (element)", "Mercury is a metal. It is liquid at room temperature."),
        Page("Mark Twain", "He was a writer. He was born in Missouri.", aliases=("Samuel Clemens",)),
        Page("Night Harbour", "Night Harbour is a film. It was directed by Ada Quill."),
        Page("Ada Quill", "Ada Quill is a Canadian painter."),
        Page("Report 12 of the survey", "Daily walking lowered blood pressure in older adults."),
        *(Page(f"Person {n}", f"Person {n} was born in Ohio. A Canadian film was directed there.") for n in range(30)),
    )


@pytest.mark.parametrize(
    ("claim", "sentence"),
    [
        ("Mercury is liquid.", "It is liquid at room temperature."),
        ("Mercury has three moons.", "It has no moons."),
        ("Samuel Clemens was born in Ohio.", "He was born in Missouri."),
        ("mark twain was born in ohio", "He was born in Missouri."),
        ("Nigth Harbuor is a novel.", "Night Harbour is a film."),
        ("Night Harbour was directed by a Canadian.", "Ada Quill is a Canadian painter."),
        ("Walking lowers blood pressure.", "Daily walking lowered blood pressure in older adults."),
    ],
)
def test_namesakes_aliases_misspellings_second_hops_and_plain_words(encyclopedia, claim, sentence):
    assert sentence in [each.text for each in found(encyclopedia, claim)[:3]]


@pytest.mark.parametrize("claim", ['title:"x" AND (', "the of and", "🎉", "\\ * ? ~ ^"])
def test_a_claim_is_never_a_query(encyclopedia, claim):
    assert found(encyclopedia, claim) == []
