import re
from dataclasses import replace

import pytest

from claimdesk.records import Document, Label
from claimdesk_dashboard import desk
from claimdesk_dashboard.app import create_app
from claimdesk_db import users
from support import a_verdict, add, count, detect_whole_texts, query, store_verdict

PASSWORD = "a long enough password"


@pytest.fixture
def app(database):
    app = create_app()
    yield app
    app.extensions["claimdesk.database"].engine.dispose()


def link_for(database, name):
    with database.transaction() as connection:
        return f"/sign-in/{users.new_link_token(connection, users.add(connection, name))}"


def signed_in(app, database, name):
    client = app.test_client()
    client.get(link_for(database, name))
    return client


@pytest.fixture
def client(app, database):
    return signed_in(app, database, "ann")


@pytest.fixture
def claim(database):
    add(database, "The Moon is made of cheese.")
    detect_whole_texts(database)
    store_verdict(database, 1, a_verdict())


def hidden_fields(client, path):
    inputs = re.findall(r'<input[^>]* type="hidden"[^>]*>', client.get(path).text)
    return {re.search(r'name="(\w+)"', tag)[1]: re.search(r'value="([^"]*)"', tag)[1] for tag in inputs}


def submit(client, path, **fields):
    return client.post(path, data=hidden_fields(client, path) | fields)


def test_every_route_but_health_and_sign_in_needs_a_login(app):
    open_paths = set()
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            response = app.test_client().open(re.sub(r"<[^>]+>", "1", rule.rule), method=method)
            if not (response.location or "").startswith("/sign-in?next="):
                open_paths.add(rule.rule)
    assert open_paths == {"/health", "/sign-in", "/sign-in/<token>", "/static/<path:filename>"}


def test_a_link_works_once_and_is_not_stored(app, database):
    link, first, second = link_for(database, "ann"), app.test_client(), app.test_client()
    assert link.rpartition("/")[2] not in str(query(database, "SELECT * FROM sign_in_link"))
    second.head(link)
    assert first.get(link, follow_redirects=True).request.path == "/"
    assert second.get(link, follow_redirects=True).request.path == "/sign-in"


def test_an_expired_link_does_not_work(app, database):
    link = link_for(database, "ann")
    query(database, "UPDATE sign_in_link SET expires_at = now()")
    assert app.test_client().get(link).location == "/sign-in"


def test_a_first_link_is_offered_only_until_someone_has_a_password(database):
    with database.transaction() as connection:
        user = users.by_link_token(connection, users.first_link_token(connection))
        users.set_password(connection, user, PASSWORD)
        assert users.first_link_token(connection) is None


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/claims/1", "/claims/1"), ("//example.org", "/"), ("/\\example.org", "/"), ("https://example.org", "/")],
)
def test_a_password_signs_in_and_leads_only_to_this_site(app, client, wanted, reached):
    submit(client, "/account", password=PASSWORD, again=PASSWORD)
    assert submit(app.test_client(), f"/sign-in?next={wanted}", name="Ann", password=PASSWORD).location == reached


def test_guessing_passwords_is_cut_short(app, client):
    submit(client, "/account", password=PASSWORD, again=PASSWORD)
    stranger = app.test_client()
    for _ in range(users.MAX_ATTEMPTS):
        assert submit(stranger, "/sign-in", name="ann", password="wrong\0").status_code == 401
    assert submit(stranger, "/sign-in", name="ann", password=PASSWORD).status_code == 401


def test_changing_a_password_takes_the_current_one(client):
    submit(client, "/account", password=PASSWORD, again=PASSWORD)
    assert submit(client, "/account", current="wrong", password="x" * 12, again="x" * 12).status_code == 422


def test_a_revoked_user_is_signed_out(client, database):
    with database.transaction() as connection:
        users.set_password(connection, users.by_name(connection, "ann"), None)
    assert client.get("/").status_code == 302


def test_a_review_needs_its_csrf_token_and_a_rating(client, database, claim):
    assert client.post("/claims/1", data={"rating": "False"}).status_code == 400
    assert submit(client, "/claims/1", rating="Dubious").status_code == 422
    assert count(database, "review") == 0


def test_a_new_verdict_leaves_the_review_alone_and_a_correction_is_added(client, database, claim):
    submit(client, "/claims/1", rating="False", rationale="Rock.")
    store_verdict(database, 1, a_verdict(Label.UNSURE, corpus="c2"))
    assert "<strong>False</strong>" in client.get("/").text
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
    add(database, Document(markup, author=markup, url="javascript:alert(1)"))
    detect_whole_texts(database)
    store_verdict(database, 1, a_verdict(title=markup, sentence=markup, url="data:text/html,x"))
    for path in ("/", "/claims/1", "/documents/1/0-5", f"/?q={markup}"):
        page = client.get(path)
        assert page.status_code == 200
        assert not re.search(r"<script|javascript:|data:text", page.text)


def test_the_highlight_lands_on_the_claim_after_emoji(client, database):
    add(database, "🎉🎉 Mars has two moons. Yes")
    detect_whole_texts(database)
    query(database, 'UPDATE appearance SET start = 3, "end" = 22')
    assert "🎉🎉 <mark>Mars has two moons.</mark> Yes" in client.get("/claims/1").text


def test_filters_and_paging(client, database, monkeypatch):
    monkeypatch.setattr(desk, "PAGE_SIZE", 2)
    add(database, "Vaccines cause autism.", "Mars has two moons.", "The Earth is flat.")
    detect_whole_texts(database)
    store_verdict(database, 1, a_verdict())

    def listed(search):
        return [int(id) for id in re.findall(r'href="/claims/(\d+)"', client.get(f"/?{search}").text)]

    assert (listed(""), listed("after=2")) == ([3, 2], [1])
    assert (listed("verdict=REFUTED"), listed("reviewed=yes")) == ([1], [])
    assert listed("q=vaccine") == [query(database, "SELECT id FROM claim WHERE text LIKE 'Vacc%'")[0][0]]
    assert listed("q=%00'%26&after=99999999999999999999999&verdict=x") == []


@pytest.mark.parametrize("path", ["/claims/9", "/claims/99999999999999999999999", "/documents/9/0-1"])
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
