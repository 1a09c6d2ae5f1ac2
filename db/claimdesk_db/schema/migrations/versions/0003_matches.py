"""Suggested repeats go by that name."""

from alembic import op

revision = "0003"
down_revision = "0002"

RENAME = """
ALTER TABLE likeness RENAME TO suggested_repeat;
ALTER TABLE suggested_repeat RENAME CONSTRAINT likeness_pkey TO suggested_repeat_pkey;
ALTER TABLE suggested_repeat RENAME CONSTRAINT likeness_claim_id_fkey TO suggested_repeat_claim_id_fkey;
ALTER INDEX likeness_other_id_idx RENAME TO suggested_repeat_other_id_idx;
"""


def upgrade() -> None:
    op.execute(RENAME)
