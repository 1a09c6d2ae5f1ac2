"""Enqueue the documents of a file, or of a pipe that may never end."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from claimdesk.errors import ServiceMissing
from claimdesk.readers.batching import timely_batches
from claimdesk.readers.documents import DocumentRow, read_changes
from claimdesk.readers.files import InputFile
from claimdesk.readers.rows import Rejected
from claimdesk.records.documents import AccountChange, Deletion, Document
from claimdesk_db.database import Contended, Database
from claimdesk_db.ingest import account_changes, documents, erasure
from claimdesk_db.jobs.queues import Priority, Stage
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_producer.backlog import Backlog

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


class FileProducer:
    def __init__(self, database: Database, waker: Waker, max_backlog: int) -> None:
        self._database, self._waker, self._backlog = database, waker, Backlog(database, max_backlog)
        self._waiting_for: str | None = None

    def enqueue(self, file: InputFile) -> Iterator[Enqueued]:
        for rows in timely_batches(read_changes(file), BATCH_CHARACTERS, _weight):
            batch = [row.document for row in rows if isinstance(row, DocumentRow)]
            deletions = [row for row in rows if isinstance(row, Deletion)]
            accepted = self._store(batch, deletions, [row for row in rows if isinstance(row, AccountChange)], file)
            if accepted:
                self._waker.wake(Stage.DETECTION)
            yield Enqueued(accepted, len(batch) - accepted, [row for row in rows if isinstance(row, Rejected)])

    def _store(
        self, batch: list[Document], deletions: list[Deletion], accounts: list[AccountChange], file: InputFile
    ) -> int:
        """A file can be read again after an outage. A pipe cannot, so its rows wait for the database."""
        name = urlsplit(file.url or "").hostname or Path(file.label).name
        while True:
            try:
                while self._backlog.is_full():
                    self._wait(self._backlog.message)
                with self._database.transaction() as connection:
                    added = documents.add(connection, batch, name, Priority.STREAM)
                    erasure.mark_deleted(connection, erasure.keys_of(connection, deletions))
                    account_changes.apply(connection, accounts)
                return added.new
            except ServiceMissing as outage:
                if file.size is not None and not isinstance(outage, Contended):
                    raise
                self._wait(f"{outage} The rows wait for it.")

    def _wait(self, reason: str) -> None:
        if reason != self._waiting_for:
            log.warning("%s", reason)
        self._waiting_for = reason
        time.sleep(RETRY_SECONDS)


def _weight(row: object) -> int:
    return ROW_CHARACTERS + (len(row.document.text) if isinstance(row, DocumentRow) else 0)
