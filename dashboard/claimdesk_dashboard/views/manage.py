"""For editors: the desk's name, its rating scale and its users."""

from dataclasses import asdict
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from claimdesk.errors import BadInput
from claimdesk.records.verdicts import Label
from claimdesk_dashboard.context import desk_url, me, transaction
from claimdesk_dashboard.errors import status_of
from claimdesk_db.accounts import users
from claimdesk_db.accounts.users import Role
from claimdesk_db.desk import newsroom, staff
from claimdesk_db.refusals import ChangedMeanwhile

SPARE_RATINGS = 2

pages = Blueprint("manage", __name__, url_prefix="/settings")


@pages.errorhandler(BadInput)
@pages.errorhandler(ChangedMeanwhile)
def _with_the_problem(problem: BadInput | ChangedMeanwhile) -> ResponseReturnValue:
    flash(str(problem), "problem")
    return _page(), status_of(problem)


@pages.get("")
def index() -> ResponseReturnValue:
    return _page()


@pages.post("/desk")
def save_desk() -> ResponseReturnValue:
    with transaction() as connection:
        newsroom.write(connection, **_typed(), version=_seen_version())
    flash("The desk's settings are saved.", "done")
    return redirect(url_for("manage.index"), 303)


@pages.post("/users")
def change_user() -> ResponseReturnValue:
    name, action = request.form.get("name", "").strip(), request.form.get("action")
    role = request.form.get("role", Role.CHECKER, Role)
    with transaction() as connection:
        if action == "add":
            user = users.add(connection, name, role)
        else:
            user = staff.lock_for(connection, me(), name, request.form.get("standing", ""))
        if action in ("add", "link"):
            path = url_for("accounts.follow_link", token=users.new_link_token(connection, user))
        elif action == "revoke":
            staff.revoke(connection, user, by=me())
        elif action in tuple(Role):
            users.set_role(connection, user, Role(action))
        else:
            abort(400, "There is no such action.")
    if action in ("add", "link"):  # shown once, and kept out of the cookie
        return _page(invited=user.name, link=desk_url() + path)
    return redirect(url_for("manage.index"), 303)


def _typed() -> dict[str, Any]:
    scale = zip(request.form.getlist("rating"), request.form.getlist("meaning"), strict=False)
    ratings = [(name, Label(meaning) if meaning in tuple(Label) else None) for name, meaning in scale if name.strip()]
    publisher = request.form.get("publisher", "")
    return {"publisher": publisher, "ratings": ratings, "public_pages": "public_pages" in request.form}


def _page(**shown: str) -> str:
    """Settings that were refused stay in their fields. If another editor's came first, those are shown beside them."""
    with transaction() as connection:
        saved, people = newsroom.read(connection), users.everyone(connection)
    refused = request.endpoint == "manage.save_desk"
    values = _typed() if refused else asdict(saved) | {"ratings": list(saved.ratings.items())}
    values["ratings"] += [("", None)] * SPARE_RATINGS
    overtaken = refused and _seen_version() != saved.version
    return render_template("settings.html", values=values, saved=saved, overtaken=overtaken, people=people, **shown)


def _seen_version() -> int:
    return request.form.get("version", 0, int)
