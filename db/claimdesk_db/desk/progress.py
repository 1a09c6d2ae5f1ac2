"""How far a document has come, for whoever waits for it."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select

from claimdesk_db.desk import claims
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.schema.claims import appearance
from claimdesk_db.schema.documents import revision
from claimdesk_db.schema.jobs import job


@dataclass(frozen=True, slots=True)
class Progress:
    """`english` is None until detection has read the text. `error` is set if that failed for good."""

    id: int
    text: str
    source: str
    author: str | None
    url: str | None
    english: bool | None
    error: str | None
    places: list[Row[Any]]
    claims: list[StoredClaim]

    @property
    def waiting(self) -> bool:
        return (self.english is None and not self.error) or any(not (c.label or c.error) for c in self.claims)


def of(connection: Connection, revision_id: int) -> Progress | None:
    failed = (job.c.stage == Stage.DETECTION) & (job.c.subject == revision.c.id) & job.c.due.is_(None)
    query = select(*revision.c["id", "text", "source", "author", "url", "english"], job.c.error).outerjoin(job, failed)
    if (row := connection.execute(query.where(revision.c.id == revision_id)).mappings().first()) is None:
        return None
    own = select(*appearance.c["claim_id", "start", "end"]).where(appearance.c.revision_id == revision_id)
    places = list(connection.execute(own.order_by(appearance.c.start, appearance.c.end)))
    found = claims.some(connection, list(dict.fromkeys(place.claim_id for place in places)))
    return Progress(**row, places=places, claims=found)
