"""Nothing that a person typed is lost, and nothing is saved that they did not see."""

import pytest

from claimdesk.records.documents import Deletion, Document
from claimdesk_dashboard.app import create_app
from claimdesk_db.accounts import users
from claimdesk_db.database import Database
from claimdesk_db.ingest import erasure
from pages import Tab, signed_in, submit
from support import a_verdict, claims_of, count, query, store_verdict

PASSWORD = "a long enough password"
LONG_NOTE = "My long note.\nIt has <two> lines."


def cited(database):
    ((evidence,),) = query(database, "SELECT evidence FROM review ORDER BY id DESC LIMIT 1")
    return [(item["title"], item["bearing"]) for item in evidence]


@pytest.mark.parametrize("button", ["Search", "Reject", "Add link", "Assign", "Mark", "Check again", "Save review"])
def test_any_button_keeps_a_draft_when_a_colleague_has_saved_meanwhile(client, ben, database, claim, button):
    tab = Tab(ben, "/claims/1").fill(rating="True", rationale=LONG_NOTE, search="tower", link="https://example.org/a")
    Tab(client, "/claims/1").fill(rating="False", rationale="Rock.").press("Save review")
    for shown in (tab.press(button), Tab(ben, "/claims/1")):
        assert (shown["rating"], shown["rationale"]) == ("True", LONG_NOTE)
        assert "Rock." in shown.text("saved-review")
        assert "ann's review above came after you began" in shown.text("overtaken")
    assert count(database, "review") == 1
    assert Tab(client, "/claims/1")["rationale"] == "Rock."
    tab.press("Save review")
    assert query(database, "SELECT rationale FROM review ORDER BY id") == [("Rock.",), (LONG_NOTE,)]
    assert count(database, "draft WHERE part = 'review'") == 0


def test_going_back_never_shows_a_stored_copy_without_the_draft(client, claim):
    assert client.get("/claims/1").cache_control.no_store


def test_a_page_that_was_not_typed_in_leaves_no_draft(client, ben, database, claim):
    Tab(client, "/claims/1").fill(rating="False", rationale=LONG_NOTE, link="https://example.org/").press(
        "Add link"
    ).press("Save review")
    Tab(client, "/claims/1").fill(assignee="ben").press("Assign")
    assert count(database, "draft") == 0


def test_a_review_cites_what_its_page_showed_and_nothing_else(client, ben, database, claim):
    tab = Tab(ben, "/claims/1").fill(search="Eiffel Tower").press("Search").press("Add as against", "Eiffel")
    tab.fill(link="https://example.org/moon", bearing="for").press("Add link").press("Reject")
    for other in (client, ben):
        Tab(other, "/claims/1").fill(link="https://unseen.example/").press("Add link")
    store_verdict(database, 1, a_verdict(corpus="c2", title="Unseen"))
    tab.fill(rating="False").press("Save review")
    assert cited(database) == [("Eiffel Tower", "against"), ("example.org", "for")]


def test_a_bad_link_stays_in_its_fields_and_a_made_up_sentence_is_refused(client, claim):
    tab = Tab(client, "/claims/1").fill(link="javascript:alert(1)", quote="It says so.").press("Add link")
    assert (tab.status, tab["link"], tab["quote"]) == (422, "javascript:alert(1)", "It says so.")
    assert submit(client, "/claims/1/evidence", cite="for:made up").status_code == 400


def test_two_tabs_of_one_person_keep_both_texts(client, claim):
    first, second = Tab(client, "/claims/1"), Tab(client, "/claims/1")
    first.fill(rationale="From the first.").press("Search")
    second.fill(rationale="From the second.").press("Search")
    assert second["rationale"] == "From the second."
    assert "You also typed just now Rationale: From the first." in second.text()
    assert "From the first." not in second.press("Discard this").text()
    assert second.press("Discard draft")["rationale"] == ""


def test_a_draft_and_its_evidence_follow_a_rewording(client, ben, database, claim):
    Tab(ben, "/claims/1").fill(rationale="Ben's start.").press("Search")
    tab = Tab(client, "/claims/1").fill(rating="False", rationale=LONG_NOTE).press("Reject")
    tab.fill(wording="The Moon consists of cheese.").press("Check again")
    store_verdict(database, 2, a_verdict())
    assert (tab.path, tab["rationale"], Tab(ben, tab.path)["rationale"]) == ("/claims/2", LONG_NOTE, "Ben's start.")
    Tab(client, tab.path).press("Save review")
    assert (cited(database), query(database, "SELECT rationale FROM review")) == ([], [(LONG_NOTE,)])


