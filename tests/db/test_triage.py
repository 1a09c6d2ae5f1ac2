from dataclasses import replace

import pytest
from sqlalchemy.exc import DBAPIError

from claimdesk.detect.chosen import chosen_claim
from claimdesk.errors import BadInput
from claimdesk.records.documents import Document
from claimdesk_db.database import Database
from claimdesk_db.desk import approvals, repeats, rewording, triage
from support import claims_of, count, query, review, user


def act(database, action, *arguments):
    with database.transaction() as connection:
        return action(connection, *arguments)


def standing(database):
    rows = query(database, "SELECT text, appearances, state FROM claim")
    return {text: (appearances, state) for text, appearances, state in rows}


def test_a_repeat_lends_its_appearances_until_that_is_undone(database):
    a, b = claims_of(database, "A.", "B.")
    act(database, repeats.mark, b, a, user(database))
    claims_of(database, Document("B.", id="again"), source="wire")
    assert standing(database) == {"A.": (3, "open"), "B.": (2, "repeat")}
    assert query(database, "SELECT sources @> '{wire,test.jsonl}' FROM claim WHERE text = 'A.'") == [(True,)]
    act(database, rewording.separate, b, user(database))
    assert standing(database) == {"A.": (1, "open"), "B.": (2, "open")}


def test_repeats_form_no_chain_and_no_ring(database):
    a, b, c, d = claims_of(database, "A.", "B.", "C.", "D.")
    for repeat, original in ((b, a), (c, b), (a, d)):
        act(database, repeats.mark, repeat, original, user(database))
    assert standing(database) == {"A.": (1, "repeat"), "B.": (1, "repeat"), "C.": (1, "repeat"), "D.": (4, "open")}
    with pytest.raises(BadInput, match="a repeat of it"):
        act(database, repeats.mark, d, c, user(database))


def test_a_published_claim_is_neither_reworded_nor_made_a_repeat(database):
    a, b = claims_of(database, "A.", "B.")
    review(database, a, approve=True)
    for change in ((repeats.mark, a, b, user(database)), (rewording.reword, a, user(database), chosen_claim("C."))):
        with pytest.raises(BadInput, match="published"):
            act(database, *change)
    assert count(database, "claim") == 2


def test_a_rewording_goes_ahead_keeps_the_appearances_and_can_be_taken_back(database):
    (old,) = claims_of(database, "Mars has 2.")
    new = act(database, rewording.reword, old, user(database), chosen_claim("Mars has  two moons."))
    assert standing(database) == {"Mars has 2.": (1, "repeat"), "Mars has two moons.": (1, "open")}
    assert count(database, f"job WHERE subject = {new} AND priority = 1") == 1
    assert act(database, rewording.reword, new, user(database), chosen_claim("Mars has 2.")) == old
    assert standing(database) == {"Mars has 2.": (1, "open"), "Mars has two moons.": (0, "repeat")}


def test_undoing_a_repeat_takes_its_own_repeats_back(database):
    a, b, c = claims_of(database, "A.", "B.", "C.")
    for repeat, original in ((c, b), (b, a)):
        act(database, repeats.mark, repeat, original, user(database))
    act(database, rewording.separate, b, user(database))
    assert standing(database) == {"A.": (1, "open"), "B.": (2, "open"), "C.": (1, "repeat")}


def test_undoing_a_repeat_restores_a_rewording_a_return_and_a_dismissal(database):
    ann, (a, reworded, returned, dismissed) = user(database), claims_of(database, "A.", "B.", "C.", "D.")
    reworded = act(database, rewording.reword, reworded, ann, chosen_claim("Better."))
    act(database, approvals.send_back, returned, ann, review(database, returned), "")
    act(database, triage.dismiss, [dismissed], ann)
    before = standing(database)
    for id in (reworded, returned, dismissed):
        act(database, repeats.mark, id, a, ann)
    for id in (reworded, returned, dismissed):
        act(database, rewording.separate, id, ann)
    assert standing(database) == before


def test_undoing_a_rewording_leaves_no_empty_claim_and_brings_the_review_back(database):
    (old,) = claims_of(database, "Mars has 2.")
    review(database, act(database, rewording.reword, old, user(database), chosen_claim("Mars has two moons.")))
    act(database, rewording.separate, old, user(database))
    assert standing(database) == {"Mars has 2.": (1, "draft"), "Mars has two moons.": (0, "repeat")}


def test_a_live_claim_does_not_vanish_into_a_dismissed_one(database):
    ann, (live, dismissed) = user(database), claims_of(database, "Mars has 2.", "Mars has two moons.")
    act(database, triage.dismiss, [dismissed], ann)
    for change in (
        (repeats.mark, live, dismissed, ann),
        (rewording.reword, live, ann, chosen_claim("Mars has two moons.")),
    ):
        with pytest.raises(BadInput, match="dismissed"):
            act(database, *change)


def test_repeats_from_before_an_upgrade_are_undone_to_what_they_were(released_url, request):
    for change in (
        "UPDATE claim SET repeat_of = 11, state = 'repeat' WHERE id IN (4, 21)",
        """INSERT INTO event (claim_id, user_id, kind, details) VALUES (21, 1, 'repeats', '{"other": 4}'),
            (4, 1, 'repeats', '{"other": 11}')""",
    ):
        query(Database(released_url), change)
    database = request.getfixturevalue("upgraded")

    def after_undoing(id):
        act(database, rewording.separate, id, user(database))
        return query(database, "SELECT state, repeat_of FROM claim WHERE id IN (4, 19, 21, 24) ORDER BY id")

    assert after_undoing(4) == [("returned", None), ("repeat", 24), ("repeat", 4), ("open", None)]
    after_undoing(21)
    assert after_undoing(19) == [("returned", None), ("open", None), ("dismissed", None), ("repeat", 19)]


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
