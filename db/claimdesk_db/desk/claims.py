"""Claims as people read them: with their latest verdict, their reviews and where they appeared."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import date, datetime
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Row, exists, func, select, true

from claimdesk.errors import BadInput
from claimdesk.records.evidence import Bearing, Evidence
from claimdesk_db.bulk import one_of
from claimdesk_db.desk.citations import Citation
from claimdesk_db.ingest import appearance_counts
from claimdesk_db.ingest.documents import is_current
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.schema.accounts import desk_user
from claimdesk_db.schema.claims import appearance, claim
from claimdesk_db.schema.documents import document, revision
from claimdesk_db.schema.jobs import job
from claimdesk_db.schema.matches import FACT_CHECKED
from claimdesk_db.schema.reviews import event, review
from claimdesk_db.schema.stories import story_claim
from claimdesk_db.schema.verdicts import evidence, verdict


@dataclass(frozen=True, slots=True)
class StoredClaim:
    """`appearances` counts those in current revisions, its repeats' too. `error` is set if its job failed for good.

    `version` rises whenever a person acts on the claim. `rating` is the latest review's.
    Two claims of one story deny each other if they differ in `opposite`.
    """

    id: int
    text: str
    language: str
    factual: float
    checkworthy: float
    priority: float
    topic: str | None
    watched: bool
    claimant: str | None
    time: datetime | None
    needs_context: bool
    created_at: datetime
    seen_at: datetime
    appearances: int
    sources: list[str]
    story_id: int
    opposite: bool
    state: str
    repeat_of: int | None
    assignee_id: int | None
    assignee: str | None
    version: int
    fact_checked: bool
    error: str | None
    verdict_id: int | None
    label: str | None
    confidence: float | None
    reason: str | None
    working: str | None
    model_version: str | None
    corpus_version: str | None
    verified_at: datetime | None
    review_id: int | None
    published_id: int | None
    rating: str | None
    published_rating: str | None


class ClaimantKind(StrEnum):
    PERSON = "person"
    ORGANISATION = "organisation"


@dataclass(frozen=True, slots=True)
class Review:
    """The claimant, the claim's date and the appearances to link to are empty unless a person chose them."""

    id: int
    rating: str
    rationale: str
    label: str | None
    url: str | None
    correction: str | None
    claimant: str | None
    claimant_kind: ClaimantKind | None
    claim_date: date | None
    first_appearance: str | None
    links: list[str]
    evidence: list[Citation]
    reviewer: str
    reviewed_at: datetime


_REVIEW = TypeAdapter(Review)
_ERROR = select(job.c.error).where(job.c.stage == Stage.VERIFICATION, job.c.subject == claim.c.id, job.c.due.is_(None))
_LAST_EVENT = select(func.coalesce(func.max(event.c.id), 0)).where(event.c.claim_id == claim.c.id)
_PUBLISHED = review.alias()
_SUMMARIES = select(
    *(claim.c[field.name] for field in fields(StoredClaim) if field.name in claim.c),
    *story_claim.c["story_id", "opposite"],
    desk_user.c.name.label("assignee"),
    FACT_CHECKED.label("fact_checked"),
    _ERROR.scalar_subquery().label("error"),
    *verdict.c["confidence", "reason", "working", "model_version", "corpus_version"],
    verdict.c.created_at.label("verified_at"),
    _LAST_EVENT.scalar_subquery().label("version"),
    review.c.rating,
    _PUBLISHED.c.rating.label("published_rating"),
).select_from(
    claim.join(story_claim)
    .outerjoin(verdict, verdict.c.id == claim.c.verdict_id)
    .outerjoin(review, review.c.id == claim.c.review_id)
    .outerjoin(_PUBLISHED, _PUBLISHED.c.id == claim.c.published_id)
    .outerjoin(desk_user, desk_user.c.id == claim.c.assignee_id)
)


def some(connection: Connection, ids: Sequence[int]) -> list[StoredClaim]:
    """Those that exist, in the order given."""
    found = {
        row["id"]: StoredClaim(**row)
        for row in connection.execute(_SUMMARIES.where(one_of(claim.c.id, ids))).mappings()
    }
    return [found[id] for id in ids if id in found]


