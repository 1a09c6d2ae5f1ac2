"""Signing in and out. Every route needs a login unless it is listed here."""

import re

from flask import Blueprint, Flask, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from flask_wtf import FlaskForm
from wtforms import PasswordField, StringField
from wtforms.validators import EqualTo, InputRequired, Length

from claimdesk.text import storable
from claimdesk_dashboard.context import transaction
from claimdesk_db import users

PUBLIC = frozenset({"accounts.sign_in", "accounts.follow_link", "health", "static"})
MIN_PASSWORD_CHARACTERS = 10
MAX_PASSWORD_CHARACTERS = 1000

_PATH_ON_THIS_SITE = re.compile(r"/(?!/)[\w/?=&%+.-]*", re.ASCII)

pages = Blueprint("accounts", __name__)


class SignedIn(UserMixin):
    def __init__(self, user: users.User) -> None:
        self.user, self.id = user, user.session_key


class SignInForm(FlaskForm):
    name = StringField("Name", [InputRequired(), Length(max=200)])
    password = PasswordField("Password", [InputRequired(), Length(max=MAX_PASSWORD_CHARACTERS)])


class PasswordForm(FlaskForm):
    current = PasswordField("Current password", [Length(max=MAX_PASSWORD_CHARACTERS)])
    password = PasswordField("New password", [Length(MIN_PASSWORD_CHARACTERS, MAX_PASSWORD_CHARACTERS)])
    again = PasswordField("New password again", [EqualTo("password", "The two passwords differ.")])


def install(app: Flask) -> None:
    LoginManager(app, add_context_processor=False).user_loader(_load_user)
    app.register_blueprint(pages)
    app.before_request(_require_login)
    app.jinja_env.globals["current_user"] = current_user


def _load_user(session_key: str) -> SignedIn | None:
    with transaction() as connection:
        user = users.by_session(connection, session_key)
    return SignedIn(user) if user else None


def _require_login() -> ResponseReturnValue | None:
    if request.endpoint in PUBLIC or current_user.is_authenticated:
        return None
    return redirect(url_for("accounts.sign_in", next=request.full_path.rstrip("?")))


def _begin_session(user: users.User) -> None:
    session.clear()
    session.permanent = True
    login_user(SignedIn(user))


@pages.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    form = SignInForm()
    if not form.validate_on_submit():
        return render_template("sign_in.html", form=form)
    with transaction() as connection:
        user = users.by_password(connection, form.name.data, storable(form.password.data))
    if user is None:
        minutes = users.ATTEMPT_WINDOW.seconds // 60
        flash(f"The name or password is wrong. After {users.MAX_ATTEMPTS} tries, wait {minutes} minutes.", "problem")
        return render_template("sign_in.html", form=form), 401
    _begin_session(user)
    wanted = request.args.get("next", "")
    return redirect(wanted if _PATH_ON_THIS_SITE.fullmatch(wanted) else url_for("desk.queue"))


@pages.get("/sign-in/<token>")
def follow_link(token: str) -> ResponseReturnValue:
    if request.method == "HEAD":
        return ""  # a link checker must not use the link up
    with transaction() as connection:
        if user := users.by_link_token(connection, token):
            # Whoever needed a link has no password, or has forgotten it.
            _begin_session(users.set_password(connection, user, None))
    if current_user.is_authenticated:
        return redirect(url_for("desk.queue"))
    flash("That link has been used or has expired. For a new one, run: claimdesk user link NAME", "problem")
    return redirect(url_for("accounts.sign_in"))


@pages.route("/account", methods=["GET", "POST"])
def account() -> ResponseReturnValue:
    form, user = PasswordForm(), current_user.user
    if form.validate_on_submit():
        with transaction() as connection:
            if not user.has_password or users.by_password(connection, user.name, storable(form.current.data or "")):
                _begin_session(users.set_password(connection, user, storable(form.password.data)))
                flash("Your password is saved.", "done")
                return redirect(url_for("desk.queue"))
        form.current.errors = ["That is not your current password."]
    return render_template("account.html", form=form), 422 if form.errors else 200


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for("accounts.sign_in"))
