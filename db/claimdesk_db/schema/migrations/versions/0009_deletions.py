"""Posts can be hidden at their source, an account's posts are found by their ids, and dismissals outlive a purge.

A feed that was named after an address with a key in it gets a name without the key.
"""

from urllib.parse import urlsplit

import sqlalchemy as sa
from alembic import op

from claimdesk.net.addresses import without_secrets

revision = "0009"
down_revision = "0008"

RENAMING = (
    "UPDATE source SET name = :new WHERE name = :old",
    "UPDATE revision SET source = :new WHERE source = :old",
    "UPDATE claim SET sources = array_replace(sources, :old, :new), changed = DEFAULT WHERE :old = ANY(sources)",
)


def upgrade() -> None:
    _rename_feeds()
    op.add_column("document", sa.Column("hidden_at", sa.DateTime(timezone=True)))
    op.drop_index("revision_account_idx")
    op.create_index(
        "revision_account_idx",
        "revision",
        [sa.text("split_part(given_id, '/', 3)")],
        postgresql_where=sa.text("given_id LIKE 'at://did:%' AND length(given_id) < 600"),
    )
    op.create_table(
        "dismissal",
        sa.Column("key", sa.Uuid(as_uuid=False), primary_key=True),
        sa.Column("user_id", sa.BigInteger, sa.ForeignKey("desk_user.id"), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
    )


def _rename_feeds() -> None:
    urls: dict[str, str | None] = dict(
        op.get_bind().execute(sa.text("SELECT name, options ->> 'url' FROM source")).all()
    )
    taken = set(urls)
    for old, url in urls.items():
        if url and old == _default_name(url) and old != (new := _default_name(without_secrets(url))):
            while new in taken:
                new += "*"
            taken.add(new)
            for statement in RENAMING:
                op.get_bind().execute(sa.text(statement), {"old": old, "new": new})


def _default_name(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.hostname}{parts.path.rstrip('/')}"[:200]
