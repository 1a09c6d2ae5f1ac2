"""Claims, stories, reviews and labels as records for the exports, a page at a time."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Connection, exists, select

from claimdesk.records.evidence import Bearing
from claimdesk.records.verdicts import Label
from claimdesk_db.bulk import one_of
from claimdesk_db.database import Database
from claimdesk_db.desk import claims
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.history import Kind
from claimdesk_db.desk.triage import State
from claimdesk_db.reports import publications
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.documents import revision
from claimdesk_db.schema.reviews import event
from claimdesk_db.schema.stories import story, story_claim
from claimdesk_db.stories import listing, summaries
from claimdesk_db.stories.listing import StoredStory

PAGE = 1000
_AS_STORED = (
    *("confidence", "reason", "appearances", "factual", "checkworthy", "needs_context", "model_version"),
    *("corpus_version", "error", "state", "assignee", "repeat_of", "sources", "seen_at"),
    *("working", "priority", "topic", "time", "claimant", "language", "story_id", "opposite"),
)
_OF_STORY = (
    *("state", "assignee", "appearances", "authors", "recent_authors", "earlier_authors", "sources", "seen_at"),
    *("priority", "topic", "fact_checked", "offered_again"),
)

_DECISIONS = (Kind.DISMISSED, Kind.ASSIGNED, Kind.REVIEWED, Kind.WORDED)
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


def story_records(connection: Connection, page: Sequence[StoredStory]) -> list[Record]:
    """`opposite_claims` are those of its `claims` that deny the one that stands for it."""
    members = select(*story_claim.c["story_id", "claim_id", "opposite"]).order_by(story_claim.c.claim_id)
    sides: dict[int, dict[int, bool]] = defaultdict(dict)
    for id, claim_id, opposite in connection.execute(
        members.where(one_of(story_claim.c.story_id, (s.id for s in page)))
    ):
        sides[id][claim_id] = opposite
    firsts = one_of(revision.c.id, (stored.first_revision_id for stored in page))
    first_seen = dict(connection.execute(select(revision.c.id, summaries.SAID_AT).where(firsts)).all())
    return [
        {
            "id": stored.id,
            "claim": stored.lead.text,
            "claim_id": stored.lead.id,
            "claims": list(sides[stored.id]),
            "opposite_claims": [id for id, opposite in sides[stored.id].items() if opposite != stored.lead.opposite],
            "first_seen_at": first_seen.get(stored.first_revision_id),
            "published_rating": stored.lead.published_rating,
            **{name: getattr(stored, name) for name in _OF_STORY},
        }
        for stored in page
    ]


def all_stories(database: Database) -> Iterator[list[Record]]:
    last = 0
    while True:
        with database.transaction() as connection:
            following = select(story.c.id).where(story.c.id > last).order_by(story.c.id).limit(PAGE)
            if not (ids := connection.scalars(following).all()):
                return
            page, last = story_records(connection, listing.some(connection, ids)), ids[-1]
        yield page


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
    """Of the claims that people saw, a reviewed or taken one was worth checking, and a dismissed one was not."""

    def labelled(_: Connection, page: list[StoredClaim]) -> list[Record]:
        rows = []
        for stored in page:
            worthy = stored.state != State.DISMISSED
            labels = {"checkworthy": worthy, "priority": int(worthy)} | ({"factual": True} if stored.review_id else {})
            rows.append({"id": stored.id, "text": stored.text, **labels})
        return rows

    decided = (claim.c.state != State.OPEN) | claim.c.assignee_id.is_not(None)
    was_seen = exists().where(summaries.BY_PEOPLE, event.c.kind.in_(_DECISIONS))
    return _pages(database, labelled, decided, was_seen, claim.c.state != State.REPEAT)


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
