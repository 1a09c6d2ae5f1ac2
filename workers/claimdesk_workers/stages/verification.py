"""Verification: claims in, verdicts out, by the models and the corpus that the deployment has agreed on."""

from collections.abc import Collection

from sqlalchemy import Connection

from claimdesk.errors import CorpusMissing, ModelMissing
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.verifier import Verifier
from claimdesk_db.database import Database
from claimdesk_db.ingest import verdicts
from claimdesk_db.jobs import deployment, queues
from claimdesk_db.jobs.deployment import Deployment
from claimdesk_db.jobs.queues import QUICK_RETRIES, Lease, Stage
from claimdesk_workers.models import Models
from claimdesk_workers.work import Store


class VerificationWork:
    stage = Stage.VERIFICATION
    following: tuple[Stage, ...] = (Stage.MATCHING,)
    retries = QUICK_RETRIES

    def __init__(self, models: Models, database: Database) -> None:
        self.budget = models.budget(on_cpu=192)
        self._models = models
        self._database = database
        self._verifier: Verifier | None = None
        self._corpus: Corpus | None = None

    def prepare(self) -> None:
        with self._database.transaction() as connection:
            deployed = deployment.current(connection)
        if self._verifier is None or self._verifier.version != deployed.model_version:
            self._verifier = self._deployed_verifier(deployed)
        self._corpus = self._newest_corpus(deployed)

    def compute(self, lease: Lease) -> Store:
        assert self._verifier
        assert self._corpus
        with self._database.transaction() as connection:
            claims = verdicts.unverified(connection, lease.subjects, self._verifier.version, self._corpus.version)
        verified = dict(zip(claims, self._verifier.verify(list(claims.values()), self._corpus), strict=True))

        def store(connection: Connection, held: Collection[int]) -> None:
            queues.add(connection, Stage.MATCHING, dict.fromkeys(held, 1), lease.priority)  # jobs are locked first
            verdicts.store_verdicts(connection, {id: verdict for id, verdict in verified.items() if id in held})

        return store

    def _deployed_verifier(self, deployed: Deployment) -> Verifier:
        if (own := self._models.verifier_version(deployed.engine)) != deployed.model_version:
            raise ModelMissing(
                f"This worker has the models {own}, and the deployment uses {deployed.model_version}. "
                "Upgrade the worker, or make its models the deployment's: claimdesk migrate"
            )
        return self._models.verifier(deployed.engine)

    def _newest_corpus(self, deployed: Deployment) -> Corpus:
        corpus = self._corpus.latest() if self._corpus else Corpus(self._models.settings.corpus_folder)
        if corpus.version < (deployed.corpus_version or ""):
            raise CorpusMissing(
                f"This worker has the corpus {corpus.version}, and another has {deployed.corpus_version}. "
                "Give it the newer one. If you restored an older corpus on purpose, run: claimdesk migrate"
            )
        if corpus.version != deployed.corpus_version:
            with self._database.transaction() as connection:
                deployment.note_corpus(connection, corpus.version)
        return corpus
