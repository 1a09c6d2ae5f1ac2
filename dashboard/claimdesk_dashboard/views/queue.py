"""The ranked queue, and triage of several stories at once."""

from collections.abc import Iterable
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from claimdesk.errors import BadInput
from claimdesk.records.claims import Topic
from claimdesk_dashboard.context import as_id, desk, me, transaction
from claimdesk_dashboard.display import STATES
from claimdesk_db.accounts import users
from claimdesk_db.desk import readings, regrouping, triage
from claimdesk_db.desk.filters import ARGUMENTS, Filters
from claimdesk_db.desk.triage import State
from claimdesk_db.ingest import sources
from claimdesk_db.jobs import workers
from claimdesk_db.refusals import ChangedMeanwhile
from claimdesk_db.reports import status
from claimdesk_db.stories import listing

PAGE_SIZE = 50
FILES_OFFERED = 30
# What each action is called once done, and the action that undoes it.
DONE = {
    "dismiss": ("Dismissed", "restore"),
    "restore": ("Restored", "dismiss"),
    "take": ("Took", "release"),
    "release": ("Released", "take"),
}
# A story that a colleague has taken can be dismissed or reassigned only on its own page.
SPARING_COLLEAGUES = ("dismiss", "take")

pages = Blueprint("queue", __name__)


def _filters() -> Filters:
    return Filters.from_arguments(_kept())


def _kept(names: Iterable[str] = ARGUMENTS) -> dict[str, Any]:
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
            states={state: name for state, name in STATES.items() if state is not State.REPEAT},
            topics=Topic,
            languages=desk().settings.languages,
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
    action = request.form.get("action", "")
    done, undo = DONE.get(action) or abort(400, "There is no such action.")
    versions = _seen_versions()
    with transaction() as connection:
        found = triage.locked_stories(connection, versions)
        theirs = {one.id for one in found if one.assignee_id not in (None, me().id)}
        spared = theirs if action in SPARING_COLLEAGUES else set()
        unchanged = [one for one in found if one.version <= versions[one.id] and one.id not in spared]
        changed = triage.act_on_stories(connection, action, unchanged, me())
        chosen = listing.some(connection, list(versions))
    outdated = len(versions) - len(unchanged) - len(spared)
    message = _outcome(done, len(versions), changed=len(changed), spared=len(spared), outdated=outdated)
    if request.form.get("rows"):
        return render_template(
            "queue/triaged.html", stories=chosen, changed=changed, message=message, undo=undo, filters=_filters()
        )
    flash(message, "done")
    return _back()


@pages.post("/merger")
def merge() -> ResponseReturnValue:
    """The oldest of the chosen stories takes in the others."""
    versions = _seen_versions()
    kept = min(versions, default=0)
    try:
        with transaction() as connection:
            regrouping.merge(connection, kept, versions, me())
    except (BadInput, ChangedMeanwhile) as refusal:
        flash(str(refusal), "problem")
        return _back()
    flash(f"Merged {_stories(len(versions))}. To undo that, select wordings and split them off.", "done")
    return redirect(url_for("story.show", id=kept), 303)


def _seen_versions() -> dict[int, int]:
    """Of each chosen story, as the page showed it."""
    return {id: request.form.get(f"version-{id}", 0, int) for id in request.form.getlist("id", as_id)}


def _back() -> ResponseReturnValue:
    return redirect(url_for("queue.index", **_kept([*ARGUMENTS, "reading", "page"])), 303)


def _stories(count: int) -> str:
    return "1 story" if count == 1 else f"{count:,} stories"


def _outcome(done: str, chosen: int, changed: int, spared: int, outdated: int) -> str:
    if not chosen:
        return "Select a story first."
    sentences = [f"{done} {_stories(changed)}."] if changed else []
    if spared:
        sentences.append(f"Left {_stories(spared)} that a colleague has taken.")
    if outdated:
        sentences.append(f"Left {_stories(outdated)} that had changed meanwhile.")
    if others := chosen - changed - spared - outdated:
        sentences.append(f"{_stories(others)} could not be changed that way.")
    return " ".join(sentences)
