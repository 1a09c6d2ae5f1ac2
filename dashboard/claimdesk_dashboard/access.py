"""Who is asking. Every route needs a login unless it is listed here."""

from flask import Flask, abort, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from claimdesk_dashboard import unsent
from claimdesk_dashboard.context import transaction
from claimdesk_db.accounts import sessions, users
from claimdesk_db.alerts import inbox

PUBLIC = frozenset({"accounts.sign_in", "accounts.follow_link", "public.review", "health", "static"})
# These take a token and never a cookie, so no other site can make a browser call them.
FOR_PROGRAMS = ("/api/", "/metrics")
DESCRIPTION = "/api/openapi.json"


class SignedIn(UserMixin):
    def __init__(self, user: users.User, token: str) -> None:
        self.user, self.id = user, token


def install(app: Flask) -> None:
    LoginManager(app, add_context_processor=False).user_loader(_load_user)
    app.before_request(_require_login)


def is_for_program() -> bool:
    return request.path.startswith(FOR_PROGRAMS)


def begin_session(user: users.User) -> None:
    end_session()
    with transaction() as connection:
        token = sessions.begin(connection, user)
    session.permanent = True
    login_user(SignedIn(user, token))
    g.user = user


def end_session() -> None:
    """On the server too, so that a copy of the cookie is worth nothing."""
    if current_user.is_authenticated:
        with transaction() as connection:
            sessions.end(connection, current_user.id)
    session.clear()
    g.pop("csrf_token", None)  # Flask-WTF remembers the ended session's for the rest of the request


def _load_user(token: str) -> SignedIn | None:
    with transaction() as connection:
        user = sessions.owner(connection, token)
        g.unseen = inbox.count_unseen(connection, user) if user else 0  # for the navigation of every page
    return SignedIn(user, token) if user else None


def _require_login() -> ResponseReturnValue | None:
    if request.endpoint in PUBLIC:
        return None
    if is_for_program() and not (request.path == DESCRIPTION and current_user.is_authenticated):
        g.user = _token_owner()
    elif current_user.is_authenticated:
        g.user = current_user.user
    elif request.method == "POST":
        return render_template("sign_in.html", unsent=unsent.of_request(), ended=True), 401
    else:
        return redirect(url_for("accounts.sign_in", next=request.full_path.rstrip("?")))
    if request.blueprint in ("manage", "emphasis", "sites", "channels") and not g.user.is_editor:
        abort(403, "Only an editor can change the desk's settings and users.")
    return None


def _token_owner() -> users.User:
    if request.authorization and request.authorization.token:
        with transaction() as connection:
            if user := users.by_api_token(connection, request.authorization.token):
                return user
    cure = "Send a valid token as Authorization: Bearer TOKEN. Make one with: claimdesk user token NAME"
    raise Unauthorized(cure, www_authenticate=WWWAuthenticate("bearer"))
