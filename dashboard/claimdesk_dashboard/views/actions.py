"""What a person does to a claim on the way to a review."""

import re
from dataclasses import replace

from apiflask import APIBlueprint
from flask import abort, flash, request
from flask.typing import ResponseReturnValue

from claimdesk.detect.chosen import chosen_claim
from claimdesk.errors import BadInput
from claimdesk.records.evidence import Bearing
from claimdesk.text import MAX_DOCUMENT_CHARACTERS, is_web_address, storable
from claimdesk_dashboard.context import ID, MAX_ID, as_id, desk, me, stored_claim, transaction, wake
from claimdesk_dashboard.views.claim import back_to, page
from claimdesk_db.accounts import users
from claimdesk_db.desk import citations, claims, triage
from claimdesk_db.desk.citations import Citation
from claimdesk_db.desk.history import Kind
from claimdesk_db.desk.reviews import MAX_NOTE_CHARACTERS
from claimdesk_db.ingest import detections
from claimdesk_db.jobs.queues import Stage

# A claim's number, alone or at the end of its page's address.
_CLAIM = re.compile(r"(?:.*/claims/|#)?([1-9]\d{0,17})(?:[?#].*)?", re.ASCII)

# APIFlask cannot describe the API beside a plain blueprint that has a `before_request`.
pages = APIBlueprint("actions", __name__, enable_openapi=False, url_prefix=f"/claims/{ID}")


@pages.before_request
def _require_the_claim() -> None:
    """It may have been erased since its page was opened."""
    with transaction() as connection:
        stored_claim(connection, (request.view_args or {})["id"])


@pages.errorhandler(BadInput)
def _with_the_problem(problem: BadInput) -> ResponseReturnValue:
    flash(str(problem), "problem")
    return page((request.view_args or {})["id"]), 422


@pages.post("/<any(dismiss, restore):action>")
def change_state(id: int, action: str) -> ResponseReturnValue:
    with transaction() as connection:
        triage.ACTIONS[action](connection, [id], me())
    return back_to(id)


@pages.post("/assignee")
def assign(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        name = request.form.get("name")
        triage.assign(connection, id, me(), users.by_name(connection, name) if name else None)
    return back_to(id)


@pages.post("/wording")
def reword(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        reworded = triage.reword(connection, id, me(), chosen_claim(request.form.get("wording", "")))
    wake(Stage.VERIFICATION)
    return back_to(reworded, "The claim is reworded, and is being checked again.")


@pages.post("/repeats")
def mark_repeat(id: int) -> ResponseReturnValue:
    """Either this claim repeats `original`, or `repeat` repeats this one."""
    if repeat := request.form.get("repeat", type=as_id):
        original = id
    elif named := _CLAIM.fullmatch(request.form.get("original", "").strip()[:MAX_NOTE_CHARACTERS]):
        repeat, original = id, int(named[1])
    else:
        raise BadInput("Give the other claim's number, or its page's address.")
    with transaction() as connection:
        triage.mark_repeat(connection, repeat, original, me())
    return back_to(id, "Marked as a repeat.")


@pages.post("/separation")
def separate(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        triage.separate(connection, request.form.get("repeat", id, as_id), me())
    return back_to(id, "It is a claim of its own again.")


@pages.post("/evidence")
def choose_evidence(id: int) -> ResponseReturnValue:
    """A form names a sentence by its key, so nobody can pass their own words off as the corpus's."""
    choice, words = request.form.get("choice", ""), request.form.get("search")
    found = desk().corpus_search.search(words) if words else []
    with transaction() as connection:
        stored, chosen = stored_claim(connection, id), citations.choices(connection, id)
        suggested = claims.evidence_of(connection, [stored.verdict_id])[stored.verdict_id]
        offered = [*found, *(Citation.of(one, stored.corpus_version) for one in suggested)]
        known = chosen.added | chosen.rejected | {citation.key: citation for citation in offered}
        if (citation := known.get(request.form.get("key", ""))) is None:
            raise BadInput("That sentence is no longer offered, since the corpus or the suggestion has changed.")
        if choice in (Kind.REJECTED, Kind.CLEARED):
            citations.choose(connection, id, me(), Kind(choice), citation)
        else:
            citations.choose(connection, id, me(), Kind.CITED, replace(citation, bearing=_bearing(choice)))
    return back_to(id, anchor="machine" if choice == Kind.REJECTED else "own-evidence")


@pages.post("/links")
def add_link(id: int) -> ResponseReturnValue:
    url, title, quote = (storable(request.form.get(name, "")).strip() for name in ("link", "title", "quote"))
    if not is_web_address(url):
        raise BadInput("A link must begin with http:// or https://.")
    if max(map(len, (url, title, quote))) > MAX_NOTE_CHARACTERS:
        raise BadInput(f"A link, its title and its quotation may each have {MAX_NOTE_CHARACTERS:,} characters.")
    citation = Citation(title or url.split("/")[2], quote, url, _bearing(request.form.get("bearing", "")))
    with transaction() as connection:
        citations.choose(connection, id, me(), Kind.CITED, citation)
    return back_to(id, anchor="own-evidence")


@pages.post(f"/quotation/<int(max={MAX_ID}):revision>/<int(max={MAX_DOCUMENT_CHARACTERS}):start>")
def check_quotation(id: int, revision: int, start: int) -> ResponseReturnValue:
    with transaction() as connection:
        stored, span = detections.quotation_of(connection, id, revision, start) or abort(
            404, "There is no such quotation."
        )
        whole = detections.store_chosen(connection, stored, chosen_claim(stored.text, span), scored_like=id)
    wake(Stage.VERIFICATION)
    return back_to(whole)


def _bearing(written: str) -> Bearing:
    return Bearing(written) if written in tuple(Bearing) else abort(400, "Evidence is for, against or context.")
