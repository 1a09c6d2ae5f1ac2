"""Verification: claims in, verdicts out, by the models and the corpus that the deployment has agreed on."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

from sqlalchemy import Connection

from claimdesk.errors import CorpusMissing, ModelMissing
from claimdesk.evidence.corpus.additions import Additions
from claimdesk.evidence.corpus.search import Corpus
from claimdesk.evidence.corpus.shortlist import CorpusRetriever, Shortlister
from claimdesk.evidence.corpus.versions import current_version
from claimdesk.evidence.outside.trust import Trust
from claimdesk.records.claims import Claim
from claimdesk.research.verdicts import verify_researched
from claimdesk.verifier import Verifier
from claimdesk.verify.engines import verifier_folder
from claimdesk.verify.layout import worth_ranking
from claimdesk_db.database import Database
from claimdesk_db.ingest import verdicts
from claimdesk_db.jobs import deployment, queues
from claimdesk_db.jobs.deployment import Deployment
from claimdesk_db.jobs.queues import QUICK_RETRIES, Lease, NetworkQueue, Priority, Queue, Stage
from claimdesk_db.research import findings, requests, sites
from claimdesk_db.stories import placing
from claimdesk_workers.models import Models
from claimdesk_workers.work import Store

# The corpus version of a verdict at a desk that has only research.
NO_CORPUS = ""
# A new sentence with less of a claim than this does not bear on it.
MIN_COVERAGE = 0.3
NO_TRUST = Trust({})


class VerificationWork:
    stage = Stage.VERIFICATION
    retries = QUICK_RETRIES

    def __init__(self, models: Models, database: Database) -> None:
        self.budget = models.budget(on_cpu=192, on_gpu=1536)
        self.following: tuple[Queue, ...] = (
            Stage.MATCHING,
            *([NetworkQueue.RESEARCH] if models.settings.research else []),
        )
        self._models = models
        self._database = database
        self._verifier: Verifier | None = None
        self._corpus: Corpus | None = None
        self._additions: Additions | None = None

    def prepare(self) -> None:
        with self._database.transaction() as connection:
            deployed = deployment.current(connection)
        if self._verifier is None or self._verifier.version != deployed.model_version:
            self._verifier = self._deployed_verifier(deployed)
        try:
            corpus = self._newest_corpus(deployed)
        except CorpusMissing:
            self._pass_on_unverified()
            raise
        if corpus is not self._corpus:
            self._additions = Additions(corpus) if corpus else None
            self._corpus = corpus

    def _pass_on_unverified(self) -> None:
        """Stories and earlier fact-checks need no corpus, so they do not wait for one."""
        with self._database.transaction() as connection:
            waiting = placing.unplaced_and_unverified(connection)
            queues.add(connection, Stage.MATCHING, dict.fromkeys(waiting, 1), Priority.STREAM)

    def compute(self, lease: Lease) -> Store:
        assert self._verifier
        settings, corpus = self._models.settings, self._corpus
        corpus_version = corpus.version if corpus else NO_CORPUS
        with self._database.transaction() as connection:
            researched = findings.of(connection, lease.subjects)
            claims = verdicts.unverified(connection, lease.subjects, self._verifier.version, corpus_version)
        claims, trust = self._affected(claims, self._verifier.version), NO_TRUST
        if researched:  # even if research is off by now
            to_judge = [id for id, one in researched.items() if one.unjudged or id in claims]
            with self._database.transaction() as connection:
                claims |= verdicts.with_origins(connection, verdicts.as_claims(connection, to_judge))
                trust = sites.trust(connection, settings)
        found = [researched[id].found if id in researched else None for id in claims]
        results = verify_researched(self._verifier, list(claims.values()), corpus, found, trust)
        verified = {id: replace(one, corpus_version=corpus_version) for id, one in zip(claims, results, strict=True)}

        def store(connection: Connection, held: Collection[int]) -> None:
            queues.add(connection, Stage.MATCHING, dict.fromkeys(held, 1), lease.priority)  # jobs are locked first
            verdicts.store_verdicts(connection, {id: verdict for id, verdict in verified.items() if id in held})
            if researched or settings.research:
                revisions = {id: one.revision for id, one in researched.items()}
                findings.mark_judged(connection, held, revisions, lease.priority)
            if settings.research and lease.priority is Priority.PERSON:
                requests.ask_for_pasted(connection, held)

        return store

    def _affected(self, claims: dict[int, Claim], model_version: str) -> dict[int, Claim]:
        """Those outdated claims that need a new verdict. Where only feeds have added to the corpus, few do."""
        if not ((additions := self._additions) and additions.has_feeds):
            return claims
        with self._database.transaction() as connection:
            claims = verdicts.with_origins(connection, claims)
            earlier = verdicts.corpus_versions(connection, claims, model_version)
        new_pages = {version: additions.since(version) for version in set(earlier.values())}
        return {
            id: claim
            for id, claim in claims.items()
            if id not in earlier or self._bear_on(claim, new_pages[earlier[id]])
        }

    def _bear_on(self, claim: Claim, pages: Collection[str] | None) -> bool:
        """Whether a judge would read any of these pages. That takes a search, and no model."""
        assert self._corpus
        if pages is None:
            return True
        (candidates,) = CorpusRetriever(self._corpus, self._shortlister).retrieve([claim])
        return any(one.page in pages and one.coverage >= MIN_COVERAGE for one in worth_ranking(candidates))

    @cached_property
    def _shortlister(self) -> Shortlister:
        return Shortlister.load(verifier_folder(self._models.settings))

    def _deployed_verifier(self, deployed: Deployment) -> Verifier:
        if (own := self._models.verifier_version(deployed.engine)) != deployed.model_version:
            raise ModelMissing(
                f"This worker has the models {own}, and the deployment uses {deployed.model_version}. "
                "Upgrade the worker, or make its models the deployment's: claimdesk migrate"
            )
        return self._models.verifier(deployed.engine)

    def _newest_corpus(self, deployed: Deployment) -> Corpus | None:
        settings = self._models.settings
        if settings.research and not deployed.corpus_version and not current_version(settings.corpus_folder):
            return None
        corpus = self._corpus.latest() if self._corpus else Corpus(settings.corpus_folder)
        if corpus.version < (deployed.corpus_version or ""):
            raise CorpusMissing(
                f"This worker has the corpus {corpus.version}, and another has {deployed.corpus_version}. "
                "Give it the newer one. If you restored an older corpus on purpose, run: claimdesk migrate"
            )
        if corpus.version != deployed.corpus_version:
            with self._database.transaction() as connection:
                deployment.note_corpus(connection, corpus.version)
        return corpus
