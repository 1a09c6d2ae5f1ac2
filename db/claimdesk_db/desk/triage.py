"""Dismissing and assigning claims and whole stories. Each can be undone, and each is recorded."""

from collections.abc import Callable, Collection, Iterable
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, update

from claimdesk.errors import BadInput
from claimdesk_db.accounts.users import User
from claimdesk_db.alerts import events
from claimdesk_db.bulk import locked, one_of
from claimdesk_db.desk import claims, history
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.history import Kind
from claimdesk_db.refusals import ChangedMeanwhile
from claimdesk_db.schema.claims import claim
from claimdesk_db.stories import listing, membership, summaries
from claimdesk_db.stories.listing import StoredStory


class State(StrEnum):
    OPEN = "open"
    DRAFT = "draft"
    RETURNED = "returned"
    PUBLISHED = "published"
    DISMISSED = "dismissed"
    REPEAT = "repeat"


def dismiss(connection: Connection, ids: Iterable[int], user: User, **details: Any) -> list[int]:
    """Dismiss the open claims among `ids`, and return those that changed."""
    is_open = claim.c.state == State.OPEN
    return _change(connection, ids, is_open, {"state": State.DISMISSED}, user, Kind.DISMISSED, **details)


def restore(connection: Connection, ids: Iterable[int], user: User, **details: Any) -> list[int]:
    is_dismissed = claim.c.state == State.DISMISSED
    return _change(connection, ids, is_dismissed, {"state": State.OPEN}, user, Kind.RESTORED, **details)


def take(connection: Connection, ids: Iterable[int], user: User, **details: Any) -> list[int]:
    free = claim.c.assignee_id.is_(None)
    return _change(connection, ids, free, {"assignee_id": user.id}, user, Kind.ASSIGNED, to=user.name, **details)


def release(
    connection: Connection, ids: Iterable[int], user: User, holder: User | None = None, **details: Any
) -> list[int]:
    """Unassign those that `holder` has, or else the user."""
    held = claim.c.assignee_id == (holder or user).id
    return _change(connection, ids, held, {"assignee_id": None}, user, Kind.UNASSIGNED, **details)


ACTIONS: dict[str, Callable[..., list[int]]] = {action.__name__: action for action in (dismiss, restore, take, release)}
_APPLIES: dict[str, Callable[[StoredStory], bool]] = {
    "dismiss": lambda stored: stored.state == State.OPEN,
    "restore": lambda stored: stored.state == State.DISMISSED,
    "take": lambda stored: stored.assignee_id is None,
    "release": lambda stored: stored.assignee_id is not None,
}


def locked_stories(connection: Connection, ids: Collection[int]) -> list[StoredStory]:
    """Lock those that exist, with their claims, and read them."""
    membership.lock_claims_in(connection, ids)
    return listing.some(connection, sorted(set(ids)))


def locked_story(connection: Connection, id: int, version: int | None = None) -> StoredStory:
    """Lock and read a story, unless someone has acted on it since `version`."""
    if not (found := locked_stories(connection, [id])):
        raise ChangedMeanwhile(f"Nothing was done, because story {id} has been merged into another or erased.")
    if version is not None and found[0].version > version:
        raise history.refusal_after(connection, found[0].version)
    return found[0]


def act_on_stories(connection: Connection, action: str, stories: Iterable[StoredStory], user: User) -> list[int]:
    """Do one of the ACTIONS to all the claims of these locked stories. Return the stories that changed."""
    lead_ids = [stored.lead.id for stored in stories if _APPLIES[action](stored)]
    changed = _throughout(connection, ACTIONS[action], lead_ids, user)
    return sorted(summaries.stories_of(connection, changed))


def set_dismissed(connection: Connection, id: int, user: User, dismissed: bool, version: int) -> None:
    """Dismiss or restore one claim with the rest of its story, or say why not."""
    stored = _locked_with_story(connection, id)
    is_done = (stored.state == State.DISMISSED) == dismissed
    if is_done and history.just_did(connection, id, user, Kind.DISMISSED if dismissed else Kind.RESTORED):
        return
    history.require_unchanged(connection, id, version)
    if stored.state != (State.OPEN if dismissed else State.DISMISSED):
        raise ChangedMeanwhile("Only an open claim can be dismissed, and only a dismissed one restored.")
    _throughout(connection, dismiss if dismissed else restore, [id], user)


def assign(connection: Connection, id: int, user: User, to: User | None, version: int | None = None) -> None:
    """Assign one claim with the rest of its story."""
    assignee, kind = (to.id, Kind.ASSIGNED) if to else (None, Kind.UNASSIGNED)
    others = claim.c.assignee_id.is_distinct_from(assignee)
    if not membership.claims_in(connection, [_locked_with_story(connection, id).story_id], others):
        return
    history.require_unchanged(connection, id, version)
    if to and to.revoked:
        raise BadInput(f"{to.name} can no longer sign in. Choose someone else.")

    def hand_over(connection: Connection, ids: Iterable[int], user: User, **details: Any) -> list[int]:
        return _change(connection, ids, others, {"assignee_id": assignee}, user, kind, to=to and to.name, **details)

    _throughout(connection, hand_over, [id], user)
    events.assigned(connection, id, user, to)


def _locked_with_story(connection: Connection, id: int) -> StoredClaim:
    membership.lock_claims_in(connection, summaries.stories_of(connection, [id]))
    return claims.locked(connection, id)


def _throughout(connection: Connection, action: Callable[..., list[int]], seen_ids: list[int], user: User) -> list[int]:
    """Act on the claims that a person saw, and on the rest of their stories as covered by that."""
    rest = set(membership.claims_in(connection, summaries.stories_of(connection, seen_ids))).difference(seen_ids)
    return action(connection, seen_ids, user) + action(connection, rest, user, **{summaries.COVERED: True})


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
