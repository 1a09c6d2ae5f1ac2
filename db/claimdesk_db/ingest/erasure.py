"""Posts deleted at their source, and old documents. Nothing that a review rests on is ever erased."""

from collections.abc import Collection, Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, exists, func, or_, select, text, update

from claimdesk.records.documents import Deletion
from claimdesk_db.bulk import insert_all, locked, one_of
from claimdesk_db.desk import repeats, triage
from claimdesk_db.ingest import appearance_counts, identity
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import CLAIM_STAGES, Stage
from claimdesk_db.schema.claims import appearance, claim, erased_claim
from claimdesk_db.schema.documents import alias, document, revision
from claimdesk_db.schema.jobs import job
from claimdesk_db.schema.reviews import review

PURGE_BATCH = 2000


def keys_of(connection: Connection, deletions: Iterable[Deletion]) -> set[str]:
    keys = {identity.platform_key(deletion.platform, deletion.id) for deletion in deletions}
    named = select(alias.c.key, alias.c.document_key).where(one_of(alias.c.key, keys))
    known = dict(connection.execute(named).all()) if keys else {}
    return {known.get(key, key) for key in keys}


def keys_by(connection: Connection, accounts: Collection[str]) -> set[str]:
    """Every post of these Bluesky accounts."""
    indexed = text("author LIKE 'did:%' AND length(author) < 300")
    posts = select(revision.c.document_key).where(one_of(revision.c.author, accounts), indexed)
    return set(connection.scalars(posts)) if accounts else set()


def mark_deleted(connection: Connection, keys: Collection[str]) -> None:
    """Each leaves a marker, so that a replay does not bring it back."""
    if keys:
        deleted = {"deleted_at": datetime.now(UTC)}
        markers = insert_all(document, [{"key": key, **deleted} for key in sorted(keys)])
        connection.execute(markers.on_conflict_do_update(index_elements=["key"], set_=deleted))
        erased = _erase(connection, keys)
        connection.execute(update(document).where(one_of(document.c.key, erased)).values(digest=None))


def purgeable(connection: Connection, before: datetime, after_id: int = 0) -> Sequence[Any]:
    """The next revisions that are old, as is the rest of their document, and that no job or review needs."""
    other = revision.alias()
    renewed = exists().where(other.c.document_key == revision.c.document_key, other.c.received_at >= before)
    queued = exists().where(job.c.stage == Stage.DETECTION, job.c.subject == revision.c.id, job.c.due.is_not(None))
    old = select(revision.c.id, revision.c.document_key).where(
        revision.c.id > after_id, revision.c.received_at < before
    )
    wanted = _holds(or_(_reviewed(), _assigned()))
    return connection.execute(old.where(~renewed, ~queued, ~wanted).order_by(revision.c.id).limit(PURGE_BATCH)).all()


def purge(connection: Connection, keys: Collection[str]) -> int:
    """Returns how many documents went."""
    held = select(document.c.key).where(one_of(document.c.key, keys)).order_by(document.c.key).with_for_update()
    erased = _erase(connection, connection.scalars(held).all())
    return connection.execute(delete(document).where(one_of(document.c.key, erased))).rowcount


def purge_markers(connection: Connection, before: datetime) -> None:
    connection.execute(delete(document).where(document.c.deleted_at < before, document.c.digest.is_(None)))
    connection.execute(delete(erased_claim).where(erased_claim.c.created_at < before))


def _reviewed() -> ColumnElement[bool]:
    return exists().where(review.c.claim_id.in_([claim.c.id, claim.c.repeat_of]))


def _assigned() -> ColumnElement[bool]:
    original = claim.alias()
    either = original.c.id.in_([claim.c.id, claim.c.repeat_of])
    return exists().where(either, original.c.assignee_id.is_not(None), original.c.state == triage.State.OPEN)


def _holds(condition: ColumnElement[bool]) -> ColumnElement[bool]:
    return exists().where(appearance.c.revision_id == revision.c.id, claim.c.id == appearance.c.claim_id, condition)


def _erase(connection: Connection, keys: Collection[str]) -> list[str]:
    """These documents' revisions, and the claims that only they held. Returns the keys of those that went."""
    of_documents = one_of(revision.c.document_key, keys)
    if not (revisions := connection.scalars(select(revision.c.id).where(of_documents)).all()):
        return list(keys)
    queues.hold(connection, Stage.DETECTION, revisions)
    held = select(*claim.c["id", "repeat_of"]).join(appearance).where(one_of(appearance.c.revision_id, revisions))
    claims = {id for pair in connection.execute(held) for id in pair if id}
    for stage in CLAIM_STAGES:
        queues.hold(connection, stage, claims)
    connection.execute(select(claim.c.id).where(locked(claim.c.id, one_of(claim.c.id, claims))))

    kept = connection.scalars(select(revision.c.document_key).where(of_documents, _holds(_reviewed()))).all()
    going = delete(revision).where(of_documents, ~one_of(revision.c.document_key, kept))
    losing = select(appearance.c.claim_id).join(revision).where(of_documents, ~one_of(revision.c.document_key, kept))
    losers = connection.scalars(losing).all()
    queues.cancel(connection, Stage.DETECTION, connection.scalars(going.returning(revision.c.id)).all())

    unseen = ~exists().where(appearance.c.claim_id == claim.c.id)
    # A person's wording has no appearance of its own. It goes with the last of its repeats.
    all_unseen = ~exists().where(appearance.c.claim_id == func.any(appearance_counts.family(claim.c.id)))
    orphaned = (one_of(claim.c.id, losers) & unseen) | all_unseen
    orphaned_now = select(claim.c.id).where(one_of(claim.c.id, claims), orphaned, ~_reviewed())
    connection.execute(orphaned_now.with_for_update())  # waits for a worker that is giving one a new appearance
    orphans = connection.scalars(orphaned_now).all()
    for stage in CLAIM_STAGES:
        queues.cancel(connection, stage, orphans)
    repeats.outlive(connection, orphans)
    if gone := connection.scalars(delete(claim).where(one_of(claim.c.id, orphans)).returning(claim.c.id)).all():
        connection.execute(insert_all(erased_claim, [{"id": id} for id in gone]))
    appearance_counts.recount(connection, claims.difference(gone))
    return list(set(keys).difference(kept))
