"""Matching: claims in, and out come their earlier fact-checks and their stories."""

from collections.abc import Collection
from functools import cached_property

from sqlalchemy import Connection

from claimdesk.match.embedding import shared_space
from claimdesk_db.database import Database
from claimdesk_db.ingest import matches
from claimdesk_db.jobs import deployment
from claimdesk_db.jobs.queues import QUICK_RETRIES, Lease, Stage
from claimdesk_db.stories import summaries
from claimdesk_workers.matching import Matcher
from claimdesk_workers.models import Models
from claimdesk_workers.placing import Placer
from claimdesk_workers.work import Store


class MatchingWork:
    stage = Stage.MATCHING
    following: tuple[Stage, ...] = ()
    retries = QUICK_RETRIES

    def __init__(self, models: Models, database: Database) -> None:
        self.budget = models.budget(on_cpu=384, on_gpu=1536)
        self._models = models
        self._database = database

    @cached_property
    def _matcher(self) -> Matcher:
        return self._models.matcher(self._database)

    @cached_property
    def _placer(self) -> Placer:
        return self._models.placer(self._database)

    def prepare(self) -> None:
        with self._database.transaction() as connection:
            deployed = deployment.current(connection)
        self._matcher.catch_up(deployed.factchecks_version)
        self._placer.catch_up()

    def compute(self, lease: Lease) -> Store:
        factchecks_version, space = self._matcher.version, shared_space(self._models.settings.languages)
        with self._database.transaction() as connection:
            unmatched = matches.unmatched(connection, lease.subjects, factchecks_version, space)
        found = self._matcher.find(unmatched)
        arrivals = self._placer.look_up(lease.subjects, {id: one.vectors for id, one in found.items()})

        def store(connection: Connection, held: Collection[int]) -> None:
            matches.store(connection, {id: one for id, one in found.items() if id in held}, factchecks_version)
            self._placer.store(connection, arrivals, held)
            summaries.refresh_for(connection, {*found, *arrivals.near, *arrivals.repost_keys}.intersection(held))

        return store
