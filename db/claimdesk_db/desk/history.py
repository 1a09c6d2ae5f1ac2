"""What people did to a claim. It is only ever added to, so a claim's last event serves as its version.

A page shows one version, and sends it with each action. Whoever records an event or checks a version holds the
claim's lock.
"""

from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, Select, select

from claimdesk_db.accounts.users import User
from claimdesk_db.bulk import insert_all
from claimdesk_db.refusals import ChangedMeanwhile
from claimdesk_db.schema.accounts import desk_user
from claimdesk_db.schema.reviews import event
from claimdesk_db.stories import summaries


class Kind(StrEnum):
    DISMISSED = "dismissed"
    RESTORED = "restored"
    ASSIGNED = "assigned"
    UNASSIGNED = "unassigned"
    REWORDED = "reworded"
    WORDED = "worded"
    REPEATS = "repeats"
    SEPARATED = "separated"
    JOINED = "joined"
    LEFT = "left"
    REVIEWED = "reviewed"
    RETURNED = "returned"
    WITHDRAWN = "withdrawn"
    APPROVED = "approved"
    SPLIT = "split"
    MERGED = "merged"
    TURNED = "turned"


_DEEDS = {
    Kind.DISMISSED: "dismissed claim {id}",
    Kind.RESTORED: "restored claim {id}",
    Kind.ASSIGNED: "assigned claim {id} to {to}",
    Kind.UNASSIGNED: "unassigned claim {id}",
    Kind.REWORDED: "reworded claim {id} as claim {other}",
    Kind.WORDED: "reworded claim {other} as claim {id}",
    Kind.REPEATS: "marked claim {id} as a repeat of claim {other}",
    Kind.SEPARATED: "separated claim {id} from claim {other}",
    Kind.JOINED: "marked claim {other} as a repeat of claim {id}",
    Kind.LEFT: "separated claim {other} from claim {id}",
    Kind.REVIEWED: "saved a review of claim {id}",
    Kind.RETURNED: "sent the review of claim {id} back",
    Kind.WITHDRAWN: "withdrew the review of claim {id}",
    Kind.APPROVED: "published the review of claim {id}",
    Kind.SPLIT: "split story {other} from story {story}",
    Kind.MERGED: "merged story {other} into story {story}",
    Kind.TURNED: "changed which side of its story claim {id} is on",
}
# These change nothing that a review says, so they need not interrupt its writer or its editor.
BESIDE_THE_REVIEW = frozenset(
    {Kind.ASSIGNED, Kind.UNASSIGNED, Kind.JOINED, Kind.LEFT, Kind.SPLIT, Kind.MERGED, Kind.TURNED}
)

_EVENTS = select(*event.c["claim_id", "kind", "details", "created_at"], desk_user.c.name).join_from(event, desk_user)


def record(connection: Connection, claim_ids: Collection[int], user: User, kind: Kind, **details: Any) -> None:
    """Call it once the claims are as the act left them, since it brings their stories up to date too."""
    if rows := [{"claim_id": id, "user_id": user.id, "kind": kind, "details": details} for id in claim_ids]:
        connection.execute(insert_all(event, rows))
        summaries.refresh_for(connection, claim_ids)


def of(connection: Connection, claim_id: int) -> list[Row[Any]]:
    """A claim's events, the earliest first."""
    return list(connection.execute(_events(claim_id).order_by(event.c.id)))


def require_unchanged(
    connection: Connection, claim_id: int, version: int | None, ignoring: Collection[Kind] = ()
) -> None:
    """Refuse, and name the last change, if someone has acted on the claim since `version`. None checks nothing."""
    if version is None:
        return
    since = _events(claim_id).where(event.c.id > version, event.c.kind.in_(_DEEDS.keys() - ignoring))
    if last := connection.execute(since.order_by(event.c.id.desc()).limit(1)).first():
        raise ChangedMeanwhile(f"{_refusal(last)} What you typed is kept.")


def refusal_after(connection: Connection, event_id: int) -> ChangedMeanwhile:
    """For an action that did not know of this event."""
    last = connection.execute(_EVENTS.where(event.c.id == event_id, event.c.kind.in_(_DEEDS))).first()
    return ChangedMeanwhile(_refusal(last) if last else "Nothing was done, because this has changed meanwhile.")


def _refusal(last: Any) -> str:
    deed = _DEEDS[last.kind].format(id=last.claim_id, **last.details)
    return f"Nothing was done, because {last.name} {deed} after you opened the page. Read it as it is now."


def just_did(connection: Connection, claim_id: int, user: User, kind: Kind, **details: Any) -> bool:
    """Whether this very thing was the last to happen to the claim, as when a button is pressed twice."""
    last = connection.execute(_events(claim_id).order_by(event.c.id.desc()).limit(1)).first()
    return last is not None and (last.name, last.kind) == (user.name, kind) and details.items() <= last.details.items()


def note_on(events: Iterable[Row[Any]], review_id: int | None) -> str | None:
    """What the editor wrote who sent this review back."""
    return next((e.details["note"] for e in events if e.details.get("note") and e.details["review"] == review_id), None)


def _events(claim_id: int) -> Select[Any]:
    return _EVENTS.where(event.c.claim_id == claim_id)
