"""What becomes of a Bluesky account's posts when it is deleted, taken down, deactivated or restored."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, Text, func, literal_column, select, text, update

from claimdesk.records.documents import AccountChange, AccountStatus
from claimdesk_db.bulk import locked, one_of
from claimdesk_db.ingest import erasure
from claimdesk_db.schema.documents import BLUESKY_ACCOUNT, IS_BLUESKY_POST, document, revision


def apply(connection: Connection, changes: Sequence[AccountChange]) -> None:
    """An account's last change counts, but a deletion is never undone."""
    deleted = {change.account for change in changes if change.status is AccountStatus.DELETED}
    erasure.mark_deleted(connection, _keys_of_posts(connection, deleted))
    latest = {change.account: change.status for change in changes}
    for status, hidden_at in ((AccountStatus.HIDDEN, func.now()), (AccountStatus.ACTIVE, None)):
        if keys := _keys_of_posts(connection, [account for account in latest if latest[account] is status]):
            posts = locked(document.c.key, one_of(document.c.key, keys))
            connection.execute(update(document).where(posts).values(hidden_at=hidden_at))


def _keys_of_posts(connection: Connection, accounts: Collection[str]) -> set[str]:
    theirs = one_of(literal_column(BLUESKY_ACCOUNT, Text), accounts)
    posts = select(revision.c.document_key).where(theirs, text(IS_BLUESKY_POST))
    return set(connection.scalars(posts)) if accounts else set()
