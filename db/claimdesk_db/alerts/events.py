"""The alerts that follow from what a person did. Nobody is told of their own act."""

from sqlalchemy import Connection

from claimdesk_db.accounts import users
from claimdesk_db.accounts.users import User
from claimdesk_db.alerts.kinds import Kind
from claimdesk_db.alerts.outbox import announce
from claimdesk_db.desk.claims import Review

# What a webhook carries of a published review. Its writer is not among them.
_PUBLIC = ("rating", "rationale", "url", "correction", "claimant")


def assigned(connection: Connection, claim_id: int, by: User, to: User | None) -> None:
    if to and to.id != by.id:
        announce(connection, Kind.ASSIGNED, [to.id], {"by": by.name, "to": to.name}, claim_id)


def submitted(connection: Connection, claim_id: int, by: User, review_id: int) -> None:
    editors = [user.id for user in users.everyone(connection) if user.is_editor and user.id != by.id]
    announce(connection, Kind.SUBMITTED, editors, {"by": by.name, "review_id": review_id}, claim_id)


def returned(connection: Connection, claim_id: int, by: User, review: Review, note: str) -> None:
    details = {"by": by.name, "to": review.reviewer, "review_id": review.id, "note": note}
    announce(connection, Kind.RETURNED, _writer(connection, review, unless=by), details, claim_id)


def published(connection: Connection, claim_id: int, by: User, review: Review, publisher: str) -> None:
    details = {"review_id": review.id, "publisher": publisher, **{name: getattr(review, name) for name in _PUBLIC}}
    announce(connection, Kind.PUBLISHED, _writer(connection, review, unless=by), details, claim_id)


def _writer(connection: Connection, review: Review, unless: User) -> list[int]:
    return [] if review.reviewer == unless.name else [users.by_name(connection, review.reviewer).id]