def get(connection: Connection, id: int) -> StoredClaim | None:
    return next(iter(some(connection, [id])), None)


def all_locked(connection: Connection, ids: Iterable[int]) -> dict[int, StoredClaim]:
    """Lock those that exist until the transaction ends, and read them."""
    in_order = select(claim.c.id).where(one_of(claim.c.id, ids)).order_by(claim.c.id).with_for_update(key_share=True)
    return {stored.id: stored for stored in some(connection, connection.scalars(in_order).all())}


def locked(connection: Connection, id: int) -> StoredClaim:
    if (stored := all_locked(connection, [id]).get(id)) is None:
        raise BadInput(f"There is no claim {id}.")
    return stored


def ids_after(connection: Connection, after: int, limit: int, *conditions: ColumnElement[bool]) -> list[int]:
    following = select(claim.c.id).where(claim.c.id > after, *conditions).order_by(claim.c.id).limit(limit)
    return list(connection.scalars(following))


def evidence_of(connection: Connection, verdict_ids: Iterable[int | None]) -> dict[int | None, list[Evidence]]:
    """By verdict, best first."""
    columns = (evidence.c[field.name] for field in fields(Evidence))
    query = select(evidence.c.verdict_id, *columns).where(one_of(evidence.c.verdict_id, filter(None, verdict_ids)))
    found: dict[int | None, list[Evidence]] = defaultdict(list)
    for row in connection.execute(query.order_by(evidence.c.rank)).mappings():
        stored = {**row, "bearing": Bearing(row["bearing"])}
        found[stored.pop("verdict_id")].append(Evidence(**stored))
    return found


def reviews(connection: Connection, ids: Iterable[int | None]) -> dict[int | None, Review]:
    columns = (review.c[field.name] for field in fields(Review) if field.name in review.c)
    by = select(*columns, desk_user.c.name.label("reviewer"), review.c.created_at.label("reviewed_at"))
    query = by.join_from(review, desk_user).where(one_of(review.c.id, filter(None, ids)))
    return {row["id"]: _REVIEW.validate_python(dict(row)) for row in connection.execute(query).mappings()}


def repeats(connection: Connection, id: int, limit: int) -> list[StoredClaim]:
    return some(connection, sorted(connection.scalars(select(claim.c.id).where(claim.c.repeat_of == id)))[:limit])


def appearances(connection: Connection, id: int, limit: int, margin: int, after: int = 0) -> list[Row[Any]]:
    """The first few after a revision, its repeats' too, each with `margin` characters of its document on both sides."""
    members = func.unnest(appearance_counts.family(id)).table_valued("id").render_derived()
    own = select(appearance).where(appearance.c.claim_id == members.c.id, appearance.c.revision_id > after)
    earliest = own.order_by(appearance.c.revision_id).limit(limit).lateral()
    seen = (
        select(earliest)
        .select_from(members.join(earliest, true()))
        .order_by("revision_id", "start")
        .limit(limit)
        .subquery()
    )
    start, end, text = seen.c.start, seen.c.end, revision.c.text
    opening = func.greatest(start - margin, 0)
    deleted = exists().where(document.c.key == revision.c.document_key, document.c.deleted_at.is_not(None))
    hidden = exists().where(document.c.key == revision.c.document_key, document.c.hidden_at.is_not(None))
    query = select(
        *revision.c["id", "source", "author", "time", "written_time", "url", "received_at"],
        *seen.c["claim_id", "start", "end", "stance", "claimant", "as_written", "quotation", "cue_seconds"],
        func.substr(text, opening + 1, start - opening).label("before"),
        func.substr(text, start + 1, end - start).label("marked"),
        func.substr(text, end + 1, margin).label("after"),
        (opening > 0).label("more_before"),
        (func.length(text) > end + margin).label("more_after"),
        is_current.label("current"),
        deleted.label("deleted"),
        hidden.label("hidden"),
    ).join_from(seen, revision, revision.c.id == seen.c.revision_id)
    return list(connection.execute(query.order_by(revision.c.id, start)))
