"""The ranked queue, and triage of several claims at once."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from claimdesk.records.claims import Topic
from claimdesk.records.verdicts import Label
from claimdesk_dashboard.context import as_id, me, transaction
from claimdesk_dashboard.display import STATES, counted
from claimdesk_db.accounts import users
from claimdesk_db.desk import claims, queue, readings, triage
from claimdesk_db.desk.queue import Filters
from claimdesk_db.desk.triage import State
from claimdesk_db.ingest import sources
from claimdesk_db.jobs import workers
from claimdesk_db.reports import status

PAGE_SIZE = 50
MAX_SEARCH_CHARACTERS = 300
FILES_OFFERED = 30
FILTERS = ("q", "state", "verdict", "source", "within", "assignee", "topic", "claimant", "checked")
WITHIN = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
CHECKED = {"before": True, "never": False}
# What each action is called once done, and the action that undoes it.
DONE = {
    "dismiss": ("Dismissed", "restore"),
    "restore": ("Restored", "dismiss"),
    "take": ("Took", "release"),
    "release": ("Released", "take"),
}
# A claim that a colleague has taken can be dismissed or reassigned only on its own page.
SPARING_COLLEAGUES = ("dismiss", "take")

pages = Blueprint("queue", __name__)


def _filters() -> Filters:
    arguments = request.args
    named = {"me": me().id, "nobody": queue.NOBODY}
    return Filters(
        words=arguments.get("q", "").strip()[:MAX_SEARCH_CHARACTERS],
        label=arguments.get("verdict", type=Label),
        state=None if arguments.get("state") == "all" else arguments.get("state", State.OPEN, State),
        source=arguments.get("source") or None,
        within=WITHIN.get(arguments.get("within", "")),
        assignee_id=named.get(arguments.get("assignee", ""), arguments.get("assignee", type=as_id)),
        topic=arguments.get("topic", type=Topic),
        claimant=arguments.get("claimant", "").strip()[:MAX_SEARCH_CHARACTERS],
        fact_checked=CHECKED.get(arguments.get("checked", "")),
    )


def _kept(names: Iterable[str] = FILTERS) -> dict[str, Any]:
    """The arguments that links carry on. An address names its assignee, so that it means the same to a colleague."""
    kept = {name: request.args[name] for name in names if request.args.get(name)}
    if kept.get("assignee") == "me":
        kept["assignee"] = str(me().id)
    return kept


def _page(connection: Connection, filters: Filters) -> readings.Page:
    if reading_id := request.args.get("reading", type=as_id):
        if held := readings.page(connection, reading_id, filters, request.args.get("page", 1, as_id), PAGE_SIZE):
            return held
        flash("The order that you were reading is no longer kept, so this is the top of the queue.", "problem")
    return readings.first_page(connection, me(), filters, PAGE_SIZE)


@pages.get("/")
def index() -> ResponseReturnValue:
    filters = _filters()
    with transaction() as connection:
        names = [source.name for source in sources.summaries(connection, FILES_OFFERED)]
        colleagues = (user for user in users.everyone(connection) if user.id != me().id)
        return render_template(
            "queue.html",
            page=_page(connection, filters),
            many_new=readings.MANY_NEW,
            filters=filters,
            states=STATES,
            topics=Topic,
            kept=_kept(),
            sources=list(dict.fromkeys(filter(None, [*names, filters.source]))),
            people=[user for user in colleagues if not user.revoked or user.id == filters.assignee_id],
            many_jobs=status.MANY_JOBS,
            backlog=status.backlog_roughly(connection),
            problems=sorted({worker.problem for worker in workers.alive(connection) if worker.problem}),
        )


@pages.post("/triage")
def act() -> ResponseReturnValue:
    """The page's script asks for the chosen rows alone, so that the list stays put under the keyboard."""
    action, ids = request.form.get("action", ""), request.form.getlist("id", as_id)
    done, undo = DONE.get(action) or abort(400, "There is no such action.")
    versions = {id: request.form.get(f"version-{id}", 0, int) for id in ids}
    with transaction() as connection:
        unchanged = triage.unchanged(connection, versions)
        theirs = {one.id for one in claims.some(connection, ids) if one.assignee_id not in (None, me().id)}
        spared = theirs if action in SPARING_COLLEAGUES else set()
        changed = triage.ACTIONS[action](connection, set(unchanged) - spared, me())
        chosen = claims.some(connection, ids)
    outdated = versions.keys() - unchanged - spared
    message = _outcome(done, len(versions), changed=len(changed), spared=len(spared), outdated=len(outdated))
    if request.form.get("rows"):
        return render_template(
            "queue/triaged.html", claims=chosen, changed=changed, message=message, undo=undo, filters=_filters()
        )
    flash(message, "done")
    return redirect(url_for("queue.index", **_kept([*FILTERS, "reading", "page"])), 303)


def _outcome(done: str, chosen: int, changed: int, spared: int, outdated: int) -> str:
    if not chosen:
        return "Select a claim first."
    sentences = [f"{done} {counted(changed, 'claim')}."] if changed else []
    if spared:
        sentences.append(f"Left {counted(spared, 'claim')} that a colleague has taken.")
    if outdated:
        sentences.append(f"Left {counted(outdated, 'claim')} that had changed meanwhile.")
    if others := chosen - changed - spared - outdated:
        sentences.append(f"{counted(others, 'claim')} could not be changed that way.")
    return " ".join(sentences)
