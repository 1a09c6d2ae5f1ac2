"""Documents in, and their progress."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from apiflask import APIBlueprint
from flask import abort

from claimdesk.readers.documents import DocumentRow, as_change
from claimdesk.readers.rows import Row
from claimdesk_dashboard.api import models
from claimdesk_dashboard.context import desk, transaction, wake
from claimdesk_db.desk import progress
from claimdesk_db.ingest import documents
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Priority, Stage
from claimdesk_db.reports import exports

RETRY_SECONDS = 30

routes = APIBlueprint("documents_api", __name__, tag="Documents", url_prefix="/api/v1/documents")


@routes.post("")
@routes.input(models.OneDocument)
@routes.output(models.Accepted, status_code=202)
def submit_document(json_data: models.OneDocument) -> dict[str, Any]:
    """Submit a document that someone waits for

    It goes ahead of the backlog. For a stream, use the bulk route.
    """
    added = _add([json_data], json_data.source, Priority.PERSON)
    return {"key": added.keys[0], "duplicate": not added.new}


@routes.post("/bulk")
@routes.input(models.Documents)
@routes.output(models.AllAccepted, status_code=202)
@routes.doc(responses={503: "The backlog is full. Nothing was stored."})
def submit_documents(json_data: models.Documents) -> dict[str, Any]:
    """Submit documents to the stream

    All of them are stored, or none.
    """
    with transaction() as connection:
        if queues.backlog_exceeds(connection, desk().settings.max_backlog):
            abort(503, "The backlog is full. Send these again later.", retry_after=RETRY_SECONDS)
    added = _add(json_data.documents, json_data.source, Priority.STREAM)
    return {"keys": added.keys, "accepted": added.new, "duplicates": len(added.keys) - added.new}


@routes.get("/<key>")
@routes.output(models.Progress)
def read_document(key: str) -> dict[str, Any]:
    """A document's state, and its claims so far"""
    try:
        key = UUID(key).hex
    except ValueError:
        abort(404, "That is not a document's key.")
    with transaction() as connection:
        id = documents.current_revision(connection, key)
        found = (id and progress.of(connection, id)) or abort(404, "There is no such document.")
        records = {record["id"]: record for record in exports.records(connection, found.claims)}
    error = next(filter(None, [found.error, *(claim.error for claim in found.claims)]), None)
    return {
        "key": key,
        "state": "waiting" if found.waiting else "failed" if error else "done",
        "english": found.english,
        "language": found.language,
        "error": error,
        "claims": [records[place.claim_id] | {"start": place.start, "end": place.end} for place in found.places],
    }


def _add(given: Sequence[models.Document], source: str, priority: Priority) -> documents.Added:
    """Read as a file's rows are, so that a document has one identity however it comes."""
    rows = (as_change(Row(None, vars(one))) for one in given)
    with transaction() as connection:
        added = documents.add(connection, [r.document for r in rows if isinstance(r, DocumentRow)], source, priority)
    wake(*Stage if priority is Priority.PERSON else [Stage.DETECTION])
    return added
