"""The two kinds of work. Each computes outside any transaction, and returns what to store."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from sqlalchemy import Connection

from claimdesk.detect.detector import Detector
from claimdesk.errors import CorpusMissing, ModelMissing
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.inference.runtime import Runtime
from claimdesk.settings import Settings
from claimdesk.verify.engines import model_version
from claimdesk.verify.verifier import Verifier
from claimdesk_db.database import Database
from claimdesk_db.ingest import detections, documents, matches, verdicts
from claimdesk_db.jobs import deployment
from claimdesk_db.jobs.queues import Lease, Stage
from claimdesk_workers.drain import Store, Work
from claimdesk_workers.matching import Matching

GPU_BUDGET_FACTOR = 8


class _Work:
    # A batch takes a few seconds: long enough to hide its commit, and soon finished at a shutdown.
    cpu_budget: int

    def __init__(self, settings: Settings, runtime: Runtime, database: Database) -> None:
        self._settings, self._runtime, self._database = settings, runtime, database
        self.budget = self.cpu_budget * (1 if runtime.device == "cpu" else GPU_BUDGET_FACTOR)


class DetectionWork(_Work):
    cpu_budget = 384

    @cached_property
    def _detector(self) -> Detector:
        return Detector(self._settings, self._runtime)

    def prepare(self) -> None:
        self._detector.warm_up()

    def compute(self, lease: Lease) -> Store:
        with self._database.transaction() as connection:
            texts = documents.texts(connection, lease.subjects)
        found = list(zip(texts, self._detector.detect([stored.text for stored in texts]), strict=True))

        def store(connection: Connection, held: Collection[int]) -> Sequence[Stage]:
            kept = [(stored, detection) for stored, detection in found if stored.revision_id in held]
            return [Stage.VERIFICATION] if detections.store_claims(connection, kept, lease.priority) else []

        return store


class VerificationWork(_Work):
    cpu_budget = 192

    _verifier: Verifier | None = None
    _corpus: Corpus | None = None

    @cached_property
    def _matching(self) -> Matching:
        return Matching(self._runtime, self._database)

    def prepare(self) -> None:
        with self._database.transaction() as connection:
            deployed = deployment.current(connection)
        if self._verifier is None or self._verifier.version != deployed.model_version:
            settings = self._settings.model_copy(update={"engine": deployed.engine})
            if (own := model_version(settings)) != deployed.model_version:
                raise ModelMissing(
                    f"This worker has the models {own}, and the deployment uses {deployed.model_version}. "
                    "Upgrade the worker, or make its models the deployment's: claimdesk migrate"
                )
            self._verifier = Verifier(settings, self._runtime)
        self._corpus = self._corpus.latest() if self._corpus else Corpus(self._settings.corpus_folder)
        if self._corpus.version < (deployed.corpus_version or ""):
            raise CorpusMissing(
                f"This worker has the corpus {self._corpus.version}, and another has {deployed.corpus_version}. "
                "Give it the newer one. If you restored an older corpus on purpose, run: claimdesk migrate"
            )
        if self._corpus.version != deployed.corpus_version:
            with self._database.transaction() as connection:
                deployment.note_corpus(connection, self._corpus.version)
        self._matching.catch_up(deployed.factchecks_version)

    def compute(self, lease: Lease) -> Store:
        assert self._verifier
        assert self._corpus
        factchecks_version = self._matching.version
        with self._database.transaction() as connection:
            claims = verdicts.unverified(connection, lease.subjects, self._verifier.version, self._corpus.version)
            unmatched = matches.unmatched(connection, lease.subjects, factchecks_version)
        verified = dict(zip(claims, self._verifier.verify(list(claims.values()), self._corpus), strict=True))
        found = self._matching.find(unmatched)

        def store(connection: Connection, held: Collection[int]) -> Sequence[Stage]:
            verdicts.store_verdicts(connection, {id: verdict for id, verdict in verified.items() if id in held})
            matches.store(connection, {id: one for id, one in found.items() if id in held}, factchecks_version)
            return []

        return store


WORK: dict[Stage, Callable[[Settings, Runtime, Database], Work]] = {
    Stage.DETECTION: DetectionWork,
    Stage.VERIFICATION: VerificationWork,
}
