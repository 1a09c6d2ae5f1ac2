import numpy as np
import pytest

from claimdesk.inference.runtime import Runtime
from claimdesk.match.differences import differences
from claimdesk.match.embedding import Embedder, packed, unpacked
from claimdesk.match.factchecks import FactCheckIndex
from claimdesk.match.repeats import RecentClaims
from claimdesk.settings import load_settings

CHECKED = [
    "Drinking bleach cures the coronavirus.",
    "The Great Wall of China can be seen from the Moon.",
    "Wind turbines cause cancer.",
]


@pytest.fixture(scope="module")
def runtime():
    return Runtime.from_settings(load_settings())


@pytest.fixture(scope="module")
def embed(runtime):
    return Embedder("quick", runtime).embed


def shown(index, embed, *texts):
    return [[match.id for match in matches if match.shown] for matches in index.match(texts, embed(texts))]


def test_a_paraphrase_is_shown_and_a_claim_on_the_same_subject_is_not(runtime, embed):
    index = FactCheckIndex(runtime)
    assert shown(index, embed, CHECKED[0]) == [[]]
    index.add([7, 8, 9], CHECKED, embed(CHECKED))
    texts = ["You can cure #Coronavirus by drinking bleach 😮 https://t.co/x", "Wind turbines are 90 metres tall.", ""]
    assert shown(index, embed, *texts, texts[0]) == [[7], [], [], [7]]


def test_a_fact_check_of_a_known_id_replaces_the_old(runtime, embed):
    index = FactCheckIndex(runtime)
    index.add([7], CHECKED[:1], embed(CHECKED[:1]))
    index.add([7, 9], CHECKED[1:], embed(CHECKED[1:]))
    assert shown(index, embed, *CHECKED) == [[], [7], [9]]


def test_repeats_are_suggested_among_the_recent_claims_only(embed):
    recent, texts = RecentClaims(size=2), ["Mars has two moons.", "Taxes rose by 5%.", "Two moons orbit Mars."]
    vectors = unpacked(map(packed, embed(texts)))
    np.testing.assert_allclose(vectors, embed(texts), atol=1e-3)
    recent.add([1, 2], vectors[:2])
    assert [list(found) for found in recent.alike([2, 3], vectors[1:])] == [[], [1]]
    recent.add([2, 3], vectors[1:])
    assert recent.alike([3], vectors[2:]) == [{}]


@pytest.mark.parametrize(
    ("claim", "other", "expected"),
    [
        ("Growth was -5% in May.", "Growth was 5% in June.", ["-5%", "5%", "May", "June"]),
        ("Smith didn't vote.", "Jones did vote.", ["Smith", "Jones", "a negation"]),
        ("It cost $2 million.", "It cost $2 billion.", ["million", "billion"]),
        ("The city has 1,000 buses.", "There are 1000 buses in the city.", []),
    ],
)
def test_a_changed_number_date_name_or_negation_is_named(claim, other, expected):
    assert differences(claim, other) == expected
