"""Who is asking. Every route needs a login unless it is listed here."""

from flask import Flask, abort, g, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from claimdesk_dashboard.context import transaction
from claimdesk_db.accounts import users

PUBLIC = frozenset({"accounts.sign_in", "accounts.follow_link", "health", "static"})
# These take a token and never a cookie, so no other site can make a browser call them.
FOR_PROGRAMS = ("/api/", "/metrics")
DESCRIPTION = "/api/openapi.json"


class SignedIn(UserMixin):
    def __init__(self, user: users.User) -> None:
        self.user, self.id = user, user.session_key


def install(app: Flask) -> None:
    LoginManager(app, add_context_processor=False).user_loader(_load_user)
    app.before_request(_require_login)


def is_for_program() -> bool:
    return request.path.startswith(FOR_PROGRAMS)


def begin_session(user: users.User) -> None:
    session.clear()
    session.permanent = True
    login_user(SignedIn(user))


def _load_user(session_key: str) -> SignedIn | None:
    with transaction() as connection:
        user = users.by_session(connection, session_key)
    return SignedIn(user) if user else None


def _require_login() -> ResponseReturnValue | None:
    if request.endpoint in PUBLIC:
        return None
    if is_for_program() and not (request.path == DESCRIPTION and current_user.is_authenticated):
        g.user = _token_owner()
    elif current_user.is_authenticated:
        g.user = current_user.user
    else:
        return redirect(url_for("accounts.sign_in", next=request.full_path.rstrip("?")))
    if request.blueprint == "manage" and not g.user.is_editor:
        abort(403, "Only an editor can change the desk's settings and users.")
    return None


def _token_owner() -> users.User:
    if request.authorization and request.authorization.token:
        with transaction() as connection:
            if user := users.by_api_token(connection, request.authorization.token):
                return user
    cure = "Send a valid token as Authorization: Bearer TOKEN. Make one with: claimdesk user token NAME"
    raise Unauthorized(cure, www_authenticate=WWWAuthenticate("bearer"))
