"""Enqueue the documents of a file, or of a pipe that may never end."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from claimdesk.errors import ServiceMissing
from claimdesk.readers.documents import DocumentRow, read_documents
from claimdesk.readers.pace import paced_batches
from claimdesk.readers.rows import Rejected
from claimdesk.readers.source import Source
from claimdesk.records import Document
from claimdesk_db import documents
from claimdesk_db.database import Database
from claimdesk_db.jobs import Priority, Stage
from claimdesk_db.wakeups import Waker

log = logging.getLogger("claimdesk.producer")

# About 2,000 posts: enough to hide a commit's cost, and little to hold in memory.
BATCH_CHARACTERS = 1_000_000
ROW_CHARACTERS = 400
RETRY_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Enqueued:
    """One committed batch."""

    accepted: int
    duplicates: int
    rejected: list[Rejected]


def enqueue(source: Source, database: Database, waker: Waker) -> Iterator[Enqueued]:
    for rows in paced_batches(read_documents(source), BATCH_CHARACTERS, _weight):
        batch = [row.document for row in rows if isinstance(row, DocumentRow)]
        accepted = _store(batch, source, database)
        if accepted:
            waker.wake(Stage.DETECTION)
        yield Enqueued(accepted, len(batch) - accepted, [row for row in rows if isinstance(row, Rejected)])


def _store(batch: list[Document], source: Source, database: Database) -> int:
    """A file can be read again after an outage. A pipe cannot, so its rows wait for the database."""
    told = False
    while True:
        try:
            with database.transaction() as connection:
                return documents.add(connection, batch, Path(source.label).name, Priority.STREAM)
        except ServiceMissing as outage:
            if source.size is not None:
                raise
            if not told:
                log.warning("%s The rows wait for it.", outage)
            told = True
            time.sleep(RETRY_SECONDS)


def _weight(row: DocumentRow | Rejected) -> int:
    return ROW_CHARACTERS + (len(row.document.text) if isinstance(row, DocumentRow) else 0)
