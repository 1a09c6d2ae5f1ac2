import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from claimdesk_dashboard.context import MAX_ID
from claimdesk_db.accounts import users
from claimdesk_db.desk import staff
from claimdesk_db.refusals import EditorsOnly
from pages import Tab, link_for, signed_in, submit
from support import claims_of, query, review, user

PASSWORD = "a long enough password"


def test_every_route_but_health_sign_in_and_public_reviews_needs_a_login(app):
    open_paths = set()
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            response = app.test_client().open(
                re.sub(r"<any.*>", "dismiss", re.sub(r"<(?!any)[^>]+>", "1", rule.rule)), method=method
            )
            if not (response.location or "").startswith("/sign-in?next=") and response.status_code != 401:
                open_paths.add(rule.rule)
    assert open_paths == {
        "/health",
        "/sign-in",
        "/sign-in/<token>",
        "/static/<path:filename>",
        f"/reviews/<int(max={MAX_ID}):id>",
    }


def test_a_link_works_once_and_is_not_stored(app, database):
    link, first, second = link_for(database, "ann"), app.test_client(), app.test_client()
    assert link.rpartition("/")[2] not in str(query(database, "SELECT * FROM sign_in_link"))
    first, second = Tab(first, link), Tab(second, link)
    assert "Set a password" in first.press("Sign in").text()
    assert (second.press("Sign in").path, "Ask an editor" in second.problem) == ("/sign-in", True)
    assert "claimdesk user" not in second.text()


def test_a_preview_of_a_link_gets_no_session_and_clears_no_password(app, client, database):
    submit(client, "/account", password=PASSWORD, again=PASSWORD)
    with database.transaction() as connection:
        link = f"/sign-in/{users.new_link_token(connection, users.by_name(connection, 'ann'))}"
    preview = app.test_client()
    assert [preview.open(link, method=method).status_code for method in ("HEAD", "GET", "POST")] == [200, 200, 400]
    assert (preview.get("/").status_code, client.get("/").status_code, user(database).has_password) == (302, 200, True)
    assert Tab(app.test_client(), link).press("Sign in").path == "/account"
    assert (client.get("/").status_code, user(database).has_password) == (302, False)


def test_signing_out_ends_that_session_on_the_server_and_no_other(app, client):
    submit(client, "/account", password=PASSWORD, again=PASSWORD)
    phone = Tab(app.test_client(), "/sign-in").fill(name="ann", password=PASSWORD).press("Sign in").client
    name, copied = app.config["SESSION_COOKIE_NAME"], app.test_client()
    copied.set_cookie(name, client.get_cookie(name).value)
    assert copied.get("/").status_code == 200
    Tab(client, "/").press("Sign out")
    assert (copied.get("/").status_code, phone.get("/").status_code) == (302, 200)


def test_nothing_in_the_database_serves_as_a_session(app, client, database):
    (row,) = query(database, "SELECT * FROM desk_user JOIN desk_session ON desk_user_id = id")
    for value in row:
        other = app.test_client()
        with other.session_transaction() as session:  # signed with the stored secret
            session["_user_id"] = str(value)
        assert other.get("/").status_code == 302


def test_a_session_lasts_while_it_is_used(client, database):
    query(database, "UPDATE desk_session SET expires_at = now() + interval '1 hour'")
    client.get("/")
    assert query(database, "SELECT expires_at > now() + interval '13 days' FROM desk_session") == [(True,)]


def test_two_editors_cannot_demote_each_other(client, eve, database):
    def demote(editor, name):
        with database.transaction() as connection:
            users.set_role(connection, staff.lock_for(connection, editor, name, "editor"), users.Role.CHECKER)

    editors = {"eve": user(database, "ann"), "ann": user(database, "eve")}
    with ThreadPoolExecutor() as pool:
        attempts = [pool.submit(demote, editor, name) for name, editor in editors.items()]
    assert {type(attempt.exception()) for attempt in attempts} == {type(None), EditorsOnly}
    assert sorted(query(database, "SELECT role FROM desk_user")) == [("checker",), ("editor",)]


def test_a_revoked_users_unfinished_claims_are_freed(client, ben, database):
    ids = claims_of(database, "Open.", "Under review.", "Published.")
    for id in ids:
        Tab(ben, f"/claims/{id}").fill(assignee="ben").press("Assign")
    review(database, ids[1])
    review(database, ids[2], approve=True)
    Tab(client, "/settings").press("Revoke")
    assert query(database, "SELECT text FROM claim WHERE assignee_id IS NOT NULL") == [("Published.",)]
    assert "ann unassigned it" in Tab(client, f"/claims/{ids[0]}").text()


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
    Tab(checker, re.search(r"/sign-in/[\w-]+", invited.text)[0]).press("Sign in")
    assert checker.get("/settings").status_code == 403
    assert submit(checker, "/settings/users", name="ben", action="editor").status_code == 403
    assert submit(client, "/settings/users", name="ann", action="checker").status_code == 422
    Tab(client, "/settings").press("Make editor")
    assert checker.get("/settings").status_code == 200
    Tab(client, "/settings").press("Revoke")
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
