import pytest
from hypothesis import given
from hypothesis import strategies as st

from claimdesk.language.identification import language_of
from claimdesk.language.locales import WITH_MODULES, locale
from claimdesk.language.quantities import quantities
from claimdesk.language.sentences import sentence_spans, split_sentences
from claimdesk.records.languages import KNOWN, language_name, named_languages


@pytest.mark.parametrize(
    ("code", "sentences"),
    [
        ("es", ["El Sr. Pérez vive en EE.UU. desde 2020.", "¿Es verdad?", "¡Sí!", "«Es falso», dijo J. K. Ruiz."]),
        ("pt", ["A Dra. Ana ganhou 1.500,5 reais.", "Fim."]),
        ("fr", ["M. Roux a dit : « C'est faux. »", "Il est parti."]),
        ("de", ["Am 3. Oktober kam Dr. Meier z.B. nach Bonn.", "Es war 2020.", "Es kostete 3 Mio. Euro."]),
        ("pl", ["W 2020 r. było ok. 5 tys. osób.", "Skończyło się w 2021 r.", "To prawda."]),
        ("tr", ["Prof. Dr. Ali 3. doz aşıyı oldu.", "Sonra gitti."]),
        ("ar", ["هل هذا صحيح؟", "قال د. أحمد إن اللقاح آمن.", "انتهى"]),
        ("hi", ["डॉ. सिंह ने कहा।", "यह सच है।"]),
        ("zh", ["这是真的。", "他来了。"]),
    ],
)
def test_sentences_end_where_their_language_ends_them(code, sentences):
    assert split_sentences(" ".join(sentences), code) == sentences


@given(st.sampled_from(WITH_MODULES), st.text(' \n.!?؟।。»«"aZ3د', max_size=60))
def test_only_white_space_lies_outside_the_sentences(code, text):
    spans = list(sentence_spans(text, code))
    assert "".join("".join(text[start:end] for start, end in spans).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("code", "written", "english"),
    [
        ("es", "1.500,5 euros", "1,500.5 euros"),
        ("es", "2,4 mil millones de dólares", "2.4 billion dólares"),
        ("es", "tres billones", "3 trillion"),
        ("es", "veinte mil casos y un 4.2 %", "20000 casos y un 4.2%"),
        ("es", "el 3 de mayo de 2020", "el 3 May 2020"),
        ("es", "Julio Iglesias", "Julio Iglesias"),
        ("pt", "50 mil no Rio de Janeiro", "50 thousand no Rio de Janeiro"),
        ("fr", "2\u202f400 millions €, le 1er mars 2020", "2,400 million euros, le 1 March 2020"),
        ("de", "2024 2.400 Mio. Euro am 03.10.1990", "2024 2,400 million Euro am 03 October 1990"),
        ("de", "eine Billion", "eine trillion"),
        ("tr", "%85,5 ve 3 milyar", "85.5% ve 3 billion"),
        ("ar", "٣٫٥ مليون", "3.5 million"),
        ("hi", "५ करोड़", "5 crore"),
    ],
)
def test_figures_are_rewritten_as_english_has_them(code, written, english):
    assert locale(code).figures_in_english(written) == english


@given(st.sampled_from(["de", "es", "fr", "pt"]), st.integers(3000, 10**11), st.integers(0, 99), st.sampled_from(". "))
def test_a_number_keeps_its_value(code, whole, cents, separator):
    written = f"{whole:,}".replace(",", separator) + f",{cents:02} €"
    (read,) = quantities(locale(code).figures_in_english(written))
    assert (read.value, read.unit) == (float(f"{whole}.{cents:02}"), "euros")


@pytest.mark.parametrize(
    ("text", "unclear"),
    [("1,500 casos", True), ("dos millones quinientos mil", True), ("un millón y medio", True), ("1.500,250", False)],
)
def test_a_number_with_two_readings_is_unclear(text, unclear):
    assert locale("es").has_unclear_figures(text) == unclear


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("es", "las vacunas", "Vacuna"),
        ("de", "den Brücken", "die Brücke"),
        ("pl", "o szczepionkach", "szczepionka"),
        ("ar", "في المدارس", "مدارس"),
        ("it", "vaccini", "vaccino"),
    ],
)
def test_the_forms_of_a_word_are_one_term(code, one, other):
    assert locale(code).terms(one) == locale(code).terms(other) != []


def test_a_hindi_word_is_not_cut_at_its_vowel_signs():
    assert locale("hi").terms("सरकार ने टीका दिया") == ["सरकार", "टीका", "दिया"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Sleipnir tiene ocho patas.", "es"),
        ("The Lord of the Rings es una película.", "es"),
        ("Chile is in debt.", "en"),
        ("Guillermo del Toro died in 1964.", "en"),
        ("O governo não pagou os professores.", "pt"),
        ("Die Regierung hat die Lehrer nicht bezahlt.", "de"),
        ("सरकार हर महीने पैसे दे रही है", "hi"),
        ("1964", "en"),
    ],
)
def test_a_short_text_is_told_among_the_desks_languages_and_others(text, code):
    assert language_of(text, ("en", "es")) == code


def test_languages_are_named_as_people_type_them():
    assert named_languages("EN, es,pt-BR pt_PT") == ("en", "es", "pt")
    with pytest.raises(ValueError, match="'spanish' names no language"):
        named_languages("en,spanish")


def test_every_known_language_has_a_name_and_defaults():
    assert language_name("el") == "Greek"
    for code in KNOWN:
        assert language_name(code).istitle()
        assert locale(code).terms("2020") == ["2020"]
