import pytest

from claimdesk import edit_corpus
from claimdesk.evidence.corpus.passages import with_languages
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.records.evidence import Page

PAGES = [
    Page("Madrid", "Madrid is the capital of Spain. It has many museums."),
    Page("Madrid", "Madrid es la capital de España. ¿Y su alcalde? El Sr. Ruiz inauguró los museos.", id="es"),
]


@pytest.fixture
def corpus(tmp_path):
    with edit_corpus(tmp_path) as writer:
        writer.add(with_languages(PAGES, ("en", "es")), "cities")
    return Corpus(tmp_path)


def found(corpus, text):
    return [hit.passage for hit in corpus.search(corpus.terms(text), corpus.mentions(text), 5)]


def test_a_search_finds_the_pages_of_its_own_language_by_their_stems(corpus):
    assert [passage.language for passage in found(corpus, "the capital Madrid")] == ["en"]
    (passage,) = found(corpus.in_language("es"), "inauguraron un museo")
    assert (passage.language, passage.sentences[2]) == ("es", "El Sr. Ruiz inauguró los museos.")


def test_a_desk_with_english_alone_looks_at_no_page():
    assert with_languages(PAGES, ("en",)) is PAGES