def test_a_saved_review_follows_a_rewording_with_what_it_rejected(client, ben, database, claim):
    Tab(ben, "/claims/1").fill(rating="False", rationale="Rock.").press("Reject").press("Save review")
    tab = Tab(client, "/claims/1").fill(wording="The Moon consists of cheese.").press("Check again")
    assert tab.text("latest") == "False Awaiting approval"
    store_verdict(database, 2, a_verdict())
    Tab(ben, tab.path).fill(rationale="Basalt.").press("Save review")
    assert cited(database) == []


def test_text_stays_in_sight_when_the_claim_was_reworded_meanwhile(client, ben, claim):
    tab = Tab(ben, "/claims/1").fill(rating="False", rationale="My long note.")
    Tab(client, "/claims/1").fill(wording="The Moon consists of cheese.").press("Check again")
    assert "ann reworded claim 1 as claim 2" in tab.press("Save review").problem
    assert "My long note." in Tab(ben, "/claims/1").text()


def test_text_outlives_a_post_that_is_deleted_meanwhile(client, database):
    claims_of(database, Document("The Moon is made of cheese.", id="1", platform="bluesky"))
    tab = Tab(client, "/claims/1").fill(rating="False", rationale="My long note.")
    with database.transaction() as connection:
        erasure.mark_deleted(connection, erasure.keys_of(connection, [Deletion("bluesky", "1")]))
    assert (tab.press("Save review").status, "My long note." in tab.text()) == (404, True)
    assert "An erased claim" in Tab(client, "/account").text()
    assert Tab(client, "/claims/1").press("Discard this").path == "/"
    assert count(database, "draft") == 0


@pytest.mark.parametrize(
    ("path", "field", "button", "stored"),
    [
        ("/claims/1", "rationale", "Save review", "review WHERE rationale"),
        ("/check", "text", "Check", "revision WHERE text"),
    ],
)
def test_a_form_is_carried_through_a_sign_in_that_has_ended(client, database, claim, path, field, button, stored):
    Tab(client, "/account").fill(password=PASSWORD, again=PASSWORD).press("Save password")
    tab = Tab(client, path).fill(**{field: LONG_NOTE}, **({"rating": "False"} if field == "rationale" else {}))
    query(database, "UPDATE desk_session SET expires_at = now()")
    assert "My long note. It has <two> lines." in tab.press(button).text()
    tab.fill(name="ann", password="mistyped").press("Sign in").fill(password=PASSWORD).press("Sign in")
    assert count(database, f"{stored} = '{LONG_NOTE}'") == 0
    assert tab.press("Send it again").status == 200
    assert count(database, f"{stored} = '{LONG_NOTE}'") == 1


def test_a_form_of_an_earlier_sign_in_can_be_sent_again_but_another_sites_cannot(client, database, claim):
    own, foreign = (Tab(client, "/claims/1").fill(rating="False", rationale="My long note.") for _ in range(2))
    Tab(client, "/account").fill(password=PASSWORD, again=PASSWORD).press("Save password")
    assert foreign.press("Save review", Origin="https://elsewhere.example").buttons("Send it again") == []
    assert (own.press("Save review", Origin="http://localhost").status, count(database, "review")) == (400, 0)
    assert (own.press("Send it again").status, count(database, "review")) == (200, 1)


def test_a_password_is_never_carried(app, database):
    tab = Tab(signed_in(app, database, "ann"), "/account").fill(password=PASSWORD, again=PASSWORD)
    query(database, "DELETE FROM desk_session")
    assert PASSWORD not in tab.press("Save password").html


def test_text_over_the_limit_is_refused_whole_and_kept(client, claim):
    tab = Tab(client, "/claims/1").fill(rating="False", rationale="x" * 20_001).press("Save review")
    assert ("20,000 characters" in tab.problem, len(tab["rationale"])) == (True, 20_001)


def test_choices_from_before_an_upgrade_are_kept(released_url, sample_corpus, request):
    database = Database(released_url)
    link = '{"title": "Unsaved", "text": "", "url": "https://example.org/", "bearing": "for", "corpus_version": null}'
    query(database, "INSERT INTO event (claim_id, user_id, kind, details) VALUES (17, 2, 'cited', :link)", link=link)
    request.getfixturevalue("upgraded")
    with database.transaction() as connection:
        link = f"/sign-in/{users.new_link_token(connection, users.by_name(connection, 'ben'))}"
    ben = Tab(create_app().test_client(), link).press("Sign in").client
    assert "Unsaved" in Tab(ben, "/claims/17").text("own-evidence")
    assert Tab(ben, "/claims/17")["rating"] == Tab(ben, "/claims/17").text("latest").split()[0]
    assert "Rejected" in Tab(ben, "/claims/22").text("machine")
    assert count(database, "draft") == 1
