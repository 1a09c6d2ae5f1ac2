"""Approved reviews as schema.org's ClaimReview."""

from collections.abc import Sequence
from typing import Any

import orjson
from sqlalchemy import Connection

from claimdesk.records.claims import Stance
from claimdesk.text import is_web_address
from claimdesk_db.desk import claims, history, newsroom
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.history import Kind

APPEARANCES_READ = 20


def documents(connection: Connection, page: Sequence[StoredClaim], desk_url: str) -> list[dict[str, Any]]:
    publisher = newsroom.read(connection).publisher
    return [_document(connection, stored, publisher, desk_url) for stored in page if stored.published_id]


def as_bytes(document: dict[str, Any]) -> bytes:
    """Safe to paste into a page's script element."""
    return orjson.dumps(document).replace(b"<", b"\\u003c")


def _document(connection: Connection, stored: StoredClaim, publisher: str, desk_url: str) -> dict[str, Any]:
    approvals = [event for event in history.of(connection, stored.id) if event.kind == Kind.APPROVED]
    reviews = claims.reviews(connection, (event.details["review"] for event in approvals))
    review, dates = reviews[stored.published_id], [event.created_at.date().isoformat() for event in approvals]
    # Whoever denied or only questioned the claim must not be named as its maker.
    made = [a for a in claims.appearances(connection, stored.id, APPEARANCES_READ, 0) if a.stance == Stance.ASSERTS]
    first = made[0] if made else None
    maker = first and (first.claimant or first.author)
    links = dict.fromkeys(a.url for a in made if is_web_address(a.url) and not a.deleted)
    return _filled(
        "ClaimReview",
        url=review.url or f"{desk_url.rstrip('/')}/claims/{stored.id}",
        claimReviewed=stored.text,
        author=_filled("Organization", name=publisher),
        datePublished=dates[0],
        dateModified=dates[-1] if dates[1:] else None,
        reviewRating=_filled("Rating", alternateName=review.rating),
        reviewBody=review.rationale,
        itemReviewed=_filled(
            "Claim",
            author=maker and _filled("Person", name=maker),
            datePublished=first.time.date().isoformat() if first and first.time and not first.claimant else None,
            appearance=[_filled("CreativeWork", url=link) for link in links],
        ),
        citation=[_filled("CreativeWork", name=c["title"], text=c["text"], url=c["url"]) for c in review.evidence],
        correction=[
            _filled("CorrectionComment", text=note, datePublished=date)
            for event, date in zip(approvals, dates, strict=True)
            if (note := reviews[event.details["review"]].correction)
        ],
    ) | {"@context": "https://schema.org"}


def _filled(type: str, **properties: Any) -> dict[str, Any]:
    return {"@type": type, **{name: value for name, value in properties.items() if value}}
