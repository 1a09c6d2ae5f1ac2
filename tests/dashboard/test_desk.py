import re
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from claimdesk.records.documents import Document, FactCheck
from claimdesk.records.matches import Space
from claimdesk.records.verdicts import Label, Reason
from claimdesk_db.ingest import factchecks, matches
from claimdesk_db.stories import summaries
from pages import Tab, submit
from support import a_verdict, add, claims_of, count, detect_whole_texts, query, store_verdict


def test_a_review_needs_a_rating_of_the_scale(client, database, claim):
    assert submit(client, "/claims/1/review", rating="Dubious").status_code == 422
    assert "Choose one of the desk's ratings" in Tab(client, "/claims/1").press("Save review").problem
    assert count(database, "review") == 0


def test_each_review_names_the_verdict_that_its_writer_saw(client, database, claim):
    Tab(client, "/claims/1").fill(rating="False").press("Save review")
    store_verdict(database, 1, a_verdict(Label.UNSURE, corpus="c2"))
    Tab(client, "/claims/1").fill(rating="Misleading").press("Save review")
    assert query(database, "SELECT rating, verdict_id FROM review ORDER BY id") == [("False", 1), ("Misleading", 2)]


def test_posts_and_evidence_stay_text(client, database):
    markup = "<script>alert(1)</script>"
    add(database, Document(markup, author=markup, url="javascript:alert(1)"), source=markup)
    detect_whole_texts(database)
    store_verdict(database, 1, a_verdict(title=markup, sentence=markup, url="data:text/html,x"))
    tab = Tab(client, "/claims/1").fill(link="https://example.org/", title=markup, quote=markup).press("Add link")
    tab.fill(rating="False", rationale=markup, claimant=markup, claimant_kind="person").press("Save review")
    tab.press("Approve and publish").fill(rationale=markup * 2).press("Search")
    Tab(client, "/settings").fill(publisher=markup, public_pages=True).press("Save")
    assert "<script>" not in client.get("/reviews/1").text + client.get("/account").text
    for path in ("/?state=all", "/claims/1", "/documents/1", "/claims/1/appearances", "/overview", f"/?q={markup}"):
        page = client.get(path)
        assert page.status_code == 200
        assert not re.search(r"<script>|javascript:|data:text", page.text)


def test_the_highlight_lands_on_the_claim_after_emoji(client, database):
    add(database, "🎉🎉 Mars has two moons. Yes")
    detect_whole_texts(database)
    query(database, 'UPDATE appearance SET start = 3, "end" = 22')
    assert "🎉🎉 <mark>Mars has two moons.</mark> Yes" in client.get("/claims/1").text


@pytest.mark.parametrize(
    "path", ["/claims/9", "/claims/99999999999999999999999", "/documents/9", "/claims/9/appearances", "/exports/x"]
)
def test_what_is_not_there_is_a_404(client, path):
    assert client.get(path).status_code == 404


def test_a_reviewer_can_check_the_quotation_itself(client, database):
    add(database, "Mars has two moons, Ann Lee said.")
    detect_whole_texts(database)
    query(database, "UPDATE claim SET text = 'Mars has two moons', key = gen_random_uuid()")
    query(database, "UPDATE appearance SET \"end\" = 18, claimant = 'Ann Lee', quotation = '{0,33}'")
    assert "not about whether <bdi>Ann Lee</bdi> made it" in client.get("/claims/1").text
    for _ in range(2):
        tab = Tab(client, "/claims/1").press("Check the quotation itself")
        assert "<mark>Mars has two moons, Ann Lee said.</mark>" in tab.html
    assert query(database, "SELECT subject, priority FROM job ORDER BY id") == [(1, 0), (2, 1)]


def test_shared_frames_are_shown_with_their_sentence(client, claim, database):
    assert "Frames shared" not in client.get("/claims/1").text
    verdict = a_verdict(corpus="c2")
    store_verdict(database, 1, replace(verdict, evidence=(replace(verdict.evidence[0], frames=("Natural_features",)),)))
    assert re.search(r"Frames shared with the claim: <[^>]+>Natural features<", client.get("/claims/1").text)


def test_a_desk_has_its_own_scale_and_old_reviews_keep_their_rating(client, database, claim):
    tab = Tab(client, "/claims/1").fill(rating="False").press("Save review")
    scale = {"publisher": "The Courier", "meaning": ["SUPPORTED", "REFUTED", ""]}
    assert submit(client, "/settings/desk", rating=["Right", "right", ""], **scale).status_code == 422
    submit(client, "/settings/desk", rating=["Right", "Wrong", ""], **scale)
    assert tab.fill(rating="True").press("Save review").status == 422
    tab.fill(rating="Wrong").press("Save review")
    saved = query(database, "SELECT rating, label FROM review ORDER BY id")
    assert saved == [("False", "REFUTED"), ("Wrong", "REFUTED")]


