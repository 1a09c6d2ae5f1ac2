"""Posts can be hidden at their source, an account's posts are found by their ids, and dismissals outlive a purge."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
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
