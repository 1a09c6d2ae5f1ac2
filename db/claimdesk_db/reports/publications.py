"""What is published of a review. All of it was fixed when an editor approved it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime

from sqlalchemy import Connection

from claimdesk_db.desk import claims, history
from claimdesk_db.desk.claims import Review, StoredClaim
from claimdesk_db.desk.history import Kind


@dataclass(frozen=True, slots=True)
class Publication:
    """`corrections` has the day and the note of each."""

    claim_id: int
    claim: str
    review: Review
    publisher: str
    published_on: date
    modified_on: date | None
    corrections: list[tuple[date, str]]


@dataclass(frozen=True, slots=True)
class _Approval:
    review_id: int | None
    publisher: str
    time: datetime


def of(connection: Connection, page: Sequence[StoredClaim]) -> list[Publication]:
    """The publications of those claims that have one."""
    return [_publication(connection, stored, _approvals(connection, stored)) for stored in page if stored.published_id]


def preview(connection: Connection, stored: StoredClaim, publisher: str) -> Publication:
    """What would be published if the claim's latest review were approved now."""
    approvals = [*_approvals(connection, stored), _Approval(stored.review_id, publisher, datetime.now(UTC))]
    return _publication(connection, stored, approvals)


def _approvals(connection: Connection, stored: StoredClaim) -> list[_Approval]:
    events = (event for event in history.of(connection, stored.id) if event.kind == Kind.APPROVED)
    return [_Approval(event.details["review"], event.details["publisher"], event.created_at) for event in events]


def _publication(connection: Connection, stored: StoredClaim, approvals: Sequence[_Approval]) -> Publication:
    reviews = claims.reviews(connection, (approval.review_id for approval in approvals))
    notes = [(one.time.astimezone(UTC).date(), reviews[one.review_id].correction) for one in approvals]
    return Publication(
        claim_id=stored.id,
        claim=stored.text,
        review=reviews[approvals[-1].review_id],
        publisher=approvals[-1].publisher,
        published_on=notes[0][0],
        modified_on=notes[-1][0] if notes[1:] else None,
        corrections=[(day, note) for day, note in notes if note],
    )
