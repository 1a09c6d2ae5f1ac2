"""Which story each claim is in."""

from collections.abc import Collection, Iterable
from typing import Any

from sqlalchemy import ColumnElement, Connection, select, update

from claimdesk_db.bulk import insert_all, locked, one_of
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.columns import THIS_TRANSACTION
from claimdesk_db.schema.stories import story_claim
from claimdesk_db.stories import summaries


def begin(connection: Connection, claim_ids: Collection[int]) -> None:
    """Give each of these new claims a story of its own, where it stays until it is placed."""
    if claim_ids:
        connection.execute(insert_all(story_claim, [{"claim_id": id, "story_id": id} for id in claim_ids]))
        summaries.refresh(connection, claim_ids)


def claims_in(connection: Connection, story_ids: Iterable[int], *only: ColumnElement[bool]) -> list[int]:
    members = select(claim.c.id).join(story_claim).where(one_of(story_claim.c.story_id, story_ids), *only)
    return list(connection.scalars(members.order_by(claim.c.id)))


def lock_claims_in(connection: Connection, story_ids: Collection[int]) -> None:
    """Lock these stories and their claims, so that none comes, goes or changes."""
    connection.execute(
        select(claim.c.id).where(locked(claim.c.id, one_of(claim.c.id, claims_in(connection, story_ids))))
    )
    summaries.lock(connection, story_ids)


def siblings(connection: Connection, claim_id: int, limit: int, *, agreeing: bool = False) -> list[int]:
    """The claims that share this one's story, the earliest first. Marked repeats are stood for by their originals."""
    own = story_claim.alias()
    others = select(claim.c.id).join(story_claim).join(own, own.c.story_id == story_claim.c.story_id)
    others = others.where(own.c.claim_id == claim_id, claim.c.id != claim_id, claim.c.repeat_of.is_(None))
    if agreeing:
        others = others.where(story_claim.c.opposite == own.c.opposite)
    return list(connection.scalars(others.order_by(story_claim.c.claim_id).limit(limit)))


def move(connection: Connection, claim_ids: Collection[int], story_id: int, **values: Any) -> None:
    """Put these claims in that story for good. `values` are for their rows of `story_claim`."""
    mark_changed(connection, claim_ids)
    left = summaries.stories_of(connection, claim_ids)
    moving = update(story_claim).where(one_of(story_claim.c.claim_id, claim_ids))
    connection.execute(moving.values(story_id=story_id, placed=True, **values))
    summaries.refresh(connection, [*left, story_id])


def mark_changed(connection: Connection, claim_ids: Collection[int]) -> None:
    """Lock these claims, and tell the programs that follow their changes."""
    which = locked(claim.c.id, one_of(claim.c.id, claim_ids))
    connection.execute(update(claim).where(which).values(changed=THIS_TRANSACTION))
