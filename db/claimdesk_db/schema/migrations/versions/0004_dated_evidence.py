"""Evidence has a date and a provider. A verdict keeps its arithmetic."""

from alembic import op

revision = "0004"
down_revision = "0003"

# A default fills the stored rows without rewriting them.
CHANGES = """
ALTER TABLE evidence ADD COLUMN date date, ADD COLUMN provider text DEFAULT 'corpus';
ALTER TABLE evidence ALTER COLUMN provider DROP DEFAULT;
ALTER TABLE verdict ADD COLUMN working text;
"""


def upgrade() -> None:
    op.execute(CHANGES)
