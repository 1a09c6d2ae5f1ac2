"""What a person does to a claim on the way to a review."""

import re

from flask import abort, request
from flask.typing import ResponseReturnValue

from claimdesk.detect.chosen import chosen_claim
from claimdesk.errors import BadInput
from claimdesk.text import MAX_DOCUMENT_CHARACTERS
from claimdesk_dashboard.context import MAX_ID, me, transaction, wake
from claimdesk_dashboard.views.claim import back_to, buttons
from claimdesk_dashboard.views.claim_form import origin, other_claim, seen_version, typed
from claimdesk_db.accounts import users
from claimdesk_db.desk import drafts, repeats, rewording, triage
from claimdesk_db.desk.drafts import Part
from claimdesk_db.desk.reviews import MAX_NOTE_CHARACTERS
from claimdesk_db.ingest import detections
from claimdesk_db.jobs.queues import Stage

# A claim's number, alone or at the end of its page's address.
_CLAIM = re.compile(r"(?:.*/claims/|#)?([1-9]\d{0,17})(?:[?#].*)?", re.ASCII)

pages = buttons("actions")


@pages.post("/<any(dismiss, restore):action>")
def change_state(id: int, action: str) -> ResponseReturnValue:
    with transaction() as connection:
        triage.set_dismissed(connection, id, me(), action == "dismiss", seen_version())
    return back_to(id)


@pages.post("/assignee")
def assign(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        name = request.form.get("assignee")
        triage.assign(connection, id, me(), users.by_name(connection, name) if name else None, seen_version())
    return back_to(id)


@pages.post("/wording")
def reword(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        drafts.discard(connection, origin(id, Part.WORDING))
        reworded = rewording.reword(connection, id, me(), chosen_claim(typed("wording")), seen_version())
    wake(Stage.VERIFICATION)
    return back_to(reworded, "The claim is reworded, and is being checked again.")


@pages.post("/original")
def name_original(id: int) -> ResponseReturnValue:
    if not (named := _CLAIM.fullmatch(typed("original")[:MAX_NOTE_CHARACTERS])):
        raise BadInput("Give the other claim's number, or its page's address.")
    with transaction() as connection:
        drafts.discard(connection, origin(id, Part.ORIGINAL))
        repeats.mark(connection, id, int(named[1]), me(), seen_version())
    return back_to(id, "Marked as a repeat.")


@pages.post("/repeats")
def accept_suggestion(id: int) -> ResponseReturnValue:
    """The button names a suggested claim either as a `repeat` of this one, or as the one that this `repeats`."""
    this = (id, seen_version())
    repeat, repeat_version = other_claim("repeat") or this
    original, original_version = other_claim("repeats") or this
    with transaction() as connection:
        repeats.mark(connection, repeat, original, me(), repeat_version, original_version)
    return back_to(id, "Marked as a repeat.")


@pages.post("/separation")
def separate(id: int) -> ResponseReturnValue:
    repeat, version = other_claim("repeat") or (id, seen_version())
    with transaction() as connection:
        rewording.separate(connection, repeat, me(), version)
    return back_to(repeat, "This is a claim of its own again.")


@pages.post(
    f"/quotation/<int(max={MAX_ID}):claim>/<int(max={MAX_ID}):revision>/<int(max={MAX_DOCUMENT_CHARACTERS}):start>"
)
def check_quotation(id: int, claim: int, revision: int, start: int) -> ResponseReturnValue:
    """The appearance belongs to `claim`, which is this page's or a repeat of it."""
    with transaction() as connection:
        found = detections.quotation_of(connection, claim, revision, start)
        stored, span = found or abort(404, "There is no such quotation.")
        whole = detections.store_chosen(connection, stored, chosen_claim(stored.document, span), scored_like=claim)
    wake(Stage.VERIFICATION)
    return back_to(whole)
