"""What the workers read and write to put new claims in their stories. They take turns, so no story is begun twice."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Row, case, delete, exists, func, literal, select, true, update
from sqlalchemy.dialects.postgresql import aggregate_order_by

from claimdesk.records.matches import Place, Space
from claimdesk_db.bulk import as_table, bytea, insert_all, locked, one_of
from claimdesk_db.desk.triage import State
from claimdesk_db.ingest import dismissals
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.schema.claims import appearance, claim
from claimdesk_db.schema.documents import revision
from claimdesk_db.schema.jobs import job
from claimdesk_db.schema.matches import VECTORS, embedding
from claimdesk_db.schema.stories import sketch, story, story_claim
from claimdesk_db.stories import membership, summaries

# A claim can be found for this long after it last appeared. While it keeps appearing, its sketch is renewed daily.
FINDABLE, RENEWED_AFTER = timedelta(days=30), timedelta(days=1)
SKETCHES_PER_READ = 100_000

_FIRST_REVISION = select(func.min(appearance.c.revision_id)).where(appearance.c.claim_id == claim.c.id).correlate(claim)
_COMPARED = (*claim.c["id", "text", "language"], _FIRST_REVISION.scalar_subquery().label("revision_id"))
_TURN = func.hashtext("claimdesk stories")


def arrivals(connection: Connection, ids: Iterable[int], space: Space) -> list[Row[Any]]:
    """Those claims that lack a place, a repost key or a fresh sketch in this space, the oldest first.

    One that needs context comes with its first `document`, and its `speaker` if that is not the author.
    """
    is_fresh = (sketch.c.model == space) & (sketch.c.created_at > claim.c.seen_at - RENEWED_AFTER)
    lacks_sketch = (claim.c.seen_at > func.now() - FINDABLE) & ~exists().where(
        sketch.c.claim_id == claim.c.id, is_fresh
    )
    lacks_something = case((claim.c.needs_context, story_claim.c.repost_key.is_(None)), else_=lacks_sketch)
    speaker = func.nullif(appearance.c.claimant, revision.c.author)
    first = (
        select(revision.c.text.label("document"), speaker.label("speaker"))
        .join_from(appearance, revision)
        .where(appearance.c.claim_id == claim.c.id, claim.c.needs_context)
        .order_by(appearance.c.revision_id)
        .limit(1)
        .lateral()
    )
    query = (
        select(*_COMPARED, claim.c.needs_context, story_claim.c.placed, *VECTORS.values(), first)
        .select_from(claim.join(story_claim).outerjoin(embedding).outerjoin(first, true()))
        .where(one_of(claim.c.id, ids), ~story_claim.c.placed | lacks_something)
    )
    return list(connection.execute(query.order_by(claim.c.id)))


def sketches_after(connection: Connection, position: int) -> Iterator[tuple[Space, list[int], bytes, int]]:
    """In parts, each with its space, its claims' ids, their sketches end to end, and the position that it reaches."""
    findable = sketch.c.created_at > func.now() - FINDABLE - RENEWED_AFTER
    while True:
        following = select(sketch).where(sketch.c.position > position, findable).order_by(sketch.c.position)
        part = following.limit(SKETCHES_PER_READ).subquery().c
        ids = func.array_agg(aggregate_order_by(part.claim_id, part.position))
        bits = func.string_agg(part.bits, aggregate_order_by(literal(b""), part.position))
        reached = func.max(func.max(part.position)).over()
        found = connection.execute(select(part.model, ids, bits, reached).group_by(part.model)).all()
        for space, their_ids, their_bits, position in found:
            yield Space(space), list(their_ids), their_bits, position
        if sum(len(row[1]) for row in found) < SKETCHES_PER_READ:
            return


def neighbours(connection: Connection, ids: Collection[int]) -> list[Row[Any]]:
    """The id, text, language and first `revision_id` of those that still exist."""
    return list(connection.execute(select(*_COMPARED).where(one_of(claim.c.id, ids)))) if ids else []


def try_turn(connection: Connection) -> bool:
    """Begin this worker's turn, unless another is having its own."""
    return bool(connection.scalar(select(func.pg_try_advisory_xact_lock(_TURN))))


