import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimdesk import Page, Sentence, edit_corpus
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.inference.spec import SHIPPED
from claimdesk.papers.surface.annotator import Annotator
from claimdesk.papers.surface.embedding import Embedding
from claimdesk.papers.surface.pages import AnnotatedPage, AnnotatedPages, Line
from claimdesk.papers.surface.retrieval import Ranking, into_lead, retrieve


@pytest.fixture(scope="module")
def annotator(pipeline):
    return Annotator(SHIPPED / "surface")


def line(text, *frames):
    return Line(Sentence("T", text), frozenset(frames))


@pytest.mark.parametrize(
    ("text", "frame", "not_frame"),
    [
        ("She was born in Leeds.", "Being_born", "Giving_birth"),
        ("The festival took place in June.", "Event", "Taking"),
        ("The soldiers fired rockets at the enemy.", "Shoot_projectiles", "Firing"),
    ],
)
def test_frames_come_from_words_and_phrases_in_their_context(annotator, text, frame, not_frame):
    assert annotator.annotate([text])[0].frames & {frame, not_frame} == {frame}


def test_frame_sentences_come_first_and_leads_take_turns():
    a, b, c, d = line("a"), line("b", "Death"), line("c"), line("d", "Death", "Age", "Food")
    pool, shared = retrieve("x", frozenset({"Death", "Age"}), [AnnotatedPage([a, b], []), AnnotatedPage([c, d], [])])
    assert (pool.framed, pool.lead, pool.take(1, 2)) == ([d, b], [a, c, b, d], [d, a, c])
    assert shared == {b: {"Death"}, d: {"Death", "Age"}}


def test_the_mapping_is_the_best_in_all_and_not_the_greedy_one():
    outside, lead = [line("a b c"), line("a b"), line("z")], [line("a b c x"), line("c"), line("y")]
    assert into_lead(outside, lead) == {outside[0]: lead[1], outside[1]: lead[0]}


def test_a_sentence_outside_the_lead_is_shown_as_its_partner_in_the_lead():
    lead, later = [line("a town"), line("his end came in Rome")], line("he died in Rome", "Death")
    pages, frames = [AnnotatedPage(lead, [later])], frozenset({"Death"})
    assert retrieve("x", frames, pages)[1] == {lead[1]: frames}
    assert retrieve("x", frames, pages, mapped=False)[1] == {later: frames}


@given(*[st.lists(st.integers(0, 12), unique=True)] * 2, st.integers(0, 6), st.integers(0, 6))
def test_k_and_m_take_that_many_different_sentences(framed, lead, k, m):
    taken = Ranking(framed, lead).take(k, m)
    assert taken == framed[:k] + [item for item in lead if item not in framed[:k]][:m]


def test_entities_find_their_pages_and_each_page_is_annotated_once(annotator, tmp_path):
    titles = ["Hush (2016 film)", "Hush (band)", "Mike Flanagan", "Mike Flanagan Street", "Film"]
    with edit_corpus(tmp_path) as writer:
        writer.add([Page(title, sentences=("It is known.",) * 60, lead=2) for title in titles], "pages")
    annotated, corpus, claim = (
        AnnotatedPages(annotator),
        Corpus(tmp_path),
        "Hush (2016 film) was directed by Mike Flanagan.",
    )
    entities = annotator.annotate([claim])[0].entities
    pages = annotated.named(corpus, claim, entities)
    assert [(p.lead[0].sentence.title, len(p.lead), len(p.body)) for p in pages] == [
        (titles[0], 2, 58),
        (titles[2], 2, 58),
    ]
    assert annotated.named(corpus, claim, entities)[0] is pages[0]


def test_a_text_is_the_mean_of_its_words_beyond_the_title(tmp_path):
    (file := tmp_path / "vectors.txt").write_text("quill 9 9\nport 1 2\nports 3 4\n")
    vectors, lengths = Embedding(str(file), 1).of([("Quill: port, ports.", "Quill"), ("port", ""), ("Quill", "Quill")])
    assert (vectors[:, :2].tolist(), lengths.tolist()) == ([[2, 3], [1, 2], [0, 0]], [2, 1, 0])
    assert vectors[0, 2:].all()
    assert vectors[0, 2:].tolist() == vectors[1, 2:].tolist()
