"""The ranked queue, and triage of several claims at once."""

import math
from datetime import timedelta
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from claimdesk.records.verdicts import Label
from claimdesk_dashboard.context import as_id, me, transaction
from claimdesk_dashboard.display import STATES, counted
from claimdesk_db.accounts import users
from claimdesk_db.desk import claims, queue, triage
from claimdesk_db.desk.queue import Filters, Place
from claimdesk_db.desk.triage import State
from claimdesk_db.ingest import sources
from claimdesk_db.jobs import workers
from claimdesk_db.reports import status

PAGE_SIZE = 50
MAX_SEARCH_CHARACTERS = 300
FILES_OFFERED = 30
FILTERS = ("q", "state", "verdict", "source", "within", "assignee")
WITHIN = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
# What each action is called once done, and the action that undoes it.
DONE = {
    "dismiss": ("Dismissed", "restore"),
    "restore": ("Restored", "dismiss"),
    "take": ("Took", "release"),
    "release": ("Released", "take"),
}

pages = Blueprint("queue", __name__)


def as_place(written: str) -> Place:
    rank, id = written.split("_")
    if not math.isfinite(float(rank)):
        raise ValueError(written)
    return Place(float(rank), as_id(id))


def place_of(stored: claims.StoredClaim) -> str:
    return f"{stored.rank!r}_{stored.id}"


def _state() -> State | None:
    return None if request.args.get("state") == "all" else request.args.get("state", State.OPEN, State)


def _kept() -> dict[str, Any]:
    return {name: request.args[name] for name in FILTERS if request.args.get(name)}


@pages.get("/")
def index() -> ResponseReturnValue:
    named = {"me": me().id, "nobody": queue.NOBODY}
    filters = Filters(
        words=request.args.get("q", "").strip()[:MAX_SEARCH_CHARACTERS],
        label=request.args.get("verdict", type=Label),
        state=_state(),
        source=request.args.get("source") or None,
        within=WITHIN.get(request.args.get("within", "")),
        assignee_id=named.get(request.args.get("assignee", ""), request.args.get("assignee", type=as_id)),
    )
    with transaction() as connection:
        found = queue.page(connection, filters, request.args.get("after", type=as_place), PAGE_SIZE + 1)
        names = [source.name for source in sources.summaries(connection, FILES_OFFERED)]
        return render_template(
            "queue.html",
            claims=found[:PAGE_SIZE],
            following=place_of(found[PAGE_SIZE - 1]) if found[PAGE_SIZE:] else None,
            state=filters.state,
            states=STATES,
            kept=_kept(),
            sources=list(dict.fromkeys(filter(None, [*names, filters.source]))),
            people=[user for user in users.everyone(connection) if user.id != me().id and not user.revoked],
            many=status.MANY_JOBS,
            backlog=status.backlog_roughly(connection),
            problems=sorted({worker.problem for worker in workers.alive(connection) if worker.problem}),
        )


@pages.post("/triage")
def act() -> ResponseReturnValue:
    """The page's script asks for the changed rows alone, so that the list stays put under the keyboard."""
    action = request.form.get("action", "")
    done, undo = DONE.get(action) or abort(400, "There is no such action.")
    with transaction() as connection:
        changed = claims.some(connection, triage.ACTIONS[action](connection, request.form.getlist("id", as_id), me()))
    message = f"{done} {counted(len(changed), 'claim')}." if changed else "No selected claim could be changed that way."
    if request.form.get("rows"):
        return render_template("triaged.html", claims=changed, message=message, undo=undo, state=_state())
    flash(message, "done")
    return redirect(url_for("queue.index", **_kept()), 303)
