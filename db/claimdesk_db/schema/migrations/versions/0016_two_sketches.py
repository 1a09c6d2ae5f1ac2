"""English claims are compared by the quick model's vectors on every desk, and claims in other languages have none."""

from alembic import op

revision = "0016"
down_revision = "0015"

# A desk with other languages kept only multilingual sketches. Its workers make both kinds anew.
RENEWAL = """
WITH removed AS (DELETE FROM sketch WHERE model = 'multilingual' RETURNING claim_id)
INSERT INTO job (stage, subject, priority, cost) SELECT 'matching', claim_id, -1, 1 FROM removed ORDER BY claim_id
ON CONFLICT DO NOTHING
"""
OTHER_LANGUAGES = """
UPDATE embedding SET vector = NULL FROM claim WHERE id = claim_id AND language <> 'en' AND multilingual IS NOT NULL
"""


def upgrade() -> None:
    op.execute(RENEWAL)
    op.drop_constraint("sketch_claim_id_key", "sketch")
    op.create_unique_constraint(None, "sketch", ["claim_id", "model"])
    op.alter_column("embedding", "vector", nullable=True)
    op.execute(OTHER_LANGUAGES)
