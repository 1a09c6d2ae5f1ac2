"""A story's page, and what people do to a story there."""

import re

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from claimdesk.errors import BadInput, ClaimdeskError
from claimdesk_dashboard.context import ID, as_id, me, transaction
from claimdesk_db.accounts import users
from claimdesk_db.desk import claims, regrouping, triage
from claimdesk_db.refusals import ChangedMeanwhile
from claimdesk_db.stories import listing, spread, wordings
from claimdesk_db.stories.listing import StoredStory

WORDINGS_PER_PAGE = 50
MAX_PAGE = 100_000
CHARACTERS_AROUND_CLAIM = 300

# A story's number, or the address of its page or of one of its claims'.
_NAMED = re.compile(r"(?:.*/(?P<kind>stories|claims)/|#)?(?P<id>[1-9]\d{0,17})(?:[?#].*)?", re.ASCII)

pages = Blueprint("story", __name__, url_prefix=f"/stories/{ID}")


@pages.get("")
def show(id: int) -> ResponseReturnValue:
    number = min(request.args.get("page", 1, as_id), MAX_PAGE)
    with transaction() as connection:
        stored = listing.follow(connection, id) or abort(404, "There is no such story.")
        if stored.id != id:
            return redirect(url_for("story.show", id=stored.id))
        listed = wordings.of(connection, stored, WORDINGS_PER_PAGE + 1, (number - 1) * WORDINGS_PER_PAGE)
        named = request.args.get("merge", "").strip()
        return render_template(
            "story.html",
            story=stored,
            wordings=listed[:WORDINGS_PER_PAGE],
            number=number,
            has_next=len(listed) > WORDINGS_PER_PAGE,
            spread=spread.of(connection, stored),
            earliest=spread.earliest(connection, stored, CHARACTERS_AROUND_CLAIM),
            factchecks=wordings.factchecks(connection, stored),
            people=[user for user in users.everyone(connection) if not user.revoked],
            named=named,
            other=_named_story(connection, named),
        )


@pages.post("/<any(dismiss, restore):action>")
def change_state(id: int, action: str) -> ResponseReturnValue:
    with transaction() as connection:
        triage.act_on_stories(connection, action, [triage.locked_story(connection, id, _seen_version())], me())
    return _back_to(id)


@pages.post("/assignee")
def assign(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        name, stored = request.form.get("assignee"), triage.locked_story(connection, id, _seen_version())
        triage.assign(connection, stored.lead.id, me(), users.by_name(connection, name) if name else None)
    return _back_to(id)


@pages.post("/split")
def split(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        new_id = regrouping.split(connection, id, request.form.getlist("claim", as_id), me(), _seen_version())
    flash(f"This is now a story of its own. To undo that, merge it with story {id}.", "done")
    return _back_to(new_id)


@pages.post("/opposites")
def turn(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        regrouping.turn(connection, id, request.form.getlist("claim", as_id), me(), _seen_version())
    return _back_to(id)


@pages.post("/merger")
def merge(id: int) -> ResponseReturnValue:
    other = {request.form.get("other", 0, as_id): request.form.get("other-version", 0, as_id)}
    with transaction() as connection:
        regrouping.merge(connection, id, {id: _seen_version()} | other, me())
    flash("The two stories are one. To undo that, select wordings and split them off.", "done")
    return _back_to(id)


@pages.errorhandler(BadInput)
@pages.errorhandler(ChangedMeanwhile)
def _with_the_refusal(refusal: ClaimdeskError) -> ResponseReturnValue:
    flash(str(refusal), "problem")
    return _back_to((request.view_args or {})["id"])


def _back_to(id: int) -> ResponseReturnValue:
    return redirect(url_for("story.show", id=id), 303)


def _seen_version() -> int:
    return request.form.get("version", 0, as_id)


def _named_story(connection: Connection, named: str) -> StoredStory | None:
    if not (parts := _NAMED.fullmatch(named)):
        return None
    if parts["kind"] != "claims":
        return listing.follow(connection, int(parts["id"]))
    claim = claims.get(connection, int(parts["id"]))
    return listing.get(connection, claim.story_id) if claim else None
