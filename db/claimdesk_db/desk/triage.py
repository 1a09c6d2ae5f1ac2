"""Dismissing, assigning, rewording and marking repeats. Each can be undone, and each is recorded."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, case, select, update

from claimdesk.errors import BadInput
from claimdesk.records.claims import DetectedClaim
from claimdesk_db.accounts.users import User
from claimdesk_db.bulk import locked, one_of
from claimdesk_db.desk import citations, history
from claimdesk_db.desk.history import Kind
from claimdesk_db.ingest import appearance_counts, detections
from claimdesk_db.schema.claims import claim


class State(StrEnum):
    OPEN = "open"
    DRAFT = "draft"
    RETURNED = "returned"
    PUBLISHED = "published"
    DISMISSED = "dismissed"
    REPEAT = "repeat"


def dismiss(connection: Connection, ids: Iterable[int], user: User) -> list[int]:
    """Like the next three, it returns the claims that it changed."""
    return _change(connection, ids, claim.c.state == State.OPEN, {"state": State.DISMISSED}, user, Kind.DISMISSED)


def restore(connection: Connection, ids: Iterable[int], user: User) -> list[int]:
    return _change(connection, ids, claim.c.state == State.DISMISSED, {"state": State.OPEN}, user, Kind.RESTORED)


def take(connection: Connection, ids: Iterable[int], user: User) -> list[int]:
    free = claim.c.assignee_id.is_(None)
    return _change(connection, ids, free, {"assignee_id": user.id}, user, Kind.ASSIGNED, to=user.name)


def release(connection: Connection, ids: Iterable[int], user: User) -> list[int]:
    return _change(connection, ids, claim.c.assignee_id == user.id, {"assignee_id": None}, user, Kind.UNASSIGNED)


ACTIONS = {action.__name__: action for action in (dismiss, restore, take, release)}


def assign(connection: Connection, id: int, user: User, to: User | None) -> None:
    assignee, kind = (to.id, Kind.ASSIGNED) if to else (None, Kind.UNASSIGNED)
    other = claim.c.assignee_id.is_distinct_from(assignee)
    _change(connection, [id], other, {"assignee_id": assignee}, user, kind, to=to and to.name)


def reword(connection: Connection, id: int, user: User, wording: DetectedClaim) -> int:
    """The old claim becomes a repeat of the new one, which so takes over its appearances. Returns the new one's id."""
    if (new := detections.store_rewording(connection, id, wording)) == id:
        raise BadInput("That is the wording that the claim has.")
    old, reworded = _both(connection, id, new)
    if reworded.repeat_of == id:  # back to an earlier wording
        separate(connection, new, user)
    new = _merge(connection, id, new, user, Kind.REWORDED)
    history.record(connection, [new], user, Kind.WORDED, other=id)
    for citation in citations.choices(connection, id).added.values():
        citations.choose(connection, new, user, Kind.CITED, citation)
    unassigned = update(claim).where(claim.c.id == new, claim.c.assignee_id.is_(None))
    connection.execute(unassigned.values(assignee_id=old.assignee_id))
    return new


def mark_repeat(connection: Connection, id: int, of: int, user: User) -> None:
    _merge(connection, id, of, user, Kind.REPEATS)


def separate(connection: Connection, id: int, user: User) -> None:
    if original := connection.scalar(select(claim.c.repeat_of).where(claim.c.id == id)):
        _both(connection, id, original)
        history.record(connection, set_free(connection, claim.c.id == id), user, Kind.SEPARATED, other=original)
        appearance_counts.recount(connection, [original])


def set_free(connection: Connection, which: ColumnElement[bool]) -> list[int]:
    """These repeats become claims of their own again."""
    state = case((claim.c.review_id.is_(None), State.OPEN), else_=State.DRAFT)
    freeing = update(claim).where(which, claim.c.repeat_of.is_not(None)).values(repeat_of=None, state=state)
    return list(connection.scalars(freeing.returning(claim.c.id)))


def _merge(connection: Connection, id: int, of: int, user: User, kind: Kind) -> int:
    """Repeats form no chains: each points at the claim that stands for them all, whose id is returned."""
    repeat, original = _both(connection, id, of)
    while original.repeat_of:
        repeat, original = _both(connection, id, original.repeat_of)
    if original.id == id:
        raise BadInput("That claim is this one, or a repeat of it.")
    if repeat.published_id:
        raise BadInput("This claim's review is published, so it stays as it is. Mark the other as its repeat.")
    whole = (claim.c.id == id) | (claim.c.repeat_of == id)
    connection.execute(update(claim).where(locked(claim.c.id, whole)).values(repeat_of=original.id, state=State.REPEAT))
    history.record(connection, [id], user, kind, other=original.id)
    appearance_counts.recount(connection, [id, *filter(None, [repeat.repeat_of])])
    return int(original.id)


def _both(connection: Connection, id: int, other: int) -> tuple[Row[Any], Row[Any]]:
    query = select(*claim.c["id", "repeat_of", "published_id", "assignee_id"]).where(one_of(claim.c.id, [id, other]))
    rows = {row.id: row for row in connection.execute(query.order_by(claim.c.id).with_for_update(key_share=True))}
    if absent := {id, other} - rows.keys():
        raise BadInput(f"There is no claim {absent.pop()}.")
    return rows[id], rows[other]


def _change(
    connection: Connection,
    ids: Iterable[int],
    only: ColumnElement[bool],
    values: dict[str, Any],
    user: User,
    kind: Kind,
    **details: Any,
) -> list[int]:
    changing = update(claim).where(locked(claim.c.id, one_of(claim.c.id, ids)), only).values(values)
    changed = sorted(connection.scalars(changing.returning(claim.c.id)))
    history.record(connection, changed, user, kind, **details)
    return changed