def take_turn(connection: Connection, ids: Collection[int]) -> set[int]:
    """Keep other workers from placing until this transaction ends. Return those claims that the machine may move.

    They are those that are still alone in their stories, and that nobody has acted on.
    """
    connection.execute(select(func.pg_advisory_xact_lock(_TURN)))
    connection.execute(select(claim.c.id).where(locked(claim.c.id, one_of(claim.c.id, ids))))
    alone = select(story_claim.c.claim_id).join(story, story.c.id == story_claim.c.story_id).where(story.c.claims == 1)
    untouched = alone.where(one_of(story_claim.c.claim_id, ids), ~story_claim.c.placed, story.c.version == 0)
    return set(connection.scalars(untouched))


def places(connection: Connection, ids: Iterable[int]) -> dict[int, Place]:
    query = select(*story_claim.c["claim_id", "story_id", "opposite"]).where(one_of(story_claim.c.claim_id, ids))
    return {id: Place(story_id, opposite) for id, story_id, opposite in connection.execute(query).all()}


def earlier_reposts(connection: Connection, keys: Collection[str]) -> dict[str, int]:
    """A claim for each of these repost keys that one has."""
    if not keys:
        return {}
    wanted = as_table(story_claim, [{"repost_key": key} for key in keys])
    earliest = select(func.min(story_claim.c.claim_id)).where(story_claim.c.repost_key == wanted.c.repost_key)
    return {key: id for key, id in connection.execute(select(wanted.c.repost_key, earliest.scalar_subquery())) if id}


def add_sketches(connection: Connection, sketches: Mapping[int, bytes], space: Space) -> None:
    """A renewed one takes a new position, so that the workers read it again."""
    if sketches:
        connection.execute(delete(sketch).where(one_of(sketch.c.claim_id, sketches), sketch.c.model == space))
        rows = [{"claim_id": id, "model": space, "bits": bytea(bits)} for id, bits in sketches.items()]
        connection.execute(insert_all(sketch, rows))


def settle(connection: Connection, repost_keys: Mapping[int, str | None], moves: Mapping[int, Place]) -> None:
    """Mark the claims of `repost_keys` as placed, and move those of `moves`. The caller refreshes the claims' stories.

    A claim that joins a dismissed story is dismissed, and one that joins an assigned story is assigned.
    """
    _set(connection, [{"claim_id": id, "repost_key": key, "placed": True} for id, key in repost_keys.items()])
    beginning = [id for id, key in repost_keys.items() if key and id not in moves]
    dismissals.reapply(connection, beginning, story_claim.c.repost_key)
    if not moves:
        return
    left = summaries.stories_of(connection, moves)
    membership.mark_changed(connection, moves)
    _set(connection, [{"claim_id": id, "story_id": to.story, "opposite": to.opposite} for id, to in moves.items()])
    dismissals.cover(connection, moves)
    own_story = (story_claim.c.claim_id == claim.c.id) & (story.c.id == story_claim.c.story_id)
    under_way = story.c.assignee_id.is_not(None) & (story.c.state != State.PUBLISHED)
    assigning = update(claim).where(one_of(claim.c.id, moves), own_story, under_way)
    connection.execute(assigning.values(assignee_id=story.c.assignee_id))
    summaries.refresh(connection, left)


def unplaced_and_unverified(connection: Connection) -> list[int]:
    """Claims that have no place yet, and no job to find one until they have their verdicts."""
    matching = job.alias()
    on_its_way = exists().where(matching.c.stage == Stage.MATCHING, matching.c.subject == job.c.subject)
    waiting = select(job.c.subject).join(story_claim, story_claim.c.claim_id == job.c.subject)
    return list(
        connection.scalars(waiting.where(job.c.stage == Stage.VERIFICATION, ~story_claim.c.placed, ~on_its_way))
    )


def forget_old_sketches(connection: Connection) -> None:
    connection.execute(delete(sketch).where(sketch.c.created_at < func.now() - FINDABLE - RENEWED_AFTER))


def _set(connection: Connection, rows: Sequence[dict[str, Any]]) -> None:
    given = as_table(story_claim, rows)
    values = {name: given.c[name] for name in rows[0] if name != "claim_id"}
    connection.execute(update(story_claim).where(story_claim.c.claim_id == given.c.claim_id).values(values))
