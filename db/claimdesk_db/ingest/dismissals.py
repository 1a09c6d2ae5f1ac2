"""A dismissal covers the claims that join its story later, and outlives its claim.

So nobody has to dismiss the same words again. Their text is not kept.
"""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Column, Connection, delete, func, select, update
from sqlalchemy.dialects.postgresql import array, insert

from claimdesk_db.bulk import as_table, insert_all, one_of
from claimdesk_db.desk.history import Kind
from claimdesk_db.desk.triage import State
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.reviews import event
from claimdesk_db.schema.stories import dismissal, story, story_claim
from claimdesk_db.stories import summaries
from claimdesk_db.stories.summaries import COVERED


def remember(connection: Connection, ids: Collection[int]) -> None:
    """Before these claims are erased. A dismissed claim's repeats were dismissed with it."""
    original = claim.alias()
    keys = func.unnest(func.array_remove(array([claim.c.key, story_claim.c.repost_key]), None))
    dismissed = (
        select(keys, event.c.user_id, event.c.created_at, func.coalesce(story.c.dismissed_authors, 1))
        .join_from(claim, original, original.c.id == func.coalesce(claim.c.repeat_of, claim.c.id))
        .join(event, event.c.claim_id == original.c.id)
        .join(story_claim, story_claim.c.claim_id == claim.c.id)
        .join(story, story.c.id == story_claim.c.story_id)
        .where(one_of(claim.c.id, ids), original.c.state == State.DISMISSED, event.c.kind == Kind.DISMISSED)
        .order_by(event.c.id.desc())
    )
    columns = ["key", "user_id", "created_at", "authors"]
    connection.execute(insert(dismissal).from_select(columns, dismissed).on_conflict_do_nothing())


def reapply(connection: Connection, ids: Collection[int], key: Column[str] = claim.c.key) -> None:
    """Dismiss those of these new claims whose `key` was that of a dismissed claim before it was erased."""
    if not ids:
        return
    own = (story_claim.c.claim_id == claim.c.id) & one_of(claim.c.id, ids) & (claim.c.state == State.OPEN)
    remembered = delete(dismissal).where(dismissal.c.key == key, own)
    columns = (claim.c.id, story_claim.c.story_id, *dismissal.c["user_id", "created_at", "authors"])
    if found := connection.execute(remembered.returning(*columns)).all():
        _dismiss(connection, found)
        sizes = as_table(story, [{"id": row.story_id, "dismissed_authors": row.authors} for row in found])
        connection.execute(
            update(story).where(story.c.id == sizes.c.id).values(dismissed_authors=sizes.c.dismissed_authors)
        )
        summaries.refresh(connection, (row.story_id for row in found))


def cover(connection: Connection, ids: Collection[int]) -> None:
    """Dismiss those of these claims that have just joined a dismissed story, before it is refreshed."""
    latest = select(func.max(event.c.id)).where(event.c.claim_id == story.c.lead_id, event.c.kind == Kind.DISMISSED)
    covered = (
        select(claim.c.id, event.c.user_id, event.c.created_at)
        .join_from(claim, story_claim)
        .join(story, story.c.id == story_claim.c.story_id)
        .join(event, event.c.id == latest.correlate(story).scalar_subquery())
        .where(one_of(claim.c.id, ids), claim.c.state == State.OPEN, story.c.state == State.DISMISSED)
    )
    if found := connection.execute(covered).all():
        _dismiss(connection, found)


def _dismiss(connection: Connection, found: Sequence[Any]) -> None:
    """In the name of whoever dismissed the earlier claim."""
    connection.execute(update(claim).where(one_of(claim.c.id, (row.id for row in found))).values(state=State.DISMISSED))
    deed = {"kind": Kind.DISMISSED, "details": {COVERED: True}}
    events = [{"claim_id": row.id, "user_id": row.user_id, "created_at": row.created_at, **deed} for row in found]
    connection.execute(insert_all(event, events))
