"""What an editor does to the desk's users."""

from sqlalchemy import Connection, select

from claimdesk.errors import BadInput
from claimdesk_db.accounts import users
from claimdesk_db.accounts.users import User
from claimdesk_db.desk import triage
from claimdesk_db.refusals import ChangedMeanwhile, EditorsOnly
from claimdesk_db.schema.accounts import desk_user
from claimdesk_db.schema.claims import claim


def lock_for(connection: Connection, editor: User, name: str, seen_standing: str) -> User:
    """Return the user to change, if both are still as the page showed. Editors take turns, so one always remains."""
    connection.execute(select(desk_user.c.id).order_by(desk_user.c.id).with_for_update(key_share=True))
    if users.by_name(connection, editor.name).standing != users.Role.EDITOR:
        raise EditorsOnly("Nothing was done, because you are no longer an editor.")
    user = users.by_name(connection, name)
    if user.id == editor.id:
        raise BadInput("Ask another editor to change your own account. That way a desk always has one.")
    if user.standing != seen_standing:
        raise ChangedMeanwhile(f"Nothing was done, because {user.name} is now listed as: {user.standing}.")
    return user


def revoke(connection: Connection, user: User, by: User | None = None) -> int:
    """Keep a user out, and free their unfinished claims for others. Return how many those were."""
    users.revoke(connection, user)
    theirs = select(claim.c.id).where(claim.c.assignee_id == user.id, claim.c.state != triage.State.PUBLISHED)
    return len(triage.release(connection, connection.scalars(theirs).all(), by or user, holder=user))
