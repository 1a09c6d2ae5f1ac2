"""A dismissal outlives its claim, so that nobody has to dismiss the same words again. Their text is not kept."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, func, select, update
from sqlalchemy.dialects.postgresql import insert

from claimdesk_db.bulk import insert_all, one_of
from claimdesk_db.desk.history import Kind
from claimdesk_db.desk.triage import State
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.documents import dismissal
from claimdesk_db.schema.reviews import event


def remember(connection: Connection, ids: Collection[int]) -> None:
    """Before these claims are erased. A dismissed claim's repeats were dismissed with it."""
    original = claim.alias()
    dismissed = (
        select(claim.c.key, event.c.user_id, event.c.created_at)
        .join_from(claim, original, original.c.id == func.coalesce(claim.c.repeat_of, claim.c.id))
        .join(event, event.c.claim_id == original.c.id)
        .where(one_of(claim.c.id, ids), original.c.state == State.DISMISSED, event.c.kind == Kind.DISMISSED)
        .order_by(event.c.id.desc())
    )
    columns = ["key", "user_id", "created_at"]
    connection.execute(insert(dismissal).from_select(columns, dismissed).on_conflict_do_nothing())


def reapply(connection: Connection, new_keys: Collection[str]) -> None:
    """Dismiss those of these new claims that were dismissed before they were erased."""
    remembered = delete(dismissal).where(one_of(dismissal.c.key, new_keys), claim.c.key == dismissal.c.key)
    found = connection.execute(remembered.returning(claim.c.id, dismissal.c.user_id, dismissal.c.created_at)).all()
    if found:
        ids = [id for id, _, _ in found]
        connection.execute(update(claim).where(one_of(claim.c.id, ids)).values(state=State.DISMISSED))
        events = [
            {"claim_id": id, "user_id": user_id, "created_at": time, "kind": Kind.DISMISSED, "details": {}}
            for id, user_id, time in found
        ]
        connection.execute(insert_all(event, events))
