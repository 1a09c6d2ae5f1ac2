"""Signing in and out, and a user's own password and tokens."""

import re

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user, logout_user
from flask_wtf import FlaskForm
from wtforms import PasswordField, StringField
from wtforms.validators import EqualTo, InputRequired, Length

from claimdesk.text import storable
from claimdesk_dashboard.access import begin_session
from claimdesk_dashboard.context import as_id, me, transaction
from claimdesk_db.accounts import users

MIN_PASSWORD_CHARACTERS = 10
MAX_PASSWORD_CHARACTERS = 1000
MAX_PURPOSE_CHARACTERS = 100

_PATH_ON_THIS_SITE = re.compile(r"/(?!/)[\w/?=&%+.-]*", re.ASCII)

pages = Blueprint("accounts", __name__)


class SignInForm(FlaskForm):
    name = StringField("Name", [InputRequired(), Length(max=200)])
    password = PasswordField("Password", [InputRequired(), Length(max=MAX_PASSWORD_CHARACTERS)])


class PasswordForm(FlaskForm):
    current = PasswordField("Current password", [Length(max=MAX_PASSWORD_CHARACTERS)])
    password = PasswordField("New password", [Length(MIN_PASSWORD_CHARACTERS, MAX_PASSWORD_CHARACTERS)])
    again = PasswordField("New password again", [EqualTo("password", "The two passwords differ.")])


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
    begin_session(user)
    wanted = request.args.get("next", "")
    return redirect(wanted if _PATH_ON_THIS_SITE.fullmatch(wanted) else url_for("queue.index"))


@pages.get("/sign-in/<token>")
def follow_link(token: str) -> ResponseReturnValue:
    if request.method == "HEAD":
        return ""  # a link checker must not use the link up
    with transaction() as connection:
        if user := users.by_link_token(connection, token):
            # Whoever needed a link has no password, or has forgotten it.
            begin_session(users.set_password(connection, user, None))
    if current_user.is_authenticated:
        return redirect(url_for("queue.index"))
    flash("That link has been used or has expired. For a new one, run: claimdesk user link NAME", "problem")
    return redirect(url_for("accounts.sign_in"))


@pages.route("/account", methods=["GET", "POST"])
def account() -> ResponseReturnValue:
    form, user = PasswordForm(), me()
    if form.validate_on_submit():
        with transaction() as connection:
            if not user.has_password or users.by_password(connection, user.name, storable(form.current.data or "")):
                begin_session(users.set_password(connection, user, storable(form.password.data)))
                flash("Your password is saved.", "done")
                return redirect(url_for("queue.index"))
        form.current.errors = ["That is not your current password."]
    return _account_page(form), 422 if form.errors else 200


@pages.post("/account/tokens")
def change_tokens() -> ResponseReturnValue:
    with transaction() as connection:
        if id := request.form.get("drop", type=as_id):
            users.drop_api_token(connection, me(), id)
            return redirect(url_for("accounts.account"), 303)
        token = users.new_api_token(connection, me(), request.form.get("purpose", "")[:MAX_PURPOSE_CHARACTERS] or "API")
    return _account_page(PasswordForm(formdata=None), token)


def _account_page(form: PasswordForm, token: str | None = None) -> str:
    with transaction() as connection:
        return render_template("account.html", form=form, tokens=users.api_tokens(connection, me()), token=token)


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for("accounts.sign_in"))
