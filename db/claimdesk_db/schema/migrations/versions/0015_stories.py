"""Stories take the place of suggested repeats, and of claims in the queue.

Each claim begins a story, with the repeats that people marked. The workers then group those of the last 30 days.
`migrate` writes the stories' own rows.
"""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

RANK = (
    "date_part('epoch', seen_at - '2026-01-01 00:00:00+00:00'::timestamptz) / 86400"
    " + 4 * priority * topic_weight + 1 * watched::int + log(greatest(authors, 1)::float)"
    " + least(log(greatest(recent_authors::float / greatest(earlier_authors, 1), 1)), 1)"
)
THIS_TRANSACTION = sa.text("((pg_current_xact_id())::text)::bigint")
# An earlier wording stays in its story whatever is undone. Older claims, and those that people handled, stay put.
MEMBERS = """
INSERT INTO story_claim (claim_id, story_id, placed, home_id)
SELECT id, coalesce(repeat_of, id),
    seen_at < now() - interval '30 days' OR claim.state <> 'open'
        OR EXISTS (SELECT FROM event WHERE event.claim_id = claim.id),
    CASE WHEN NOT reworded THEN id END
FROM claim LEFT JOIN repeat_mark ON repeat_mark.claim_id = claim.id
"""
# The handled claims come first, so that the others can join their stories.
JOBS = """
INSERT INTO job (stage, subject, priority, cost)
SELECT 'matching', id, -1, 1 FROM claim JOIN story_claim ON claim_id = id
WHERE seen_at >= now() - interval '30 days' ORDER BY placed DESC, id
ON CONFLICT DO NOTHING
"""


def upgrade() -> None:
    _create_story()
    op.create_table(
        "story_claim",
        sa.Column("claim_id", sa.BigInteger, sa.ForeignKey("claim.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("story_id", sa.BigInteger, nullable=False),
        sa.Column("placed", sa.Boolean, server_default="false", nullable=False),
        sa.Column("opposite", sa.Boolean, server_default="false", nullable=False),
        sa.Column("repost_key", sa.Uuid(as_uuid=False)),
        sa.Column("home_id", sa.BigInteger),
    )
    op.create_index("story_claim_order_idx", "story_claim", ["story_id", "claim_id"])
    reposts = "repost_key IS NOT NULL"
    op.create_index("story_claim_repost_idx", "story_claim", ["repost_key", "claim_id"], postgresql_where=reposts)
    op.create_table(
        "sketch",
        sa.Column("position", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column(
            "claim_id", sa.BigInteger, sa.ForeignKey("claim.id", ondelete="CASCADE"), nullable=False, unique=True
        ),
        sa.Column("model", sa.Text, nullable=False),
        sa.Column("bits", sa.LargeBinary, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False),
    )
    op.execute(MEMBERS)
    op.execute(JOBS)

    op.drop_table("suggested_repeat")
    op.drop_column("embedding", "written")
    op.add_column("embedding", sa.Column("multilingual", sa.LargeBinary))
    op.create_index("factcheck_own_idx", "factcheck", ["claim_id"], postgresql_where="claim_id IS NOT NULL")
    op.add_column("dismissal", sa.Column("authors", sa.Integer, server_default="1", nullable=False))

    op.drop_column("claim", "rank")  # and with it the indexes that hold it
    op.drop_column("claim", "topic_weight")
    op.drop_index("claim_words_idx")
    op.create_index("claim_words_idx", "claim", ["words"], postgresql_using="gin")
    op.create_index("claim_handled_idx", "claim", ["state", "id"], postgresql_where="state <> 'open'")
    op.create_index("claim_assigned_idx", "claim", ["assignee_id"], postgresql_where="assignee_id IS NOT NULL")
    op.create_index("claim_published_idx", "claim", ["id"], postgresql_where="published_id IS NOT NULL")

    op.execute("DELETE FROM reading")
    op.alter_column("reading", "newest_claim_id", new_column_name="newest_id")
    op.alter_column("reading", "claim_ids", new_column_name="ids")
    op.add_column("reading", sa.Column("expires_at", sa.DateTime(timezone=True), index=True))


def _create_story() -> None:
    counts = ("claims", "appearances", "authors", "recent_authors", "earlier_authors", "counted")
    op.create_table(
        "story",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("lead_id", sa.BigInteger, nullable=False),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("assignee_id", sa.BigInteger),
        *(sa.Column(name, sa.Integer, nullable=False) for name in counts),
        sa.Column("seen_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("priority", sa.Double, nullable=False),
        sa.Column("topic", sa.Text),
        sa.Column("topic_weight", sa.Double, nullable=False),
        sa.Column("watched", sa.Boolean, nullable=False),
        sa.Column("placed", sa.Boolean, nullable=False),
        sa.Column("facets", sa.ARRAY(sa.Text), nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("first_revision_id", sa.BigInteger),
        sa.Column("dismissed_authors", sa.Integer),
        sa.Column("offered_again", sa.Boolean, server_default="false", nullable=False),
        sa.Column("changed", sa.BigInteger, server_default=THIS_TRANSACTION, nullable=False, index=True),
        sa.Column("rank", sa.Double, sa.Computed(RANK, persisted=True), nullable=False),
    )
    op.create_index("story_rank_idx", "story", ["rank", "id", "seen_at"])
    op.create_index("story_facets_idx", "story", ["facets"], postgresql_using="gin")
    op.create_index("story_rising_idx", "story", ["seen_at"], postgresql_where="recent_authors >= 3")
