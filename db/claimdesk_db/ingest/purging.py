"""Erasing old documents, a batch at a time. What a review cites, what is assigned and what is still queued stays."""

from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from itertools import chain

from sqlalchemy import Connection, delete, exists, select

from claimdesk_db.bulk import one_of
from claimdesk_db.database import Database
from claimdesk_db.desk.triage import State
from claimdesk_db.ingest import appearance_counts, cited_posts, erasure
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.planning import plan
from claimdesk_db.schema.claims import appearance, claim, erased_claim
from claimdesk_db.schema.documents import document, revision
from claimdesk_db.schema.stories import story, story_claim
from claimdesk_db.stories import placing

BATCH = 2000


def purge(database: Database, before: datetime, *, dry_run: bool = False) -> int:
    """Returns how many documents went, or would go."""
    count = last_id = 0
    to_recount: set[int] = set()
    while True:
        with database.transaction() as connection:
            # Postgres would rather read whole tables than look up a batch's rows, and would do so for each batch.
            plan(connection, without=("seqscan", "hashjoin", "mergejoin"))
            # Picked apart from the other conditions, which Postgres would test on the whole table for each batch.
            following = select(revision.c.id).where(revision.c.id > last_id, revision.c.received_at < before)
            if not (old := connection.scalars(following.order_by(revision.c.id).limit(BATCH)).all()):
                break
            last_id = old[-1]
            keys = _idle_documents(connection, old, before)
            if dry_run:
                count += len(_uncited(connection, keys))
            else:
                erased, viral = _erase(connection, keys)
                count += erased
                to_recount |= viral
    if not dry_run:
        for id in to_recount:
            with database.transaction() as connection:
                appearance_counts.recount(connection, [id])
        with database.transaction() as connection:
            connection.execute(delete(document).where(document.c.deleted_at < before, document.c.digest.is_(None)))
            connection.execute(delete(erased_claim).where(erased_claim.c.created_at < before))
            placing.forget_old_sketches(connection)
    return count


def _idle_documents(connection: Connection, revision_ids: Collection[int], before: datetime) -> set[str]:
    """The keys of these revisions' documents, but for those that are edited since, queued or assigned."""
    other, original = revision.alias(), claim.alias()
    renewed = exists().where(other.c.document_key == revision.c.document_key, other.c.received_at >= before)
    # Asked apart, or Postgres would read a drained queue's dead rows for each revision.
    unqueued = set(revision_ids) - queues.pending(connection, Stage.DETECTION, revision_ids)
    own_story = (story_claim.c.claim_id == claim.c.id) & (story.c.id == story_claim.c.story_id)
    is_done = exists().where(own_story, story.c.state == State.PUBLISHED).correlate(claim)
    taken = original.c.assignee_id.is_not(None) & (original.c.state == State.OPEN) & ~is_done
    assigned = exists().where(
        appearance.c.revision_id == revision.c.id,
        claim.c.id == appearance.c.claim_id,
        original.c.id.in_([claim.c.id, claim.c.repeat_of]),
        taken,
    )
    keys = select(revision.c.document_key).where(one_of(revision.c.id, unqueued))
    return set(connection.scalars(keys.where(~renewed, ~assigned)))


def _uncited(connection: Connection, keys: Collection[str]) -> dict[str, list[int]]:
    """Those documents that no review cites, with their revisions."""
    revisions = defaultdict(list)
    for key, id in connection.execute(
        select(*revision.c["document_key", "id"]).where(one_of(revision.c.document_key, keys))
    ):
        revisions[key].append(id)
    cited = cited_posts.among(connection, list(chain.from_iterable(revisions.values())))
    return {key: ids for key, ids in revisions.items() if cited.keys().isdisjoint(ids)}


def _erase(connection: Connection, keys: Collection[str]) -> tuple[int, set[int]]:
    """Returns how many documents went, and the claims that are still to be counted anew."""
    in_order = select(document.c.key).where(one_of(document.c.key, keys)).order_by(document.c.key)
    connection.execute(in_order.with_for_update())
    of_documents = select(revision.c.id).where(one_of(revision.c.document_key, keys))
    claims = erasure.hold(connection, connection.scalars(of_documents).all())
    going = _uncited(connection, keys)
    revisions = list(chain.from_iterable(going.values()))
    lost = erasure.count_appearances(connection, revisions)
    erasure.erase_revisions(connection, revisions)
    connection.execute(delete(document).where(one_of(document.c.key, going)))
    original = claim.alias()
    # Its mark stays, so that when these words come again they find the review.
    repeats_a_review = exists().where(original.c.id == claim.c.repeat_of, original.c.review_id.is_not(None))
    erasure.erase_claims(connection, claims, erasure.is_unseen() & ~repeats_a_review)
    return len(going), erasure.lower_counts(connection, claims, lost)
