"""Evidence from a table keeps a copy of its series."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("evidence", sa.Column("chart", JSONB))
