"""Evidence has a date and a provider."""

from alembic import op

revision = "0004"
down_revision = "0003"

# A default fills the stored rows without rewriting them.
CHANGES = """
ALTER TABLE evidence ADD COLUMN date date, ADD COLUMN provider text DEFAULT 'corpus';
ALTER TABLE evidence ALTER COLUMN provider DROP DEFAULT;
"""


def upgrade() -> None:
    op.execute(CHANGES)
