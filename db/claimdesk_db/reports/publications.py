"""Approved reviews, with all that is published of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import Connection

from claimdesk.records.claims import Stance
from claimdesk.text import is_web_address
from claimdesk_db.desk import claims, history, newsroom
from claimdesk_db.desk.claims import Review, StoredClaim
from claimdesk_db.desk.history import Kind

APPEARANCES_READ = 20


@dataclass(frozen=True, slots=True)
class Publication:
    claim_id: int
    claim: str
    review: Review
    publisher: str
    published_on: date
    modified_on: date | None
    corrections: list[tuple[date, str]]
    claimant: str | None
    claimed_on: date | None
    links: list[str]


def of(connection: Connection, page: Sequence[StoredClaim]) -> list[Publication]:
    publisher = newsroom.read(connection).publisher
    return [_publication(connection, stored, publisher) for stored in page if stored.published_id]


def _publication(connection: Connection, stored: StoredClaim, publisher: str) -> Publication:
    approvals = [event for event in history.of(connection, stored.id) if event.kind == Kind.APPROVED]
    reviews = claims.reviews(connection, (event.details["review"] for event in approvals))
    notes = [(event.created_at.date(), reviews[event.details["review"]].correction) for event in approvals]
    # Whoever denied or only questioned the claim must not be named as its maker.
    made = [a for a in claims.appearances(connection, stored.id, APPEARANCES_READ, 0) if a.stance == Stance.ASSERTS]
    first = made[0] if made else None
    return Publication(
        claim_id=stored.id,
        claim=stored.text,
        review=reviews[stored.published_id],
        publisher=publisher,
        published_on=notes[0][0],
        modified_on=notes[-1][0] if notes[1:] else None,
        corrections=[(day, note) for day, note in notes if note],
        claimant=(first.claimant or first.author) if first else None,
        claimed_on=first.time.date() if first and first.time and not first.claimant else None,
        links=list(dict.fromkeys(a.url for a in made if is_web_address(a.url) and not a.deleted)),
    )
