"""Dismissing and assigning claims. Each can be undone, and each is recorded."""

from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, update

from claimdesk.errors import BadInput
from claimdesk_db.accounts.users import User
from claimdesk_db.bulk import locked, one_of
from claimdesk_db.desk import claims, history
from claimdesk_db.desk.history import Kind
from claimdesk_db.refusals import ChangedMeanwhile
from claimdesk_db.schema.claims import claim


class State(StrEnum):
    OPEN = "open"
    DRAFT = "draft"
    RETURNED = "returned"
    PUBLISHED = "published"
    DISMISSED = "dismissed"
    REPEAT = "repeat"


def dismiss(connection: Connection, ids: Iterable[int], user: User) -> list[int]:
    """Dismiss the open claims among `ids`, and return those that changed."""
    return _change(connection, ids, claim.c.state == State.OPEN, {"state": State.DISMISSED}, user, Kind.DISMISSED)


def restore(connection: Connection, ids: Iterable[int], user: User) -> list[int]:
    return _change(connection, ids, claim.c.state == State.DISMISSED, {"state": State.OPEN}, user, Kind.RESTORED)


def take(connection: Connection, ids: Iterable[int], user: User) -> list[int]:
    free = claim.c.assignee_id.is_(None)
    return _change(connection, ids, free, {"assignee_id": user.id}, user, Kind.ASSIGNED, to=user.name)


def release(connection: Connection, ids: Iterable[int], user: User, holder: User | None = None) -> list[int]:
    """Unassign those that `holder` has, or else the user."""
    held = claim.c.assignee_id == (holder or user).id
    return _change(connection, ids, held, {"assignee_id": None}, user, Kind.UNASSIGNED)


ACTIONS: dict[str, Callable[[Connection, Iterable[int], User], list[int]]] = {
    action.__name__: action for action in (dismiss, restore, take, release)
}


def unchanged(connection: Connection, versions: Mapping[int, int]) -> list[int]:
    """Lock these claims, and return those that are still at the version that a page showed."""
    return [id for id, stored in claims.all_locked(connection, versions).items() if stored.version == versions[id]]


def set_dismissed(connection: Connection, id: int, user: User, dismissed: bool, version: int) -> None:
    """Dismiss or restore one claim, or say why not."""
    claims.locked(connection, id)
    if history.just_did(connection, id, user, Kind.DISMISSED if dismissed else Kind.RESTORED):
        return
    history.require_unchanged(connection, id, version)
    if not (dismiss if dismissed else restore)(connection, [id], user):
        raise ChangedMeanwhile("Only an open claim can be dismissed, and only a dismissed one restored.")


def assign(connection: Connection, id: int, user: User, to: User | None, version: int | None = None) -> None:
    assignee, kind = (to.id, Kind.ASSIGNED) if to else (None, Kind.UNASSIGNED)
    if claims.locked(connection, id).assignee_id == assignee:
        return
    history.require_unchanged(connection, id, version)
    if to and to.revoked:
        raise BadInput(f"{to.name} can no longer sign in. Choose someone else.")
    connection.execute(update(claim).where(claim.c.id == id).values(assignee_id=assignee))
    history.record(connection, [id], user, kind, to=to and to.name)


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
