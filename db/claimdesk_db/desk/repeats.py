"""Claims that a person marked as repeats of others.

The marks form trees, and each remembers its claim's state, so that undoing one restores just what it changed.
`claim.repeat_of` points at a tree's root, the original whose review and story all of it shares.
"""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, delete, insert, select, update

from claimdesk.errors import BadInput
from claimdesk_db.accounts.users import User
from claimdesk_db.bulk import locked, one_of
from claimdesk_db.desk import claims, history
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.history import Kind
from claimdesk_db.desk.triage import State
from claimdesk_db.ingest import appearance_counts
from claimdesk_db.refusals import ChangedMeanwhile
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.reviews import repeat_mark
from claimdesk_db.schema.stories import story_claim
from claimdesk_db.stories import membership


def mark(
    connection: Connection, id: int, of: int, user: User, version: int | None = None, of_version: int | None = None
) -> None:
    """Mark claim `id` as a repeat of claim `of`."""
    held = lock(connection, id, of)
    if history.just_did(connection, id, user, Kind.REPEATS, other=of):
        return
    history.require_unchanged(connection, id, version)
    history.require_unchanged(connection, of, of_version)
    original = held[held[of].repeat_of or of]
    if original.id == id or id == of:
        raise BadInput("That claim is this one, or a repeat of it.")
    if original.state == State.DISMISSED and held[id].state != State.DISMISSED:
        raise BadInput(f"Claim {original.id} is dismissed, and would hide claim {id}. Restore it first.")
    attach(connection, held[id], held[of])
    history.record(connection, [id], user, Kind.REPEATS, other=of)
    history.record(connection, [original.id], user, Kind.JOINED, other=id)


def lock(connection: Connection, *ids: int) -> dict[int, StoredClaim]:
    """Lock and read these claims and their originals."""
    wanted = set(ids)
    while True:
        held = claims.all_locked(connection, wanted)
        if absent := wanted - held.keys():
            raise BadInput(f"There is no claim {absent.pop()}.")
        wanted |= {stored.repeat_of for stored in held.values() if stored.repeat_of}
        if wanted == held.keys():
            return held


def attach(connection: Connection, repeat: StoredClaim, of: StoredClaim, *, reworded: bool = False) -> None:
    """Put a claim, with its own repeats, under another."""
    if repeat.repeat_of:
        raise ChangedMeanwhile(f"Claim {repeat.id} is a repeat of claim {repeat.repeat_of} already. Undo that first.")
    if repeat.published_id:
        raise BadInput(f"The review of claim {repeat.id} is published, so it cannot be reworded or made a repeat.")
    values = {"claim_id": repeat.id, "of_id": of.id, "state": repeat.state, "reworded": reworded}
    connection.execute(insert(repeat_mark).values(values))
    tree = locked(claim.c.id, (claim.c.id == repeat.id) | (claim.c.repeat_of == repeat.id))
    connection.execute(update(claim).where(tree).values(repeat_of=of.repeat_of or of.id, state=State.REPEAT))
    if reworded:
        _move_tree(connection, of.id, repeat.story_id, repeat.opposite)
    else:
        home_id = repeat.story_id if repeat.story_id != of.story_id else None
        connection.execute(update(story_claim).where(story_claim.c.claim_id == repeat.id).values(home_id=home_id))
        _move_tree(connection, of.repeat_of or of.id, of.story_id, of.opposite)
    appearance_counts.recount(connection, [repeat.id])


def detach(connection: Connection, id: int) -> None:
    """Make a repeat a claim of its own again, with the state and the repeats that it had."""
    original = connection.execute(select(claim.c.repeat_of).where(claim.c.id == id)).scalar_one()
    marks = select(*repeat_mark.c["claim_id", "of_id"]).join(claim, claim.c.id == repeat_mark.c.claim_id)
    children = defaultdict(list)
    for child, parent in connection.execute(marks.where(claim.c.repeat_of == original)):
        children[parent].append(child)
    below = children[id]
    for member in below:  # the list grows until it holds the whole branch
        below += children[member]
    state = connection.scalar(delete(repeat_mark).where(repeat_mark.c.claim_id == id).returning(repeat_mark.c.state))
    connection.execute(update(claim).where(claim.c.id == id).values(repeat_of=None, state=state))
    connection.execute(update(claim).where(locked(claim.c.id, one_of(claim.c.id, below))).values(repeat_of=id))
    own = story_claim.c.claim_id == id
    if home_id := connection.scalar(select(story_claim.c.home_id).where(own)):
        connection.execute(update(story_claim).where(own).values(home_id=None))
        _move_tree(connection, id, home_id, opposite=False)
    appearance_counts.recount(connection, [id, original])


def _move_tree(connection: Connection, root_id: int, story_id: int, opposite: bool) -> None:
    tree = select(claim.c.id).where((claim.c.id == root_id) | (claim.c.repeat_of == root_id))
    membership.move(connection, connection.scalars(tree).all(), story_id, opposite=opposite)


def is_earlier_wording(connection: Connection, id: int) -> bool:
    return bool(connection.scalar(select(repeat_mark.c.reworded).where(repeat_mark.c.claim_id == id)))


def outlive(connection: Connection, erased: Collection[int]) -> None:
    """Before these claims are erased, pass their repeats up the tree, or set them free at its root."""
    with_repeats = select(repeat_mark.c.of_id).where(one_of(repeat_mark.c.of_id, erased)).distinct()
    for id in connection.scalars(with_repeats).all():
        under_it = repeat_mark.c.of_id == id
        if parent := connection.scalar(select(repeat_mark.c.of_id).where(repeat_mark.c.claim_id == id)):
            connection.execute(update(repeat_mark).where(under_it).values(of_id=parent))
        else:
            for child in connection.scalars(select(repeat_mark.c.claim_id).where(under_it)).all():
                detach(connection, child)
