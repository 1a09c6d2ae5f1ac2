import numpy as np
import pytest

from claimdesk.inference.runtime import Runtime
from claimdesk.match.differences import differences, differing_words
from claimdesk.match.embedding import DeskEmbedder, Embedder, packed, unpacked
from claimdesk.match.factchecks import FactCheckIndex
from claimdesk.match.relations import RelationJudge
from claimdesk.match.words import WordIndex
from claimdesk.records.documents import FactCheck
from claimdesk.settings import load_settings

CHECKED = [
    "Drinking bleach cures the coronavirus.",
    "The Great Wall of China can be seen from the Moon.",
    "Wind turbines cause cancer.",
]
FACTCHECKS = list(map(FactCheck, CHECKED))


@pytest.fixture(scope="module")
def runtime():
    return Runtime.from_settings(load_settings())


@pytest.fixture(scope="module")
def embed(runtime):
    return Embedder("quick", runtime).embed


@pytest.fixture(scope="module")
def shown(runtime):
    embed = DeskEmbedder(runtime).embed
    return lambda index, *texts: [[one.id for one in matches if one.shown] for matches in index.match(embed(texts))]


def test_a_paraphrase_is_shown_and_a_claim_on_the_same_subject_is_not(runtime, embed, shown):
    index = FactCheckIndex(runtime)
    assert shown(index, CHECKED[0]) == [[]]
    index.add([7, 8, 9], FACTCHECKS, embed(CHECKED))
    texts = ["You can cure #Coronavirus by drinking bleach 😮 https://t.co/x", "Wind turbines are 90 metres tall.", ""]
    assert shown(index, *texts, texts[0]) == [[7], [], [], [7]]


def test_a_fact_check_of_a_known_id_replaces_the_old(runtime, embed, shown):
    index = FactCheckIndex(runtime)
    index.add([7], FACTCHECKS[:1], embed(CHECKED[:1]))
    index.add([7, 9], FACTCHECKS[1:], embed(CHECKED[1:]))
    assert shown(index, *CHECKED) == [[], [7], [9]]


def test_the_careful_model_reads_only_what_could_be_shown(runtime, embed, shown, monkeypatch):
    index, read, original = FactCheckIndex(runtime), [], Embedder.embed
    index.add([7, 8, 9], FACTCHECKS, embed(CHECKED))
    texts = ["Wind turbines are noisy.", "Wind turbines give people cancer."]
    embedded = DeskEmbedder(runtime).embed(texts)
    monkeypatch.setattr(Embedder, "embed", lambda self, texts: read.extend(texts) or original(self, texts))
    index.match(embedded)
    assert read == [texts[1], CHECKED[2]]


def test_a_rare_word_counts_for_more_and_a_replaced_row_for_nothing():
    index = WordIndex()
    for row, text in [(0, "tax rise"), (1, "tax cut"), (2, "fuel ban"), (3, ""), (2, "tax fraud")]:
        index.put(row, text.split())
        assert index.scores(["fuel"]).any() == (text in ("fuel ban", ""))
    rise, cut, fraud, empty = index.scores(["tax", "cut", "unknown"])
    assert cut > 2 * rise == 2 * fraud > empty == 0


def test_a_stored_vector_is_all_but_the_same(embed):
    vectors = embed(CHECKED)
    np.testing.assert_allclose(unpacked(map(packed, vectors)), vectors, atol=1e-3)


@pytest.mark.parametrize(
    ("claim", "other", "expected"),
    [
        ("Growth was -5% in May.", "Growth was 5% in June.", ["-5%", "5%", "May", "June"]),
        ("Smith didn't vote.", "Jones did vote.", ["Smith", "Jones", "a negation"]),
        ("It cost $2 million.", "It cost $2 billion.", ["$2 million", "$2 billion"]),
        ("It cost £190m.", "It cost £190bn.", ["£190m", "£190bn"]),
        ("Crime fell in 2019.", "Crime rose in 2020.", ["2019", "2020", "fell", "rose"]),
        ("It is a mile long.", "It is 1.6 km long.", []),
        ("The city has 1,000 buses.", "There are 1000 buses in the city.", []),
    ],
)
def test_a_changed_number_date_name_or_negation_is_named(claim, other, expected):
    assert differences(claim, other) == expected


def test_related_claims_are_told_apart_by_their_few_other_words():
    found = differing_words("The MMR vaccine prevents measles.", "The MMR vaccine causes autism.")
    assert found == ["prevents", "causes", "measles", "autism"]


RELATIONS = [
    ("Two moons orbit Mars.", "Mars has two moons.", "same"),
    ("You can cure #Coronavirus by drinking bleach 😮", "Drinking bleach cures the coronavirus.", "same"),
    ("The Eiffel Tower was finished in 1925.", "The Eiffel Tower was completed in 1925.", "same"),
    ("Wake up, people: those wind farms by the school are giving us cancer!", "Wind turbines cause cancer.", "same"),
    ("Harbour Bank paid no tax at all.", "Harbour Bank paid no tax in 2018.", "same"),
    ("The new hospital cost £190 million.", "The new hospital cost £190m.", "same"),
    ("Violent crime in Leeds fell last year.", "Violent crime in Leeds rose last year.", "opposite"),
    (
        "Unemployment has gone down under this government.",
        "Unemployment has increased under this government.",
        "opposite",
    ),
    ("The MMR vaccine doesn't cause autism.", "The MMR vaccine causes autism.", "opposite"),
    ("The senator paid income tax.", "The senator never paid income tax.", "opposite"),
    ("Mara Quill voted against the housing bill.", "Mara Quill voted for the housing bill.", "opposite"),
    ("The new hospital cost £190m.", "The new hospital cost £190bn.", "related"),
    ("The MMR vaccine prevents measles.", "The MMR vaccine causes autism.", "related"),
    ("The flu vaccine causes autism.", "The MMR vaccine causes autism.", "related"),
    ("Doctors now admit that the flu jab gives small children autism.", "The MMR vaccine causes autism.", "related"),
    ("Leeds closed the Heron Bridge after engineers found deep cracks.", "Leeds closed the Tarn Bridge.", "related"),
    ("Violent crime fell in 2019.", "Violent crime rose in 2021.", "related"),
    ("Violent crime in Leeds fell last year.", "Violent crime in Bristol rose last year.", "related"),
    ("Harbour Bank bought Tarn Mutual.", "Tarn Mutual bought Harbour Bank.", "related"),
    ("The mayor was arrested.", "The mayor was arrested for selling ballots.", "related"),
    ("The mayor was arrested for selling ballots.", "The mayor was arrested.", "related"),
]


def test_a_match_is_the_same_claim_its_opposite_or_only_related(runtime):
    pairs = [(claim, checked) for claim, checked, _ in RELATIONS]
    assert [
        (*pair, found) for pair, found in zip(pairs, RelationJudge(runtime).relate(pairs), strict=True)
    ] == RELATIONS
