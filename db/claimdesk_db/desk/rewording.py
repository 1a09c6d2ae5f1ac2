"""Giving a claim a new wording, and undoing that or any other repeat.

A wording is a claim, with the old one as its repeat. It has no appearances of its own, so it never stands alone.
"""

from sqlalchemy import Connection, update

from claimdesk.errors import BadInput
from claimdesk.records.claims import DetectedClaim
from claimdesk_db.accounts.users import User
from claimdesk_db.desk import claims, drafts, history, repeats, reviews, triage
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.history import Kind
from claimdesk_db.desk.triage import State
from claimdesk_db.ingest import detections
from claimdesk_db.refusals import ChangedMeanwhile
from claimdesk_db.schema.claims import claim


def reword(connection: Connection, id: int, user: User, wording: DetectedClaim, version: int | None = None) -> int:
    """Reword a claim, and return the id of the claim that now stands for it."""
    new_id = detections.store_rewording(connection, id, wording)
    held = repeats.lock(connection, id, new_id)
    old, new = held[id], held[new_id]
    if history.just_did(connection, id, user, Kind.REWORDED, other=new_id):
        return new_id
    history.require_unchanged(connection, id, version)
    if new_id == id:
        raise BadInput("That is the wording that the claim has.")
    if new.repeat_of == id:
        repeats.detach(connection, new_id)
    elif new.appearances or new.version:
        return _join(connection, old, new, user)
    _replace(connection, id, new_id, user)
    return new_id


def separate(connection: Connection, id: int, user: User, version: int | None = None) -> None:
    """Undo the mark or the rewording that made a claim a repeat."""
    original_id = repeats.lock(connection, id)[id].repeat_of
    if not original_id and any(history.just_did(connection, id, user, kind) for kind in (Kind.SEPARATED, Kind.WORDED)):
        return
    history.require_unchanged(connection, id, version)
    if not original_id:
        raise ChangedMeanwhile(f"Claim {id} is no longer a repeat.")
    was_reworded = repeats.is_earlier_wording(connection, id)
    repeats.detach(connection, id)
    if was_reworded and not all(stored.appearances for stored in claims.some(connection, [id, original_id])):
        _replace(connection, original_id, id, user)
    else:
        history.record(connection, [id], user, Kind.SEPARATED, other=original_id)
        history.record(connection, [original_id], user, Kind.LEFT, other=id)


def _replace(connection: Connection, old_id: int, new_id: int, user: User) -> None:
    """The new wording takes over the old one's appearances, review, drafts and assignee."""
    old, new = claims.some(connection, [old_id, new_id])
    repeats.attach(connection, old, new, reworded=True)
    if new.state == State.DISMISSED and old.state != State.DISMISSED and old.appearances:
        triage.restore(connection, [new_id], user)
    review_id = reviews.carry_over(connection, old, new)
    drafts.move(connection, old_id, new_id, old.review_id, review_id)
    if old.assignee_id:
        connection.execute(update(claim).where(claim.c.id == new_id).values(assignee_id=old.assignee_id))
    note = history.note_on(history.of(connection, old_id), old.review_id)
    carried = {"review": review_id, "note": note} if review_id != new.review_id else {}
    history.record(connection, [old_id], user, Kind.REWORDED, other=new_id)
    history.record(connection, [new_id], user, Kind.WORDED, other=old_id, **carried)


def _join(connection: Connection, old: StoredClaim, known: StoredClaim, user: User) -> int:
    """The wording is that of a claim which the desk has already, so the old one is simply its repeat."""
    if old.review_id:
        raise BadInput(
            f"That is the wording of claim {known.id}, where this claim's review would not be seen. "
            "Choose another wording, or mark one of the two as the other's repeat."
        )
    repeats.mark(connection, old.id, known.id, user)
    original_id = known.repeat_of or known.id
    drafts.move(connection, old.id, original_id, None, None)
    return original_id
