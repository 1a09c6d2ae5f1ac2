"""A document's page: its claims beside its text, any passage of which a person can make a claim."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from claimdesk.detect.chosen import chosen_claim
from claimdesk.errors import BadInput
from claimdesk.language.sentences import Span
from claimdesk.records.languages import KNOWN
from claimdesk.text import MAX_CLAIM_CHARACTERS
from claimdesk_dashboard import passages
from claimdesk_dashboard.context import ID, as_id, transaction, wake
from claimdesk_db.desk import progress
from claimdesk_db.ingest import detections, documents
from claimdesk_db.ingest.documents import StoredText
from claimdesk_db.jobs import workers
from claimdesk_db.jobs.queues import Stage

NO_SUCH_DOCUMENT = "There is no such document."

pages = Blueprint("document", __name__, url_prefix=f"/documents/{ID}")


@pages.get("")
def show(id: int) -> str:
    with transaction() as connection:
        found = progress.of(connection, id) or abort(404, NO_SUCH_DOCUMENT)
        alive = workers.alive(connection) if found.stages else []
    obstacles = (workers.obstacle(alive, stage) for stage in found.stages)
    return render_template(
        "document.html",
        document=found,
        claims={stored.id: stored for stored in found.claims},
        runs=passages.runs(found.text, [(place.start, place.end) for place in found.places]),
        obstacle=next(filter(None, obstacles), None),
        available=found.language in KNOWN,
        short=len(found.text) <= MAX_CLAIM_CHARACTERS,
    )


@pages.post("/claim")
def as_one_claim(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        stored = _stored(connection, id)
        claim_id = _store(connection, stored, (0, len(stored.text)))
    wake(Stage.VERIFICATION)
    return redirect(url_for("claim.show", id=claim_id), 303)


@pages.post("/passages")
def add_passage(id: int) -> ResponseReturnValue:
    passage, near = request.form.get("passage", ""), request.form.get("near", 0, as_id)
    try:
        if len(passage) > MAX_CLAIM_CHARACTERS:
            raise BadInput(f"A claim may have {MAX_CLAIM_CHARACTERS:,} characters. Select a shorter passage.")
        with transaction() as connection:
            stored = _stored(connection, id)
            start, end = passages.locate(passage, stored.text, near)
            _store(connection, stored, (start, end))
    except BadInput as problem:
        flash(str(problem), "problem")
        return show(id), 422
    wake(Stage.VERIFICATION)
    return redirect(url_for("document.show", id=id, _anchor=f"row-{start}-{end}"), 303)


def _stored(connection: Connection, id: int) -> StoredText:
    (stored,) = documents.texts(connection, [id]) or abort(404, NO_SUCH_DOCUMENT)
    return stored


def _store(connection: Connection, stored: StoredText, span: Span) -> int:
    return detections.store_chosen(connection, stored, chosen_claim(stored.document, span))
