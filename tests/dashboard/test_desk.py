import re
from dataclasses import replace

import pytest

from claimdesk.records.documents import Document
from claimdesk.records.verdicts import Label
from pages import hidden_fields, signed_in, submit
from support import a_verdict, add, claims_of, count, detect_whole_texts, query, store_verdict


def test_a_review_needs_its_csrf_token_and_a_rating(client, database, claim):
    assert client.post("/claims/1", data={"rating": "False"}).status_code == 400
    assert submit(client, "/claims/1", rating="Dubious").status_code == 422
    assert count(database, "review") == 0


def test_a_new_verdict_leaves_the_review_alone_and_a_correction_is_added(client, database, claim):
    submit(client, "/claims/1", rating="False", rationale="Rock.")
    store_verdict(database, 1, a_verdict(Label.UNSURE, corpus="c2"))
    assert "<strong>False</strong>" in client.get("/?state=all").text
    submit(client, "/claims/1", rating="Misleading")
    assert query(database, "SELECT rating, verdict_id FROM review ORDER BY id") == [("False", 1), ("Misleading", 2)]


def test_the_second_of_two_reviewers_is_told_and_keeps_their_text(app, client, database, claim):
    other = signed_in(app, database, "ben")
    stale = hidden_fields(other, "/claims/1")
    submit(client, "/claims/1", rating="False")
    response = other.post("/claims/1", data=stale | {"rating": "True", "rationale": "My long note"})
    assert (response.status_code, count(database, "review")) == (409, 1)
    assert "My long note" in response.text


def test_posts_and_evidence_stay_text(client, database):
    markup = "<script>alert(1)</script>"
    add(database, Document(markup, author=markup, url="javascript:alert(1)"), source=markup)
    detect_whole_texts(database)
    store_verdict(database, 1, a_verdict(title=markup, sentence=markup, url="data:text/html,x"))
    submit(client, "/claims/1/links", link="https://example.org/", title=markup, quote=markup, bearing="for")
    submit(client, "/claims/1", rating="False", rationale=markup)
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
        page = client.post("/claims/1/quotation/1/0", data=hidden_fields(client, "/claims/1"), follow_redirects=True)
        assert "<mark>Mars has two moons, Ann Lee said.</mark>" in page.text
    assert query(database, "SELECT subject, priority FROM job ORDER BY id") == [(1, 0), (2, 1)]


def test_shared_frames_are_shown_with_their_sentence(client, claim, database):
    assert "Frames shared" not in client.get("/claims/1").text
    verdict = a_verdict(corpus="c2")
    store_verdict(database, 1, replace(verdict, evidence=(replace(verdict.evidence[0], frames=("Natural_features",)),)))
    assert re.search(r"Frames shared with the claim: <[^>]+>Natural features<", client.get("/claims/1").text)


def test_a_review_rests_on_added_evidence_and_not_on_rejected(client, database, claim):
    def choose(path, choice, **fields):
        form = next(part for part in client.get(path).text.split("<form") if f'name="choice" value="{choice}"' in part)
        key = re.search(r'name="key" value="(\w+)"', form)[1]
        return submit(client, "/claims/1/evidence", key=key, choice=choice, **fields)

    choose("/claims/1", "rejected")
    choose("/claims/1?search=Eiffel+Tower", "against", search="Eiffel Tower")
    submit(client, "/claims/1/links", link="https://example.org/moon", bearing="for")
    assert submit(client, "/claims/1/links", link="javascript:alert(1)", bearing="for").status_code == 422
    assert submit(client, "/claims/1/evidence", key="made up", choice="for").status_code == 422
    submit(client, "/claims/1", rating="False")
    ((evidence,),) = query(database, "SELECT evidence FROM review")
    assert [(item["title"], item["bearing"]) for item in evidence] == [
        ("Eiffel Tower", "against"),
        ("example.org", "for"),
    ]


def test_only_an_editor_approves_and_only_the_review_that_they_read(app, client, database, claim):
    checker = signed_in(app, database, "ben")
    submit(checker, "/claims/1", rating="False")
    assert submit(checker, "/claims/1/approval", review=1, decision="approve").status_code == 403
    submit(client, "/claims/1/approval", review=1, decision="return", note="Cite a source.")
    assert "Cite a source." in checker.get("/claims/1").text
    submit(checker, "/claims/1", rating="True")
    assert submit(client, "/claims/1/approval", review=1, decision="approve").status_code == 409
    assert client.get("/exports/claimreview").json == []
    submit(client, "/claims/1/approval", review=2, decision="approve")
    assert [one["reviewRating"]["alternateName"] for one in client.get("/exports/claimreview").json] == ["True"]


def test_a_desk_has_its_own_scale_and_old_reviews_keep_their_rating(client, database, claim):
    submit(client, "/claims/1", rating="False")
    scale = {"publisher": "The Courier", "meaning": ["SUPPORTED", "REFUTED", ""]}
    assert submit(client, "/settings/desk", rating=["Right", "right", ""], **scale).status_code == 422
    submit(client, "/settings/desk", rating=["Right", "Wrong", ""], **scale)
    assert submit(client, "/claims/1", rating="False").status_code == 422
    submit(client, "/claims/1", rating="Wrong")
    assert query(database, "SELECT rating, label FROM review ORDER BY id") == [
        ("False", "REFUTED"),
        ("Wrong", "REFUTED"),
    ]
    assert re.search(r"100%</span> of 1 review", client.get("/overview").text)


def test_pasted_text_goes_ahead_and_lifts_the_same_text_that_was_waiting(client, database):
    add(database, "First in the backlog.", "Mars has two moons.")
    page = submit(client, "/check", text="Mars has two moons.\r\n")
    assert "data-waiting" in client.get(page.location).text
    assert query(database, "SELECT subject, priority FROM job ORDER BY id") == [(1, 0), (2, 1)]
    assert submit(client, "/check", text=" ").status_code == 422


def test_the_overview_shows_failed_jobs_and_retries_them(client, database):
    add(database, "poison")
    query(database, "UPDATE job SET due = NULL, attempts = 4, error = 'ValueError: no'")
    assert all("ValueError: no" in client.get(f"/overview?span={span}").text for span in ("hour", "week", "x"))
    submit(client, "/overview/retry")
    assert count(database, "job WHERE due IS NOT NULL AND attempts = 0") == 1


def test_a_repeat_is_marked_by_number_or_address_and_bad_ones_are_named(client, database):
    first, second = claims_of(database, "Mars has two moons.", "Two moons orbit Mars.")
    for wrong in ("soon", "999", str(second)):
        assert submit(client, f"/claims/{second}/repeats", original=wrong).status_code == 422
    submit(client, f"/claims/{second}/repeats", original=f"http://desk.example/claims/{first}#machine")
    assert "Two moons orbit Mars.</mark>" in client.get(f"/claims/{first}").text


@pytest.mark.parametrize("action", ["dismiss", "assignee", "wording", "repeats", "separation", "evidence", "links"])
def test_an_action_on_a_claim_that_has_been_erased_is_a_404(client, action):
    assert submit(client, f"/claims/9/{action}", name="nobody").status_code == 404
