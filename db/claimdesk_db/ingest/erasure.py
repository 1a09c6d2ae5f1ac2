"""Erasing documents, and the claims that only they held. Reviewed claims stay, with the words that reviews cite."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, delete, exists, func, select, update

from claimdesk.records.documents import Deletion
from claimdesk_db.bulk import as_table, insert_all, locked, one_of
from claimdesk_db.desk import repeats
from claimdesk_db.ingest import appearance_counts, cited_posts, dismissals, identity
from claimdesk_db.ingest.documents import is_current
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import CLAIM_STAGES, Stage
from claimdesk_db.schema.claims import appearance, claim, erased_claim
from claimdesk_db.schema.documents import alias, document, revision
from claimdesk_db.stories import summaries

# To count a claim's appearances anew means to read them all. With more than this, what it lost is subtracted instead.
MAX_RECOUNTED = 1000


def keys_of(connection: Connection, deletions: Iterable[Deletion]) -> set[str]:
    keys = {identity.platform_key(deletion.platform, deletion.id) for deletion in deletions}
    named = select(alias.c.key, alias.c.document_key).where(one_of(alias.c.key, keys))
    known = dict(connection.execute(named).all()) if keys else {}
    return {known.get(key, key) for key in keys}


def mark_deleted(connection: Connection, keys: Collection[str]) -> None:
    """Erase posts that were deleted at their source. Each leaves a marker, so that a replay does not bring it back."""
    if not keys:
        return
    deleted = {"deleted_at": datetime.now(UTC)}
    markers = insert_all(document, [{"key": key, **deleted} for key in sorted(keys)])
    connection.execute(markers.on_conflict_do_update(index_elements=["key"], set_=deleted))
    _erase_deleted(connection, keys)


def finish_deletions(connection: Connection) -> None:
    """After an upgrade from revision 0002, which kept a deleted post whole if it held any reviewed claim."""
    kept = select(document.c.key).where(document.c.deleted_at.is_not(None), document.c.digest.is_not(None))
    _erase_deleted(connection, connection.scalars(kept).all())


def _erase_deleted(connection: Connection, keys: Collection[str]) -> None:
    if revisions := connection.scalars(select(revision.c.id).where(one_of(revision.c.document_key, keys))).all():
        claims = hold(connection, revisions)
        cited = cited_posts.among(connection, revisions)
        counted = count_appearances(connection, revisions)
        losers = connection.scalars(select(appearance.c.claim_id).where(one_of(appearance.c.revision_id, revisions)))
        emptied = one_of(claim.c.id, losers) & ~exists().where(appearance.c.claim_id == claim.c.id)
        for revision_id, claim_ids in cited.items():
            cited_posts.cut_down(connection, revision_id, claim_ids)
        erase_revisions(connection, set(revisions).difference(cited))
        erase_claims(connection, claims, emptied | is_unseen())
        viral = lower_counts(connection, claims, counted - count_appearances(connection, cited))
        summaries.refresh_for(connection, viral)
    has_revision = exists().where(revision.c.document_key == document.c.key)
    connection.execute(update(document).where(one_of(document.c.key, keys), ~has_revision).values(digest=None))


def hold(connection: Connection, revision_ids: Collection[int]) -> set[int]:
    """Keep workers and people off these revisions' claims and the claims that those repeat. Returns all their ids."""
    queues.hold(connection, Stage.DETECTION, revision_ids)
    held = select(*claim.c["id", "repeat_of"]).join(appearance).where(one_of(appearance.c.revision_id, revision_ids))
    claims = {id for pair in connection.execute(held) for id in pair if id}
    for stage in CLAIM_STAGES:
        queues.hold(connection, stage, claims)
    connection.execute(select(claim.c.id).where(locked(claim.c.id, one_of(claim.c.id, claims))))
    return claims


def erase_revisions(connection: Connection, ids: Collection[int]) -> None:
    queues.cancel(connection, Stage.DETECTION, ids)
    connection.execute(delete(revision).where(one_of(revision.c.id, ids)))


def is_unseen() -> ColumnElement[bool]:
    """Neither the claim nor a repeat appears anywhere. A person's wording so goes with the last of its repeats."""
    return ~exists().where(appearance.c.claim_id == func.any(appearance_counts.family(claim.c.id)))


def erase_claims(connection: Connection, ids: Collection[int], orphaned: ColumnElement[bool]) -> None:
    """Those among `ids` that are `orphaned` and have no review."""
    orphaned_now = select(claim.c.id).where(one_of(claim.c.id, ids), claim.c.review_id.is_(None), orphaned)
    connection.execute(orphaned_now.with_for_update())  # waits for a worker that is giving one a new appearance
    if orphans := connection.scalars(orphaned_now).all():
        for stage in CLAIM_STAGES:
            queues.cancel(connection, stage, orphans)
        dismissals.remember(connection, orphans)
        repeats.outlive(connection, orphans)
        stories = summaries.stories_of(connection, orphans)
        connection.execute(delete(claim).where(one_of(claim.c.id, orphans)))
        summaries.refresh(connection, stories)
        connection.execute(insert_all(erased_claim, [{"id": id} for id in orphans]))


def count_appearances(connection: Connection, revision_ids: Collection[int]) -> Counter[int]:
    """What these revisions add to each claim's count."""
    holders = select(*claim.c["id", "repeat_of"]).select_from(claim.join(appearance).join(revision))
    rows = connection.execute(holders.where(one_of(revision.c.id, revision_ids), is_current))
    return Counter(id for pair in rows for id in pair if id)


def lower_counts(connection: Connection, ids: Collection[int], lost: Counter[int]) -> set[int]:
    """Returns the claims that were not counted anew. Their number is right, but not yet their sources or stories."""
    original = claim.alias()
    with_original = select(claim.c.id).join(original, original.c.id == func.coalesce(claim.c.repeat_of, claim.c.id))
    if lost:
        fewer = as_table(claim, [{"id": id, "appearances": count} for id, count in lost.items()])
        lowered = func.greatest(claim.c.appearances - fewer.c.appearances, 0)
        connection.execute(update(claim).where(claim.c.id == fewer.c.id).values(appearances=lowered))
    viral = set(
        connection.scalars(with_original.where(one_of(claim.c.id, ids), original.c.appearances > MAX_RECOUNTED))
    )
    appearance_counts.recount(connection, set(ids) - viral)
    return viral
