"""Claims as people read them: with their latest verdict, their latest review and where they appeared."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Row, Select, exists, func, literal_column, select, tuple_

from claimdesk.records import Evidence, Label
from claimdesk.text import storable
from claimdesk_db.bulk import one_of
from claimdesk_db.documents import is_current
from claimdesk_db.jobs import Stage
from claimdesk_db.tables import appearance, claim, desk_user, document, evidence, job, review, revision, verdict

EXPORT_PAGE = 1000


@dataclass(frozen=True, slots=True)
class Filters:
    words: str = ""
    label: Label | None = None
    reviewed: bool | None = None


@dataclass(frozen=True, slots=True)
class StoredClaim:
    """`appearances` counts those in current revisions. `error` is set if verification failed for good."""

    id: int
    text: str
    factual: float
    checkworthy: float
    needs_context: bool
    created_at: datetime
    appearances: int
    error: str | None
    verdict_id: int | None
    label: str | None
    confidence: float | None
    reason: str | None
    model_version: str | None
    corpus_version: str | None
    verified_at: datetime | None
    review_id: int | None
    rating: str | None
    rationale: str | None
    reviewer: str | None
    reviewed_at: datetime | None


def _summaries() -> Select[Any]:
    in_revision = appearance.join(revision)
    appearances = select(func.count()).select_from(in_revision).where(appearance.c.claim_id == claim.c.id, is_current)
    error = select(job.c.error).where(
        job.c.stage == Stage.VERIFICATION, job.c.subject == claim.c.id, job.c.due.is_(None)
    )
    return select(
        *claim.c["id", "text", "factual", "checkworthy", "needs_context", "created_at", "verdict_id", "review_id"],
        appearances.scalar_subquery().label("appearances"),
        error.scalar_subquery().label("error"),
        *verdict.c["label", "confidence", "reason", "model_version", "corpus_version"],
        verdict.c.created_at.label("verified_at"),
        *review.c["rating", "rationale"],
        desk_user.c.name.label("reviewer"),
        review.c.created_at.label("reviewed_at"),
    ).select_from(
        claim.outerjoin(verdict, verdict.c.id == claim.c.verdict_id)
        .outerjoin(review, review.c.id == claim.c.review_id)
        .outerjoin(desk_user, desk_user.c.id == review.c.user_id)
    )


def _read(connection: Connection, query: Select[Any]) -> list[StoredClaim]:
    return [StoredClaim(**row) for row in connection.execute(query).mappings()]


def get(connection: Connection, id: int) -> StoredClaim | None:
    return next(iter(_read(connection, _summaries().where(claim.c.id == id))), None)


def ranked(connection: Connection, filters: Filters, after: int | None, limit: int) -> list[StoredClaim]:
    """The most check-worthy first. A page begins after a claim, so it stays put while others arrive."""
    query = _summaries().order_by(claim.c.checkworthy.desc(), claim.c.id.desc()).limit(limit)
    if after is not None:
        last = select(claim.c.checkworthy).where(claim.c.id == after).correlate(None).scalar_subquery()
        query = query.where(tuple_(claim.c.checkworthy, claim.c.id) < tuple_(last, after))
    if filters.words:
        english: Any = literal_column("'english'::regconfig")
        wanted = func.websearch_to_tsquery(english, storable(filters.words))
        query = query.where(func.to_tsvector(english, claim.c.text).bool_op("@@")(wanted))
    if filters.label:
        query = query.where(verdict.c.label == filters.label)
    if filters.reviewed is not None:
        query = query.where(claim.c.review_id.is_not(None) if filters.reviewed else claim.c.review_id.is_(None))
    return _read(connection, query)


def every(connection: Connection) -> Iterator[tuple[StoredClaim, list[Evidence]]]:
    """In flat memory, however many there are."""
    last = 0
    while page := _read(connection, _summaries().where(claim.c.id > last).order_by(claim.c.id).limit(EXPORT_PAGE)):
        found = evidence_for(connection, page)
        yield from ((stored, found[stored.id]) for stored in page)
        last = page[-1].id


def evidence_for(connection: Connection, claims: Iterable[StoredClaim]) -> dict[int, list[Evidence]]:
    """By claim, best first."""
    owners = {stored.verdict_id: stored.id for stored in claims if stored.verdict_id}
    columns = (evidence.c[field.name] for field in fields(Evidence))
    query = select(evidence.c.verdict_id, *columns).where(one_of(evidence.c.verdict_id, owners))
    found: dict[int, list[Evidence]] = defaultdict(list)
    for verdict_id, *values in connection.execute(query.order_by(evidence.c.rank)):
        found[owners[verdict_id]].append(Evidence(*values))
    return found


def appearances(connection: Connection, id: int, limit: int, margin: int) -> list[Row[Any]]:
    """The first few, each with up to `margin` characters of its document on both sides."""
    start, end, text = appearance.c.start, appearance.c.end, revision.c.text
    opening = func.greatest(start - margin, 0)
    deleted = exists().where(document.c.key == revision.c.document_key, document.c.deleted_at.is_not(None))
    query = select(
        *revision.c["id", "source", "author", "time", "written_time", "url", "received_at"],
        *appearance.c["start", "end", "stance", "claimant", "as_written"],
        func.substr(text, opening + 1, start - opening).label("before"),
        func.substr(text, start + 1, end - start).label("marked"),
        func.substr(text, end + 1, margin).label("after"),
        (opening > 0).label("more_before"),
        (func.length(text) > end + margin).label("more_after"),
        is_current.label("current"),
        deleted.label("deleted"),
    ).join_from(appearance, revision)
    return list(
        connection.execute(query.where(appearance.c.claim_id == id).order_by(revision.c.id, start).limit(limit))
    )
