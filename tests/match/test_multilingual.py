"""Fact-checks across languages, with the real models."""

import pytest

from claimdesk.inference.encoder import Encoder
from claimdesk.match.embedding import DeskEmbedder, Embedder
from claimdesk.match.factchecks import FactCheckIndex
from claimdesk.match.multilingual import MultilingualIndex
from claimdesk.match.ngrams import NgramIndex, closest_passage
from claimdesk.records.documents import FactCheck
from claimdesk.records.matches import Relation

CLAIMS = [
    "Drinking hot water with lemon cures cancer.",
    "The Tarn Bridge collapsed and killed 40 people.",
    "Los inmigrantes reciben un coche gratis del Gobierno.",
    "Die Masernimpfung verursacht Autismus bei Kindern.",
    "الحكومة تلغي الامتحانات في جميع المدارس",
]


@pytest.fixture(scope="module")
def shown(checker):
    languages = ("en", "es", "pt", "de", "ar")
    index, embed = FactCheckIndex(checker.runtime, languages), DeskEmbedder(checker.runtime, languages).embed
    index.add(range(len(CLAIMS)), list(map(FactCheck, CLAIMS)), Embedder("quick", checker.runtime).embed(CLAIMS))
    return lambda text: [(one.id, one.relation) for one in index.match(embed([text]))[0] if one.shown]


@pytest.mark.parametrize(
    ("text", "id"),
    [
        ("Beber água quente com limão cura o câncer.", 0),
        ("Immigrants get a free car from the government.", 2),
        ("Masernimpfungen verursachen bei Kindern Autismus!", 3),
    ],
)
def test_a_claim_finds_its_factcheck_in_any_language(shown, text, id):
    assert shown(text) == [(id, Relation.SAME)]


def test_an_arabic_claim_finds_its_factcheck_in_other_words(shown):
    assert [id for id, _ in shown("ألغت الحكومة الامتحانات في كل المدارس")] == [4]


@pytest.mark.parametrize(
    "text", ["Beber água quente com limão não cura o câncer.", "El puente Tarn se derrumbó y mató a 400 personas."]
)
def test_a_denial_or_another_figure_is_not_the_same_claim(shown, text):
    assert [relation for _, relation in shown(text)] in ([], [Relation.RELATED])


@pytest.mark.parametrize("text", ["El Gobierno subió el precio de la gasolina.", "Die Kinder haben heute schulfrei."])
def test_a_claim_on_another_matter_shows_nothing(shown, text):
    assert shown(text) == []


def test_a_post_that_only_shares_an_article_is_matched_by_the_headline_in_its_link(checker):
    index = MultilingualIndex(checker.runtime, ("en", "es", "de"))
    index.put(range(len(CLAIMS)), list(map(index.worded, CLAIMS)))
    post = index.worded("Noch Fragen? https://blog.example/2026/masernimpfung-macht-kinder-autistisch/?ref=a-b-c-d")
    ((best, *_),) = index.find([post], Encoder(checker.runtime).embed(["Noch Fragen?"]), order_all=False)
    assert (post.text, best.row) == ("Noch Fragen? masernimpfung macht kinder autistisch", 3)


def test_the_passage_of_a_long_post_is_the_one_with_the_claim():
    post = f"{'Bitte teilt das alle. ' * 30}Die Masernimpfung macht Kinder krank. {'Danke euch allen. ' * 30}"
    passage = closest_passage(post, CLAIMS[3], 20)
    assert ("Masernimpfung macht Kinder" in passage, len(passage.split())) == (True, 20)
    assert closest_passage("Kurz und gut.", CLAIMS[3], 20) == "Kurz und gut."


def test_a_replaced_text_is_found_by_its_new_words_only():
    index = NgramIndex()
    for row, text in [(0, "Impfpflicht für Lehrer"), (1, "Steuern steigen"), (0, "Bargeldverbot kommt")]:
        index.put(row, text, "de")
        assert index.overlaps(text).argmax() == row
    assert not index.overlaps("Impfpflicht").any()
    assert index.overlaps("Verbot von Bargeld")[0] > 0


def test_kept_vectors_survive_a_write_that_was_cut_short(checker, request):
    encoder, kind = Encoder(checker.runtime), "test"
    first = encoder.embed_once(["uno", "dos"], kind)
    (file,) = (one for one in (checker.runtime.cache / "vectors").glob(f"{kind}-*") if one.suffix != ".lock")
    request.addfinalizer(file.unlink)
    file.write_bytes(file.read_bytes()[:-100])
    again = encoder.embed_once(["tres", "dos", "uno"], kind)
    assert again[:0:-1] == pytest.approx(first, abs=0.01)
    assert (encoder.embed_once(["tres"], kind) == again[:1]).all()
