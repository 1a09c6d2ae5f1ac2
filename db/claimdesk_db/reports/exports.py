"""Claims, reviews and labels as records for the exports, a page of claims at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection

from claimdesk.records.evidence import Bearing
from claimdesk.records.verdicts import Label
from claimdesk_db.database import Database
from claimdesk_db.desk import claims
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.triage import State
from claimdesk_db.reports import publications
from claimdesk_db.schema.claims import claim

PAGE = 1000
_AS_STORED = (
    *("confidence", "reason", "appearances", "factual", "checkworthy", "needs_context", "model_version"),
    *("corpus_version", "error", "state", "assignee", "repeat_of", "sources", "seen_at"),
    *("working", "priority", "topic", "time", "claimant"),
)

_DECIDING: dict[str, Bearing] = {Label.SUPPORTED: Bearing.FOR, Label.REFUTED: Bearing.AGAINST}

Record = dict[str, Any]
Item = TypeVar("Item")


def records(connection: Connection, page: Sequence[StoredClaim]) -> list[Record]:
    """`review` is a claim's latest, and `published` its latest that an editor approved."""
    evidence = claims.evidence_of(connection, (stored.verdict_id for stored in page))
    reviews = claims.reviews(connection, (id for stored in page for id in (stored.review_id, stored.published_id)))
    return [
        {
            "id": stored.id,
            "claim": stored.text,
            "verdict": stored.label,
            **{name: getattr(stored, name) for name in _AS_STORED},
            "evidence": evidence[stored.verdict_id],
            "review": reviews.get(stored.review_id),
            "published": reviews.get(stored.published_id),
        }
        for stored in page
    ]


def all_claims(database: Database) -> Iterator[list[Record]]:
    return _pages(database, records)


def published(database: Database) -> Iterator[list[publications.Publication]]:
    return _pages(database, publications.of, claim.c.published_id.is_not(None))


def verdict_labels(database: Database) -> Iterator[list[Record]]:
    """Published reviews whose rating has a meaning, with the corpus sentences that they rested on."""

    def labelled(connection: Connection, page: list[StoredClaim]) -> list[Record]:
        reviews = claims.reviews(connection, (stored.published_id for stored in page))
        rows = []
        for stored in page:
            review = reviews[stored.published_id]
            bearing = _DECIDING.get(review.label or "")
            deciding = (c for c in review.evidence if c.corpus_version and c.bearing == bearing)
            groups = [[{"title": c.title, "text": c.text}] for c in deciding]
            rows.append({"id": stored.id, "claim": stored.text, "label": review.label, "evidence": groups})
        return [row for row in rows if row["label"]]

    return _pages(database, labelled, claim.c.published_id.is_not(None))


def claim_labels(database: Database) -> Iterator[list[Record]]:
    """A claim that was reviewed or taken was worth checking, and a dismissed one was not."""

    def labelled(_: Connection, page: list[StoredClaim]) -> list[Record]:
        rows = []
        for stored in page:
            worthy = stored.state != State.DISMISSED
            labels = {"checkworthy": worthy, "priority": int(worthy)} | ({"factual": True} if stored.review_id else {})
            rows.append({"id": stored.id, "text": stored.text, **labels})
        return rows

    decided = (claim.c.state != State.OPEN) | claim.c.assignee_id.is_not(None)
    return _pages(database, labelled, decided, claim.c.state != State.REPEAT)


def _pages(
    database: Database, convert: Callable[[Connection, list[StoredClaim]], list[Item]], *only: ColumnElement[bool]
) -> Iterator[list[Item]]:
    """No transaction stays open while a slow reader takes a page."""
    last = 0
    while True:
        with database.transaction() as connection:
            if not (ids := claims.ids_after(connection, last, PAGE, *only)):
                return
            page, last = convert(connection, claims.some(connection, ids)), ids[-1]
        yield page
