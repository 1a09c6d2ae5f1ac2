"""What is published is exactly what an editor approved."""

import csv
import io
import json
from datetime import UTC, datetime

import pytest

from claimdesk.records.documents import Document
from pages import Tab, submit
from support import a_verdict, claims_of, count, json_lines, query, review, store_verdict

CLAIM = "The Moon is made of cheese."


def post(author, day, url=None):
    return Document(CLAIM, author=author, time=datetime(2026, 3, day, tzinfo=UTC), url=url)


def exported(client):
    return client.get("/exports/claimreview").json


def publish(client, id=1, **fields):
    tab = Tab(client, f"/claims/{id}").fill(**{"rating": "False"} | fields).press("Save review")
    return tab.press("Approve and publish")


def test_nobody_is_named_and_nothing_is_linked_unless_a_person_chose_to(client, database):
    claims_of(database, post("A tipster", 1, "https://example.org/1"))
    publish(client)
    assert exported(client)[0]["itemReviewed"] == {"@type": "Claim"}


def test_the_earliest_assertion_is_suggested_previewed_and_published_as_chosen(client, database):
    late, denier, maker, deleted = (f"https://example.org/{n}" for n in range(4))
    claims_of(
        database,
        post("Resharer", 9, late),
        post("Denier", 2, denier),
        post("Dairy Board", 3, maker),
        post("Gone", 1, deleted),
    )
    query(
        database, "UPDATE appearance SET stance = 'denies' FROM revision WHERE id = revision_id AND author = 'Denier'"
    )
    query(database, "UPDATE document SET deleted_at = now() FROM revision WHERE key = document_key AND author = 'Gone'")
    tab = Tab(client, "/claims/1").fill(rating="False")
    assert tab.page.xpath("//*[@name = 'links']/@value") == [maker, late]
    assert "person or an organisation" in tab.press("Fill in from it").press("Save review").problem
    tab.fill(claimant_kind="organisation", links=[late]).press("Save review")
    assert "Claimed by Dairy Board (organisation) on 3 Mar 2026." in tab.text("saved-review")
    tab.press("Approve and publish")
    assert exported(client)[0]["itemReviewed"] == {
        "@type": "Claim",
        "author": {"@type": "Organization", "name": "Dairy Board"},
        "datePublished": "2026-03-03",
        "firstAppearance": {"@type": "CreativeWork", "url": maker},
        "appearance": [{"@type": "CreativeWork", "url": late}],
    }


@pytest.mark.parametrize("author", ["+44 7700 900123", "He", "did:plc:abc"])
def test_what_is_no_name_is_not_suggested(client, database, author):
    claims_of(database, post(author, 1))
    tab = Tab(client, "/claims/1").press("Fill in from it")
    assert (tab["claimant"], tab["claim_date"]) == ("", "2026-03-01")


@pytest.mark.parametrize("wrong", [{"claim_date": "March"}, {"first_appearance": "ftp://x"}, {"url": "javascript:1"}])
def test_a_bad_date_or_address_is_refused(client, database, claim, wrong):
    assert Tab(client, "/claims/1").fill(rating="False", **wrong).press("Save review").status == 422
    assert count(database, "review") == 0


def test_repeats_and_a_new_name_do_not_change_what_was_published(client, database, claim):
    publish(client, claimant="Ann Lee", claimant_kind="person")
    before = exported(client)
    claims_of(database, Document("Cheese is what the Moon is.", author="Another", url="https://example.org/"))
    Tab(client, "/claims/2").fill(original="1").press("Mark")
    Tab(client, "/settings").fill(publisher="The Courier").press("Save")
    assert exported(client) == before


