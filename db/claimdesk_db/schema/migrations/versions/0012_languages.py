"""Documents and claims carry their language. What was not English was skipped, in a language that was not stored."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    for table in ("revision", "claim"):
        op.add_column(table, sa.Column("language", sa.Text, server_default="en", nullable=False))
    op.add_column("revision", sa.Column("skipped", sa.Boolean, server_default="false", nullable=False))
    op.execute("UPDATE revision SET language = 'und', skipped = true WHERE NOT english")
    op.create_index("revision_skipped_idx", "revision", ["language", "id"], postgresql_where=sa.text("skipped"))
