from dataclasses import replace

import pytest
from sqlalchemy.exc import DBAPIError

from claimdesk.detect.chosen import chosen_claim
from claimdesk.errors import BadInput
from claimdesk.records.documents import Document
from claimdesk_db.desk import triage
from support import claims_of, count, query, review, user


def act(database, action, *arguments):
    with database.transaction() as connection:
        return action(connection, *arguments)


def standing(database):
    rows = query(database, "SELECT text, appearances, state FROM claim")
    return {text: (appearances, state) for text, appearances, state in rows}


def test_a_repeat_lends_its_appearances_until_that_is_undone(database):
    a, b = claims_of(database, "A.", "B.")
    act(database, triage.mark_repeat, b, a, user(database))
    claims_of(database, Document("B.", id="again"), source="wire")
    assert standing(database) == {"A.": (3, "open"), "B.": (2, "repeat")}
    assert query(database, "SELECT sources @> '{wire,test.jsonl}' FROM claim WHERE text = 'A.'") == [(True,)]
    act(database, triage.separate, b, user(database))
    assert standing(database) == {"A.": (1, "open"), "B.": (2, "open")}


def test_repeats_form_no_chain_and_no_ring(database):
    a, b, c, d = claims_of(database, "A.", "B.", "C.", "D.")
    for repeat, original in ((b, a), (c, b), (a, d)):
        act(database, triage.mark_repeat, repeat, original, user(database))
    assert standing(database) == {"A.": (1, "repeat"), "B.": (1, "repeat"), "C.": (1, "repeat"), "D.": (4, "open")}
    with pytest.raises(BadInput, match="a repeat of it"):
        act(database, triage.mark_repeat, d, c, user(database))


def test_a_published_claim_is_neither_reworded_nor_made_a_repeat(database):
    a, b = claims_of(database, "A.", "B.")
    review(database, a, approve=True)
    for change in ((triage.mark_repeat, a, b, user(database)), (triage.reword, a, user(database), chosen_claim("C."))):
        with pytest.raises(BadInput, match="published"):
            act(database, *change)
    assert count(database, "claim") == 2


def test_a_rewording_goes_ahead_keeps_the_appearances_and_can_be_taken_back(database):
    (old,) = claims_of(database, "Mars has 2.")
    new = act(database, triage.reword, old, user(database), chosen_claim("Mars has  two moons."))
    assert standing(database) == {"Mars has 2.": (1, "repeat"), "Mars has two moons.": (1, "open")}
    assert count(database, f"job WHERE subject = {new} AND priority = 1") == 1
    assert act(database, triage.reword, new, user(database), chosen_claim("Mars has 2.")) == old
    assert standing(database) == {"Mars has 2.": (1, "open"), "Mars has two moons.": (0, "repeat")}


def test_an_edit_does_not_count_a_claim_twice(database):
    post = Document("A.", id="1", platform="bluesky")
    claims_of(database, post)
    claims_of(database, replace(post, url="https://example.org"))
    assert standing(database) == {"A.": (1, "open")}


@pytest.mark.parametrize("change", ["DELETE FROM event", "UPDATE event SET kind = ''", "UPDATE review SET rating = ''"])
def test_the_history_is_only_ever_added_to(database, change):
    review(database, *claims_of(database, "A."))
    with pytest.raises(DBAPIError, match="only ever added to"):
        query(database, change)