def test_pasted_text_goes_ahead_and_lifts_the_same_text_that_was_waiting(client, database):
    add(database, "First in the backlog.", "Mars has two moons.")
    page = submit(client, "/check", text="Mars has two moons.\r\n")
    assert "data-waiting" in client.get(page.location).text
    assert query(database, "SELECT subject, priority FROM job ORDER BY id") == [(1, 0), (2, 1)]
    assert submit(client, "/check", text=" ").status_code == 422


def test_the_overview_says_which_document_failed_and_retries_it(client, database):
    add(database, "poison")
    query(database, "UPDATE job SET due = NULL, attempts = 4, error = 'ValueError: no'")
    assert all("ValueError: no" in client.get(f"/overview?span={span}").text for span in ("hour", "week", "x"))
    overview = Tab(client, "/overview")
    assert overview.page.xpath("//a[. = 'Document 1']/@href") == ["/documents/1"]
    assert "Document 1 poison" in overview.text()
    overview.press("Retry")
    assert count(database, "job WHERE due IS NOT NULL AND attempts = 0") == 1


def test_a_repeat_is_marked_by_number_or_address_and_bad_ones_are_named(client, database):
    first, second = claims_of(database, "Mars has two moons.", "Two moons orbit Mars.")
    for wrong in ("soon", "999", str(second)):
        assert submit(client, f"/claims/{second}/original", original=wrong).status_code == 422
    submit(client, f"/claims/{second}/original", original=f"http://desk.example/claims/{first}#machine")
    assert "Two moons orbit Mars.</mark>" in client.get(f"/claims/{first}").text


@pytest.mark.parametrize("action", ["dismiss", "assignee", "wording", "original", "separation", "evidence", "links"])
def test_an_action_on_a_claim_that_has_been_erased_is_a_404(client, action):
    assert submit(client, f"/claims/9/{action}").status_code == 404


@pytest.mark.parametrize(
    ("relation", "shown"),
    [
        ("same", "The same claim was rated Myth by"),
        ("opposite", "The opposite claim was rated Myth by"),
        ("related", "Related"),
    ],
)
def test_an_earlier_rating_stands_only_beside_the_same_claim_or_its_opposite(client, database, claim, relation, shown):
    with database.transaction() as connection:
        factchecks.add(connection, [FactCheck("The Moon is made of rock.", rating="Myth", publisher="A desk")], [b""])
        matches.store(connection, {1: matches.Found({Space.QUICK: b""}, {1: (1.2, relation)})}, factchecks_version=1)
        summaries.refresh(connection, [1])
    page = Tab(client, "/claims/1").text()
    assert f"{shown} A desk" in page
    assert ("Myth" in page) == bool(Tab(client, "/").page.find_class("known")) == (relation != "related")


def test_matches_from_before_an_upgrade_show_no_rating_until_they_are_read_again(upgraded):
    assert (22, "related") in query(upgraded, "SELECT claim_id, relation FROM match")
    assert count(upgraded, "job WHERE stage = 'matching' AND subject = 22") == 1
    with upgraded.transaction() as connection:
        assert [claim.id for claim in matches.unmatched(connection, [22], 1, Space.QUICK)] == [22]


def test_the_claim_shows_its_time_and_each_sentence_its_date(client, database):
    claims_of(database, Document("It cost £4m.", time=datetime(2026, 3, 1, 9, tzinfo=UTC)))
    claims_of(database, "It has no date.")
    verdict = a_verdict()
    dated = replace(verdict.evidence[0], date=date(2015, 6, 2))
    store_verdict(database, 1, replace(verdict, evidence=(dated,), working="“£4bn” does not fit “£4m”."))
    tab = Tab(client, "/claims/1")
    assert all(shown in tab.text() for shown in ("Made 1 Mar 2026", "Moon 2 Jun 2015", "“£4bn” does not fit “£4m”."))
    assert "Moon (2 Jun 2015)" in tab.fill(rating="False").press("Save review").text("saved-review")
    assert "Made 1 Mar 2026" in tab.fill(wording="The bridge cost £4m.").press("Check again").text()
    assert "Undated, so judged as of today" in Tab(client, "/claims/2").text()


@pytest.mark.parametrize("reason", Reason)
def test_each_reason_is_explained_and_no_confidence_is_shown(client, database, claim, reason):
    store_verdict(database, 1, replace(a_verdict(Label.UNSURE), reason=reason))
    shown = Tab(client, "/claims/1").text("machine")
    assert re.search(rf"{reason.capitalize()}\. (The|This|Pages) ", shown)
    assert "%" not in shown
