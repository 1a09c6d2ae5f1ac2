from hypothesis import given, settings
from hypothesis import strategies as st

from claimdesk_db.desk import claims, queue
from claimdesk_db.desk.filters import Filters
from support import claims_of, query

WHO = "The WHO declared an emergency."
DOTTED = "The W.H.O. left the U.S. in May."
PRONOUN = "People who smoke told us it is safe."
TRAIN = "A train derailed in Lac-Mégantic."
PLAIN_TRAIN = "Lac Megantic lost 47 people."
GROUPED = "Some 68,000 homes cost £350m."
UNGROUPED = "Tromsø has 68000 residents."
LAKH = "Modi's scheme paid 1,00,000 farmers in 2019/20."
VIRUS = "COVID-19 vaccines are not safe."
SEARCHES = {
    "WHO": {WHO, DOTTED},
    "who": {WHO, DOTTED, PRONOUN},
    "WHO emergency": {WHO},
    "THE WHO DECLARED": {WHO},
    "US": {DOTTED},
    "U.S. left": {DOTTED},
    "Lac-Megantic": {TRAIN, PLAIN_TRAIN},
    "mégantic": {TRAIN, PLAIN_TRAIN},
    "tromso": {UNGROUPED},
    "68000": {GROUPED, UNGROUPED},
    "68,000": {GROUPED, UNGROUPED},
    "100,000": {LAKH},
    "350": {GROUPED},
    "£350m": {GROUPED},
    "Modi": {LAKH},
    "Modi\N{RIGHT SINGLE QUOTATION MARK}s scheme": {LAKH},
    "2019": {LAKH},
    "covid 19": {VIRUS},
    "the vaccine — is it safe?": {VIRUS},
    '"not safe"': {VIRUS},
    "“is safe”": {PRONOUN},
    '"safe vaccines"': set(),
    "safe -covid-19": {PRONOUN},
    "who -WHO": {PRONOUN},
    "train or emergency OR farmer": {TRAIN, WHO, LAKH},
    "?!": set(),
}


def found(database, words):
    with database.transaction() as connection:
        ids = queue.best_claims(connection, queue.Selection.of_claims(Filters(words)), 100)
        return {stored.text for stored in claims.some(connection, ids)}


def test_a_search_finds_words_however_they_are_written(database):
    claims_of(database, WHO, DOTTED, PRONOUN, TRAIN, PLAIN_TRAIN, GROUPED, UNGROUPED, LAKH, VIRUS)
    assert {words: found(database, words) for words in SEARCHES} == SEARCHES


def test_any_text_can_be_searched_for(database):
    claims_of(database, TRAIN)

    @settings(max_examples=50)
    @given(st.text(st.sampled_from("-\"'“\\:&|!(*\0 or") | st.characters()))
    def search(words):
        assert TRAIN in found(database, f"train or {words}")

    search()


def test_claims_stored_before_an_upgrade_are_found_by_their_own_text(upgraded):
    for (text,) in query(upgraded, "SELECT text FROM claim"):
        assert text in found(upgraded, text)
