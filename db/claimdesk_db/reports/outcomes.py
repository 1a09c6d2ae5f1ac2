"""For the overview: how far the desk agreed with the machine, and which documents and claims failed."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from claimdesk_db.jobs.queues import Stage
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.documents import revision
from claimdesk_db.schema.jobs import job
from claimdesk_db.schema.reviews import review
from claimdesk_db.schema.verdicts import verdict

OPENING_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class Failed:
    """`id` is a document's revision if the stage is detection, and otherwise a claim."""

    stage: Stage
    id: int
    opening: str | None
    error: str


def agreement(connection: Connection) -> Counter[tuple[str | None, str | None]]:
    """Count the published reviews by the verdict that their writer saw and by the meaning of their rating."""
    published = review.join(claim, (claim.c.id == review.c.claim_id) & (claim.c.published_id == review.c.id))
    pairs = select(verdict.c.label, review.c.label, func.count()).group_by(verdict.c.label, review.c.label)
    query = pairs.select_from(published.outerjoin(verdict, verdict.c.id == review.c.verdict_id))
    return Counter({(suggested, meant): count for suggested, meant, count in connection.execute(query)})


def failed(connection: Connection, limit: int) -> list[Failed]:
    """The latest jobs that were set aside, each with the first words of its subject."""
    of_document = job.c.stage == Stage.DETECTION
    subjects = job.outerjoin(revision, of_document & (revision.c.id == job.c.subject)).outerjoin(
        claim, ~of_document & (claim.c.id == job.c.subject)
    )
    opening = func.left(func.coalesce(revision.c.text, claim.c.text), OPENING_CHARACTERS)
    query = select(job.c.stage, job.c.subject, opening, job.c.error).select_from(subjects).where(job.c.due.is_(None))
    return [Failed(*row) for row in connection.execute(query.order_by(job.c.id.desc()).limit(limit))]
