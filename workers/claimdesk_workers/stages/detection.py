"""Detection: revisions in, claims and their appearances out."""

from collections.abc import Collection
from functools import cached_property

from sqlalchemy import Connection

from claimdesk.detect.detector import Detector
from claimdesk_db.database import Database
from claimdesk_db.ingest import detections, documents
from claimdesk_db.jobs.queues import QUICK_RETRIES, Lease, Stage
from claimdesk_workers.models import Models
from claimdesk_workers.work import Store


class DetectionWork:
    stage = Stage.DETECTION
    following: tuple[Stage, ...] = (Stage.VERIFICATION,)
    retries = QUICK_RETRIES

    def __init__(self, models: Models, database: Database) -> None:
        self.budget = models.budget(on_cpu=384, on_gpu=3072)
        self._models = models
        self._database = database
        self._may_find_skipped = True

    @cached_property
    def _detector(self) -> Detector:
        return self._models.detector()

    def prepare(self) -> None:
        self._detector.warm_up()
        while self._may_find_skipped:
            with self._database.transaction() as connection:
                self._may_find_skipped = documents.read_again(connection, self._models.settings.languages) > 0

    def compute(self, lease: Lease) -> Store:
        with self._database.transaction() as connection:
            texts = documents.texts(connection, lease.subjects)
        found = list(zip(texts, self._detector.detect([stored.document for stored in texts]), strict=True))

        def store(connection: Connection, held: Collection[int]) -> None:
            kept = [(stored, detection) for stored, detection in found if stored.revision_id in held]
            detections.store_claims(connection, kept, lease.priority)

        return store
