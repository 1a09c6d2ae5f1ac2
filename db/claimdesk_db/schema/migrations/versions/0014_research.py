"""Research outside the corpus, and the editors' lists of sites."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "research",
        sa.Column("claim_id", sa.BigInteger, sa.ForeignKey("claim.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("requested_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()),
        sa.Column("budgeted_at", sa.DateTime(timezone=True)),
        sa.Column("found", JSONB, nullable=False, server_default="{}"),
        *(sa.Column(name, sa.Integer, nullable=False, server_default="0") for name in ("tries", "revision", "judged")),
    )
    op.create_index(
        "research_budgeted_idx", "research", ["budgeted_at"], postgresql_where=sa.text("budgeted_at IS NOT NULL")
    )
    op.create_table(
        "site", sa.Column("name", sa.Text, primary_key=True), sa.Column("standing", sa.Text, nullable=False)
    )
