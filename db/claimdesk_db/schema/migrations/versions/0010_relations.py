"""A match says whether its claim is the same. Stored ones count as only related until a worker has read them."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

MATCH_AGAIN = """
UPDATE embedding SET factchecks_version = 0 WHERE claim_id IN (SELECT claim_id FROM match);
INSERT INTO job (stage, subject, priority, cost) SELECT DISTINCT 'matching', claim_id, -1, 1 FROM match
    ON CONFLICT DO NOTHING;
"""


def upgrade() -> None:
    op.add_column("match", sa.Column("relation", sa.Text, server_default="related", nullable=False))
    op.execute(MATCH_AGAIN)
