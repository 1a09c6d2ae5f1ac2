"""Saving a filter of the queue as a watch, and a person's list of them."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from claimdesk.errors import BadInput
from claimdesk_dashboard.context import ID, as_id, me, transaction
from claimdesk_dashboard.display import STATES
from claimdesk_dashboard.errors import status_of
from claimdesk_db.accounts import users
from claimdesk_db.alerts import channels, watches
from claimdesk_db.desk.filters import ARGUMENTS
from claimdesk_db.desk.triage import State

# How the queue's arguments are worded, where their names do not say it.
_WORDING = {"q": "Search: {}", "verdict": "Suggestion: {}", "within": "Past {}", "checked": "Fact-checked {}"}

pages = Blueprint("watches", __name__, url_prefix="/alerts/watches")


@pages.get("")
def index() -> ResponseReturnValue:
    with transaction() as connection:
        own = [(watch, _described(connection, watch.arguments)) for watch in watches.of_user(connection, me())]
        names = {channel.id: channel.name for channel in channels.of_desk(connection)}
    return render_template("alerts/watches.html", watches=own, channel_names=names)


@pages.get("/new")
def new() -> ResponseReturnValue:
    return _new_page()


@pages.post("/new")
def add() -> ResponseReturnValue:
    name, channel_ids = request.form.get("name", ""), request.form.getlist("channel", as_id)
    try:
        with transaction() as connection:
            watches.add(connection, me(), name, _arguments(), channel_ids)
    except BadInput as problem:
        flash(str(problem), "problem")
        return _new_page(), status_of(problem)
    flash("The watch is saved. From now on, each story that matches it makes one alert.", "done")
    return redirect(url_for("watches.index"), 303)


@pages.post(f"/{ID}/remove")
def remove(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        watches.remove(connection, me(), id)
    return redirect(url_for("watches.index"), 303)


def _arguments() -> dict[str, str]:
    return {name: request.args[name] for name in ARGUMENTS if request.args.get(name)}


def _new_page() -> str:
    with transaction() as connection:
        offered = channels.of_desk(connection) if me().is_editor else []
        described = _described(connection, _arguments())
    return render_template("alerts/new_watch.html", arguments=_arguments(), described=described, channels=offered)


def _described(connection: Connection, arguments: Mapping[str, str]) -> list[str]:
    names: dict[str, Mapping[Any, str]] = {
        "state": STATES,
        "assignee": {str(user.id): user.name for user in users.everyone(connection)},
    }
    return [
        _WORDING.get(name, f"{name.capitalize()}: {{}}").format(names.get(name, {}).get(value, value))
        for name, value in {"state": State.OPEN, **arguments}.items()
    ]
