"""For editors: the desk's name, its rating scale and its users."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from claimdesk.errors import BadInput
from claimdesk.records.verdicts import Label
from claimdesk_dashboard.context import desk, me, transaction
from claimdesk_db.accounts import users
from claimdesk_db.accounts.users import Role
from claimdesk_db.desk import newsroom

SPARE_RATINGS = 2

pages = Blueprint("manage", __name__, url_prefix="/settings")


@pages.errorhandler(BadInput)
def _with_the_problem(problem: BadInput) -> ResponseReturnValue:
    flash(str(problem), "problem")
    return _page(), 422


@pages.get("")
def index() -> ResponseReturnValue:
    return _page()


@pages.post("/desk")
def save_desk() -> ResponseReturnValue:
    with transaction() as connection:
        newsroom.write(connection, request.form.get("publisher", ""), _typed_ratings())
    flash("The desk's name and ratings are saved.", "done")
    return redirect(url_for("manage.index"), 303)


@pages.post("/users")
def change_user() -> ResponseReturnValue:
    name, action = request.form.get("name", "").strip(), request.form.get("action")
    role = request.form.get("role", Role.CHECKER, Role)
    with transaction() as connection:
        user = users.add(connection, name, role) if action == "add" else users.by_name(connection, name)
        if user.id == me().id:
            raise BadInput("Ask another editor to change your own account. That way a desk always has one.")
        if action in ("add", "link"):
            path = url_for("accounts.follow_link", token=users.new_link_token(connection, user))
        elif action == "revoke":
            users.revoke(connection, user)
        elif action in tuple(Role):
            users.set_role(connection, user, Role(action))
        else:
            abort(400, "There is no such action.")
    if action in ("add", "link"):  # shown once, and kept out of the cookie
        return _page(invited=user.name, link=(desk().settings.public_url or request.host_url).rstrip("/") + path)
    return redirect(url_for("manage.index"), 303)


def _typed_ratings() -> list[tuple[str, Label | None]]:
    typed = zip(request.form.getlist("rating"), request.form.getlist("meaning"), strict=False)
    return [(name, Label(meaning) if meaning in tuple(Label) else None) for name, meaning in typed if name.strip()]


def _page(**shown: str) -> str:
    with transaction() as connection:
        own, people = newsroom.read(connection), users.everyone(connection)
    ratings = [*(_typed_ratings() or own.ratings.items()), *[("", None)] * SPARE_RATINGS]
    publisher = request.form.get("publisher", own.publisher)
    return render_template("settings.html", publisher=publisher, ratings=ratings, people=people, **shown)
