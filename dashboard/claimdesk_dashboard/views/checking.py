"""Check now: pasted text goes ahead of the backlog. And a document's page, on which its results appear."""

from collections.abc import Iterator, Sequence
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Row

from claimdesk.detect.chosen import chosen_claim
from claimdesk.errors import BadInput
from claimdesk.records.documents import Document
from claimdesk.text import MAX_CLAIM_CHARACTERS
from claimdesk_dashboard.context import ID, transaction, wake
from claimdesk_dashboard.views.claim import back_to
from claimdesk_db.desk import progress
from claimdesk_db.ingest import detections, documents
from claimdesk_db.jobs import workers
from claimdesk_db.jobs.queues import Priority, Stage

SOURCE = "Check now"

pages = Blueprint("checking", __name__)


@pages.route("/check", methods=["GET", "POST"])
def paste() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("check.html")
    text = request.form.get("text", "").replace("\r\n", "\n").strip()
    try:
        if not text:
            raise BadInput("Paste a claim, an article or a transcript.")
        with transaction() as connection:
            (key,) = documents.add(connection, [Document(text)], SOURCE, Priority.PERSON).keys
            revision_id = documents.current_revision(connection, key)
    except BadInput as problem:
        flash(str(problem), "problem")
        return render_template("check.html"), 422
    wake(*Stage)
    return redirect(url_for("checking.document", id=revision_id), 303)


@pages.get(f"/documents/{ID}")
def document(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        found = progress.of(connection, id) or abort(404, "There is no such document.")
        alive = workers.alive(connection) if found.waiting else []
    obstacles = (workers.obstacle(alive, stage) for stage in Stage if found.waiting)
    return render_template(
        "document.html",
        document=found,
        pieces=list(_pieces(found.text, found.places)),
        obstacle=next(filter(None, obstacles), None),
        short=len(found.text) <= MAX_CLAIM_CHARACTERS,
    )


@pages.post(f"/documents/{ID}/claim")
def as_one_claim(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        (stored,) = documents.texts(connection, [id]) or abort(404, "There is no such document.")
        claim_id = detections.store_chosen(connection, stored, chosen_claim(stored.text, (0, len(stored.text))))
    wake(Stage.VERIFICATION)
    return back_to(claim_id)


def _pieces(text: str, places: Sequence[Row[Any]]) -> Iterator[tuple[str, Row[Any] | None]]:
    """The whole text, in runs that are each one claim's or none's."""
    done = 0
    for place in places:
        if place.start >= done:
            yield text[done : place.start], None
            yield text[place.start : (done := place.end)], place
    yield text[done:], None
