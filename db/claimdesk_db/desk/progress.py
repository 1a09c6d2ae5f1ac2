"""How far a document has come, for whoever waits for it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, case, exists, select

from claimdesk_db.bulk import one_of
from claimdesk_db.desk import claims
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.research import findings
from claimdesk_db.schema.claims import appearance
from claimdesk_db.schema.documents import revision
from claimdesk_db.schema.jobs import job


@dataclass(frozen=True, slots=True)
class Progress:
    """`english` and `language` are None until detection has read the text. `error` is set if that failed for good.

    `places` are its claims' appearances, in order. `matching` says that some are being compared with fact-checks.
    `researching` has the ids of those that research may yet decide.
    """

    id: int
    text: str
    source: str
    author: str | None
    time: datetime | None
    url: str | None
    english: bool | None
    language: str | None
    skipped: bool
    error: str | None
    places: list[Row[Any]]
    claims: list[StoredClaim]
    matching: bool
    researching: set[int]

    @property
    def stages(self) -> list[Stage]:
        """Those that still have work to do on it."""
        pending = {
            Stage.DETECTION: self.english is None and not self.error,
            Stage.VERIFICATION: any(not (stored.label or stored.error) for stored in self.claims),
            Stage.MATCHING: self.matching,
        }
        return [stage for stage in pending if pending[stage]]

    @property
    def waiting(self) -> bool:
        """Whether a claim or a verdict is still to come."""
        return bool(self.researching) or any(stage is not Stage.MATCHING for stage in self.stages)


def of(connection: Connection, revision_id: int) -> Progress | None:
    failed = (job.c.stage == Stage.DETECTION) & (job.c.subject == revision.c.id) & job.c.due.is_(None)
    columns = revision.c["id", "text", "source", "author", "time", "url", "english", "skipped"]
    language = case((revision.c.english.is_not(None), revision.c.language)).label("language")
    query = select(*columns, language, job.c.error).outerjoin(job, failed)
    if (row := connection.execute(query.where(revision.c.id == revision_id)).mappings().first()) is None:
        return None
    own = select(*appearance.c["claim_id", "start", "end", "stance", "claimant", "as_written", "cue_seconds"])
    in_order = own.where(appearance.c.revision_id == revision_id).order_by(appearance.c.start, appearance.c.end)
    places = list(connection.execute(in_order))
    ids = list(dict.fromkeys(place.claim_id for place in places))
    researching = findings.under_way(connection, ids)  # twice, since it may begin or end while the claims are read
    found = {stored.id: stored for stored in claims.some(connection, ids)}
    to_match = exists().where(job.c.stage == Stage.MATCHING, one_of(job.c.subject, ids), job.c.due.is_not(None))
    return Progress(
        **row,
        places=[place for place in places if place.claim_id in found],  # one may have been erased just now
        claims=list(found.values()),
        matching=connection.execute(select(to_match)).scalar_one(),
        researching=researching | findings.under_way(connection, ids),
    )
