"""Signing in and out, and a user's own password and tokens."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from flask_wtf import FlaskForm
from wtforms import PasswordField
from wtforms.validators import EqualTo, Length

from claimdesk.text import storable
from claimdesk_dashboard import unsent
from claimdesk_dashboard.access import begin_session, end_session
from claimdesk_dashboard.context import as_id, me, transaction
from claimdesk_db.accounts import users
from claimdesk_db.desk import drafts

MIN_PASSWORD_CHARACTERS = 10
MAX_PASSWORD_CHARACTERS = 1000
MAX_PURPOSE_CHARACTERS = 100
DRAFTS_LISTED = 50

pages = Blueprint("accounts", __name__)


class PasswordForm(FlaskForm):
    current = PasswordField("Current password", [Length(max=MAX_PASSWORD_CHARACTERS)])
    password = PasswordField("New password", [Length(MIN_PASSWORD_CHARACTERS, MAX_PASSWORD_CHARACTERS)])
    again = PasswordField("New password again", [EqualTo("password", "The two passwords differ.")])


@pages.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("sign_in.html")
    name, password = (storable(request.form.get(field, "")[:MAX_PASSWORD_CHARACTERS]) for field in ("name", "password"))
    carried = unsent.of_request()
    with transaction() as connection:
        user = users.by_password(connection, name, password)
    if user is None:
        minutes = users.ATTEMPT_WINDOW.seconds // 60
        flash(f"The name or password is wrong. After {users.MAX_ATTEMPTS} tries, wait {minutes} minutes.", "problem")
        return render_template("sign_in.html", name=name, unsent=carried), 401
    begin_session(user)
    if carried:
        return render_template("resend.html", unsent=carried)
    wanted = request.args.get("next", "")
    return redirect(wanted if unsent.is_on_this_site(wanted) else url_for("queue.index"))


@pages.route("/sign-in/<token>", methods=["GET", "POST"])
def follow_link(token: str) -> ResponseReturnValue:
    """Chats and mail filters open links too, so only the button's POST uses one."""
    confirmed = request.method == "POST"
    with transaction() as connection:
        user = (users.use_link if confirmed else users.by_link_token)(connection, token)
    if user and not confirmed:
        return render_template("follow_link.html", invited=user)
    if user:
        begin_session(user)
        flash("You are signed in. Set a password now, so that you can sign in again.", "done")
        return redirect(url_for("accounts.account"), 303)
    flash("That link has been used or has expired. Ask an editor for a new one.", "problem")
    return redirect(url_for("queue.index" if current_user.is_authenticated else "accounts.sign_in"), 303)


@pages.route("/account", methods=["GET", "POST"])
def account() -> ResponseReturnValue:
    form, user = PasswordForm(), me()
    if form.validate_on_submit():
        with transaction() as connection:
            known = not user.has_password or users.by_password(connection, user.name, storable(form.current.data or ""))
            if known:
                user = users.set_password(connection, user, storable(form.password.data))
        if known:
            begin_session(user)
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
        tokens, unsaved = users.api_tokens(connection, me()), drafts.claims_with(connection, me(), DRAFTS_LISTED)
    return render_template("account.html", form=form, tokens=tokens, token=token, unsaved=unsaved)


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    end_session()
    return redirect(url_for("accounts.sign_in"))
