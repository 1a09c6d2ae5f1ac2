import re

import pytest

from claimdesk_db.accounts import users
from pages import link_for, signed_in, submit
from support import query

PASSWORD = "a long enough password"


def test_every_route_but_health_and_sign_in_needs_a_login(app):
    open_paths = set()
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            response = app.test_client().open(
                re.sub(r"<any.*>", "dismiss", re.sub(r"<(?!any)[^>]+>", "1", rule.rule)), method=method
            )
            if not (response.location or "").startswith("/sign-in?next=") and response.status_code != 401:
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
        users.revoke(connection, users.by_name(connection, "ann"))
    assert client.get("/").status_code == 302


def test_only_an_editor_manages_users_and_never_their_own_account(app, client, database):
    invited = submit(client, "/settings/users", name="Ben", role="checker", action="add")
    checker = app.test_client()
    checker.get(re.search(r"/sign-in/[\w-]+", invited.text)[0])
    assert checker.get("/settings").status_code == 403
    assert submit(checker, "/settings/users", name="ben", action="editor").status_code == 403
    assert submit(client, "/settings/users", name="ann", action="checker").status_code == 422
    submit(client, "/settings/users", name="ben", action="editor")
    assert checker.get("/settings").status_code == 200
    submit(client, "/settings/users", name="ben", action="revoke")
    assert checker.get("/").status_code == 302


def test_a_token_is_shown_once_stored_as_a_hash_and_revoked_only_by_its_owner(app, client, database):
    token = re.search(r"claimdesk_[\w-]+", submit(client, "/account/tokens", purpose="CMS").text)[0]

    def status():
        return app.test_client().get("/api/v1/claims", headers={"Authorization": f"Bearer {token}"}).status_code

    assert token not in client.get("/account").text + str(query(database, "SELECT * FROM api_token"))
    submit(signed_in(app, database, "ben"), "/account/tokens", drop=1)
    assert status() == 200
    submit(client, "/account/tokens", drop=1)
    assert status() == 401


def test_a_cookie_does_not_open_the_api(client):
    assert client.post("/api/v1/documents", json={"text": "Mars has two moons."}).status_code == 401


def test_every_form_needs_its_csrf_token(app, client):
    for rule in app.url_map.iter_rules():
        if "POST" in rule.methods and not rule.rule.startswith("/api/"):
            path = re.sub(r"<any.*>", "dismiss", re.sub(r"<(?!any)[^>]+>", "1", rule.rule))
            assert client.post(path).status_code == 400, path


def test_a_request_over_the_limit_is_refused_with_the_limit(client):
    response = submit(client, "/check", text="x" * 10_000_001)
    assert (response.status_code, "10 MB" in response.text) == (413, True)
