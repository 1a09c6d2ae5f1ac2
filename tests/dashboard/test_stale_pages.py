"""An action says what it was based on, and is refused with an explanation if that has changed."""

import pytest

from pages import Tab
from rumours import one_story
from support import claims_of, count, query, review


def test_a_review_that_was_just_sent_back_is_not_published(client, eve, database, claim):
    review(database, 1)
    stale = Tab(eve, "/claims/1")
    Tab(client, "/claims/1").fill(note="Cite a source.").press("Send back")
    assert "ann sent the review of claim 1 back" in stale.press("Approve and publish").problem
    assert (stale.status, client.get("/exports/claimreview").json) == (409, [])


def test_a_review_that_was_revised_meanwhile_is_not_published_and_the_note_is_kept(client, ben, database, claim):
    review(database, 1)
    approving, returning = Tab(client, "/claims/1"), Tab(client, "/claims/1").fill(note="Too harsh.")
    Tab(ben, "/claims/1").fill(rating="True").press("Save review")
    assert "ben saved a review" in approving.press("Approve and publish").problem
    assert (returning.press("Send back").status, returning["note"]) == (409, "Too harsh.")


def test_a_review_is_not_published_under_a_name_that_the_editor_did_not_see(client, eve, database, claim):
    review(database, 1)
    stale = Tab(client, "/claims/1")
    Tab(eve, "/settings").fill(publisher="The Courier").press("Save")
    assert "now publishes as The Courier" in stale.press("Approve and publish").problem
    assert stale.press("Approve and publish").text("latest") == "False Published"


def test_a_second_rewording_does_not_take_the_appearances_of_the_first(client, ben, database, claim):
    stale = Tab(ben, "/claims/1").fill(wording="The Moon is all cheddar.")
    Tab(client, "/claims/1").fill(wording="The Moon consists of cheese.").press("Check again")
    review(database, 2, approve=True)
    assert stale.press("Check again").status == 409
    assert "The Moon is all cheddar." in stale.text()
    assert query(database, "SELECT id, appearances FROM claim WHERE repeat_of IS NULL") == [(2, 1)]
    assert "is published" in stale.press("Undo the repeat").problem


def test_a_claim_that_a_colleague_took_meanwhile_is_neither_dismissed_nor_taken(client, ben, database, claim):
    dismissing, taking = Tab(client, "/claims/1"), Tab(client, "/claims/1").fill(assignee="ann")
    writing = Tab(client, "/claims/1").fill(rating="False")
    Tab(ben, "/claims/1").fill(assignee="ben").press("Assign")
    assert "ben assigned claim 1 to ben" in dismissing.press("Dismiss").problem
    assert taking.press("Assign").status == 409
    assert writing.press("Save review").status == 200


def test_a_wording_that_has_been_reviewed_meanwhile_is_not_marked(client, database):
    one_story(database, "Mars has two moons.", "Two moons orbit Mars.")
    stale = Tab(client, "/claims/1")
    review(database, 2)
    assert "saved a review of claim 2" in stale.press("It repeats this").problem
    stale.press("This repeats it")
    assert query(database, "SELECT id, repeat_of FROM claim ORDER BY id") == [(1, 2), (2, None)]


@pytest.mark.parametrize(
    ("button", "fields"),
    [
        ("Save review", {"rating": "True"}),
        ("Approve and publish", {}),
        ("Send back", {"note": "No."}),
        ("Withdraw", {}),
        ("Assign", {"assignee": "ann"}),
        ("Check again", {"wording": "The Moon consists of cheese."}),
        ("Mark", {"original": "2"}),
    ],
)
def test_a_double_click_does_the_thing_once_and_reports_no_conflict(client, database, claim, button, fields):
    claims_of(database, "Cheese is what the Moon is.")
    review(database, 1)
    tab = Tab(client, "/claims/1").fill(**fields).press_twice(button)
    assert (tab.status, tab.problem) == (200, "")
    assert (count(database, "event WHERE claim_id = 1"), count(database, "draft")) == (2, 0)


def test_a_second_settings_page_does_not_undo_the_first(client, eve):
    stale = Tab(eve, "/settings").fill(publisher="Eve's name")
    assert Tab(client, "/settings").fill(publisher="The Courier").press_twice("Save").status == 200
    assert (stale.press("Save").status, stale["publisher"]) == (409, "Eve's name")
    assert "Saved now: The Courier" in stale.text()
    assert Tab(client, "/settings")["publisher"] == "The Courier"
    assert stale.press("Save").status == 200


def test_a_user_who_was_revoked_meanwhile_is_not_let_back_in_or_given_a_claim(client, eve, ben, database, claim):
    linking, assigning = Tab(eve, "/settings"), Tab(eve, "/claims/1").fill(assignee="ben")
    Tab(client, "/settings").press("Revoke", "ben")
    assert "ben is now listed as: revoked" in linking.press("New link", "ben").problem
    assert "can no longer sign in" in assigning.press("Assign").problem
