"""What people did to a claim. It is only ever added to."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, select

from claimdesk_db.accounts.users import User
from claimdesk_db.bulk import insert_all
from claimdesk_db.schema.accounts import desk_user
from claimdesk_db.schema.reviews import event


class Kind(StrEnum):
    DISMISSED = "dismissed"
    RESTORED = "restored"
    ASSIGNED = "assigned"
    UNASSIGNED = "unassigned"
    REWORDED = "reworded"
    WORDED = "worded"
    REPEATS = "repeats"
    SEPARATED = "separated"
    CITED = "cited"
    REJECTED = "rejected"
    CLEARED = "cleared"
    REVIEWED = "reviewed"
    RETURNED = "returned"
    APPROVED = "approved"


def record(connection: Connection, claim_ids: Iterable[int], user: User, kind: Kind, **details: Any) -> None:
    if rows := [{"claim_id": id, "user_id": user.id, "kind": kind, "details": details} for id in claim_ids]:
        connection.execute(insert_all(event, rows))


def of(connection: Connection, claim_id: int) -> list[Row[Any]]:
    """The earliest first."""
    query = select(*event.c["kind", "details", "created_at"], desk_user.c.name).join_from(event, desk_user)
    return list(connection.execute(query.where(event.c.claim_id == claim_id).order_by(event.c.id)))