def test_a_review_has_a_public_page_only_once_an_editor_turns_them_on(app, client, database, claim):
    reader = app.test_client()
    tab = Tab(client, "/claims/1").fill(rating="False", rationale="</script> Rock.").press("Save review")
    assert "Readers will have no page" in tab.text()
    tab.press("Approve and publish")
    assert (reader.get("/reviews/1").status_code, "url" in exported(client)[0]) == (404, False)
    Tab(client, "/settings").fill(public_pages=True).press("Save")
    tab.fill(rating="True", rationale="Not yet approved.", correction="Soon.").press("Save review")
    assert "Readers will have no page" not in tab.text()
    page = Tab(reader, "/reviews/1")
    assert [json.loads(page.page.xpath("//script/text()")[0])] == exported(client)
    assert exported(client)[0]["url"] == "http://localhost/reviews/1"
    assert "Rating: False </script> Rock." in page.text()
    assert not any(private in page.html for private in ("Not yet approved", ">ann<", "Before."))
    review(database, *claims_of(database, "Mars is red."))
    assert reader.get("/reviews/2").status_code == 404


@pytest.mark.parametrize("sent_back", [False, True])
def test_a_correction_changes_nothing_until_it_is_approved_and_can_be_withdrawn(client, ben, claim, sent_back):
    def assert_published_as_false():
        (row,) = csv.DictReader(io.StringIO(client.get("/exports/csv").text))
        assert row["published_rating"] == exported(client)[0]["reviewRating"]["alternateName"] == "False"
        assert [row["label"] for row in json_lines(client.get("/exports/verdict-labels").text)] == ["REFUTED"]
        assert "100% of 1 published review" in Tab(client, "/overview").text()

    publish(client)
    Tab(ben, "/claims/1").fill(rating="True", correction="It is cheese.").press("Save review")
    if sent_back:
        Tab(client, "/claims/1").press("Send back")
    assert_published_as_false()
    tab = Tab(ben, "/claims/1").press("Withdraw")
    assert (tab.text("latest"), tab["rating"]) == ("False Published", "False")
    assert "It is cheese." in tab.text()
    assert_published_as_false()


def test_a_checker_neither_approves_nor_withdraws_a_colleagues_review(ben, database, claim):
    review(database, 1)
    for action in ("approval", "return", "withdrawal"):
        assert submit(ben, f"/claims/1/{action}", seen_review=1, version=1).status_code == 403


def test_evidence_that_was_rejected_after_saving_is_not_published(client, ben, claim):
    tab = Tab(ben, "/claims/1").fill(rating="False").press("Save review")
    editors = Tab(client, "/claims/1")
    assert "count only once you save" in tab.press("Reject").text()
    assert "ben has rejected evidence" in editors.press("Approve and publish").problem
    tab.press("Save review")
    Tab(client, "/claims/1").press("Approve and publish")
    assert "citation" not in exported(client)[0]


def test_an_editors_unsaved_change_is_not_passed_over(client, database, claim):
    review(database, 1)
    tab = Tab(client, "/claims/1").fill(rating="Misleading").press("Approve and publish")
    assert (tab.status, tab["rating"], exported(client)) == (409, "Misleading", [])


def test_the_note_is_above_the_form_and_the_history_has_each_versions_citations(client, ben, database, claim):
    Tab(ben, "/claims/1").fill(rating="False").press("Save review")
    Tab(client, "/claims/1").fill(note="Cite another source.").press("Send back")
    tab = Tab(ben, "/claims/1")
    assert "Cite another source." in tab.text("sent-back")
    assert tab.page.get_element_by_id("sent-back").getnext().get("id") == "your-review"
    tab.press("Reject").fill(link="https://example.org/").press("Add link").press("Save review")
    versions = [version.text_content() for version in tab.page.xpath("//*[@aria-labelledby = 'history']//details")]
    assert [("example.org" in text, "made of rock" in text) for text in versions] == [(True, False), (False, True)]


def test_the_overview_counts_published_reviews_that_it_cannot_compare(client, database, claim):
    assert "No review has been published yet." in Tab(client, "/overview").text()
    publish(client, rating="Misleading")
    assert "1 published review cannot be compared" in Tab(client, "/overview").text()
    assert "No review has" not in Tab(client, "/overview").text()


def test_a_new_verdict_leaves_the_review_alone(client, database, claim):
    publish(client)
    before = exported(client)
    store_verdict(database, 1, a_verdict(corpus="c2", title="Another"))
    assert exported(client) == before
