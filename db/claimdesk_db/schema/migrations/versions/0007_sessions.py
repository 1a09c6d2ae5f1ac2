"""Sessions are stored, as hashes. Those that rested on a key in the database end."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.drop_column("desk_user", "session_key")
    op.create_table(
        "desk_session",
        sa.Column("token_hash", sa.Text, primary_key=True),
        sa.Column("desk_user_id", sa.BigInteger, sa.ForeignKey("desk_user.id", ondelete="CASCADE"), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
    )
