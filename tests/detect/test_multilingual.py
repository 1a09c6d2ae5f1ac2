"""Detection in other languages, with the real encoder."""

import pytest

from claimdesk import Checker
from claimdesk.language.identification import language_of
from claimdesk.records.claims import Stance, Topic
from claimdesk.records.documents import Document


@pytest.fixture(scope="module")
def desk():
    return Checker(languages="en,es,ar,de,it")


@pytest.mark.parametrize(
    ("language", "chatter", "claim"),
    [
        ("es", "¡Feliz lunes a todos, amigos!", "La vacuna del sarampión mató a 300 niños en Perú."),
        ("ar", "أتمنى لكم يوما سعيدا يا أصدقائي!", "قتل لقاح الحصبة 300 طفل في اليمن."),
        ("de", "Ich wünsche euch einen schönen Tag!", "Am 3. Mai starben in Köln 300 Kinder an der Masernimpfung."),
        ("it", "Buona giornata a tutti voi, amici!", "Il vaccino contro il morbillo ha ucciso 300 bambini in Sicilia."),
    ],
)
def test_a_post_gives_its_claim_and_not_its_chatter(desk, language, chatter, claim):
    text = f"{chatter} {claim} 😱 https://example.org/x #viral"
    (found,) = desk.detect([Document(text, author="@luz")])
    (only,) = found.claims
    assert (found.language, found.english, found.skipped) == (language, False, False)
    assert (only.text, text[only.start : only.end], only.claimant) == (claim, claim, "@luz")
    assert (only.topic, only.needs_context) == (Topic.HEALTH, False)


def test_a_rumour_comes_before_a_result_in_sport(desk):
    rumour, result = desk.detect(
        ["El Gobierno de Chile oculta que las vacunas causan cáncer.", "El Sevilla ganó 3-0 al Getafe en la Liga."]
    )
    assert rumour.claims[0].priority > 2 * result.claims[0].priority


def test_a_speakers_claim_is_theirs_and_leans_on_its_document(desk):
    (found,) = desk.detect(
        ["ANA RUIZ: Nosotros bajamos el paro un 20 % el año pasado.\nLUIS GIL: Eso me parece fatal."]
    )
    claim = found.claims[0]
    assert (claim.claimant.lower(), claim.stance, claim.needs_context) == ("ana ruiz", Stance.ASSERTS, True)


def test_a_hashtag_that_ends_a_sentence_stays_in_it(desk):
    (found,) = desk.detect(["En 2021 murieron 4.000 personas por la #gripe_aviar #salud"])
    assert found.claims[0].text == "En 2021 murieron 4.000 personas por la gripe aviar"


def test_english_is_read_as_at_an_english_desk(desk, checker):
    texts = ["Mara Quill said that the Tarn Bridge opened in 1964. It cost $4 million.", "Good morning!"]
    assert desk.detect(texts) == checker.detect(texts)


def test_a_language_that_is_off_is_skipped_even_if_it_is_english():
    texts = ["The vaccine killed 300 children in Peru.", "O governo não pagou os professores de São Paulo em 2020."]
    found = Checker(languages="es").detect(texts)
    assert [(one.language, one.skipped, one.claims) for one in found] == [("en", True, ()), ("pt", True, ())]


def test_turning_a_language_on_skips_no_english_post():
    assert language_of("The MMR vaccine causes autism.", ("en", "pt")) == "en"
