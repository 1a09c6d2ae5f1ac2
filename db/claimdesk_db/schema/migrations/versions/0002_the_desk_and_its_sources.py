"""The review desk, earlier fact-checks and live sources."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0002"
down_revision = "0001"

FILL = """
UPDATE claim SET
    label = (SELECT label FROM verdict WHERE id = claim.verdict_id),
    state = CASE WHEN review_id IS NULL THEN 'open' ELSE 'draft' END,
    (appearances, sources, seen_at) = (
        SELECT count(*), coalesce(array_agg(DISTINCT left(source, 200)), '{}'),
            coalesce(max(received_at), claim.created_at)
        FROM appearance
        JOIN revision ON revision.id = revision_id
        JOIN document ON document.key = document_key AND document.digest = revision.digest
        WHERE claim_id = claim.id
    );
INSERT INTO source (name, documents, last_item_at)
    SELECT left(source, 200), count(*), max(received_at) FROM revision GROUP BY 1;
UPDATE desk_user SET role = 'editor' WHERE id = (SELECT min(id) FROM desk_user);
UPDATE review SET label = CASE rating
    WHEN 'True' THEN 'SUPPORTED' WHEN 'Mostly true' THEN 'SUPPORTED'
    WHEN 'False' THEN 'REFUTED' WHEN 'Unverifiable' THEN 'UNSURE' END;
INSERT INTO event (claim_id, user_id, kind, details, created_at)
    SELECT claim_id, user_id, 'reviewed', jsonb_build_object('review', id), created_at FROM review ORDER BY id;
"""

# An erased claim takes its events with it, which is a deletion from within another trigger.
ONLY_ADDED_TO = """
CREATE FUNCTION only_added_to() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'The history is only ever added to.';
END $$;
CREATE TRIGGER only_added_to BEFORE UPDATE OR DELETE ON review
    FOR EACH ROW EXECUTE FUNCTION only_added_to();
CREATE TRIGGER only_added_to BEFORE UPDATE OR DELETE ON event
    FOR EACH ROW WHEN (pg_trigger_depth() = 0) EXECUTE FUNCTION only_added_to();
"""


def upgrade() -> None:
    op.create_table(
        "erased_claim",
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column(
            "changed", sa.BigInteger(), server_default=sa.text("((pg_current_xact_id())::text)::bigint"), nullable=False
        ),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("erased_claim_changed_idx", "erased_claim", ["changed", "id"])
    op.create_table(
        "factcheck",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("key", sa.Uuid(as_uuid=False), nullable=False),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("claim", sa.Text(), nullable=False),
        sa.Column("given_id", sa.Text(), nullable=True),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("url", sa.Text(), nullable=True),
        sa.Column("rating", sa.Text(), nullable=True),
        sa.Column("publisher", sa.Text(), nullable=True),
        sa.Column("claimant", sa.Text(), nullable=True),
        sa.Column("date", sa.Text(), nullable=True),
        sa.Column("claim_id", sa.BigInteger(), nullable=True),
        sa.Column("vector", sa.LargeBinary(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("key"),
    )
    op.create_index("factcheck_version_idx", "factcheck", ["version"])
    op.create_table(
        "source",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("documents", sa.BigInteger(), server_default="0", nullable=False),
        sa.Column("last_item_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("kind", sa.Text(), nullable=True),
        sa.Column("options", postgresql.JSONB(), nullable=True),
        sa.Column("cursor", postgresql.JSONB(), nullable=True),
        sa.Column("holder", sa.Uuid(as_uuid=False), nullable=True),
        sa.Column("held_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("gap", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "tally",
        sa.Column("minute", sa.DateTime(timezone=True), nullable=False),
        sa.Column("measure", sa.Text(), nullable=False),
        sa.Column("writer", sa.Integer(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("minute", "measure", "writer"),
    )
    op.create_table(
        "alias",
        sa.Column("key", sa.Uuid(as_uuid=False), nullable=False),
        sa.Column("document_key", sa.Uuid(as_uuid=False), nullable=False),
        sa.ForeignKeyConstraint(["document_key"], ["document.key"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_index("alias_document_key_idx", "alias", ["document_key"])
    op.create_table(
        "api_token",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("desk_user_id", sa.BigInteger(), nullable=False),
        sa.Column("purpose", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(["desk_user_id"], ["desk_user.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("token_hash"),
    )
    op.create_table(
        "embedding",
        sa.Column("claim_id", sa.BigInteger(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("factchecks_version", sa.BigInteger(), nullable=False),
        sa.Column(
            "written", sa.BigInteger(), server_default=sa.text("((pg_current_xact_id())::text)::bigint"), nullable=False
        ),
        sa.ForeignKeyConstraint(["claim_id"], ["claim.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("claim_id"),
    )
    op.create_index("embedding_written_idx", "embedding", ["written"])
    op.create_table(
        "event",
        sa.Column("id", sa.BigInteger(), sa.Identity(always=False), nullable=False),
        sa.Column("claim_id", sa.BigInteger(), nullable=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("details", postgresql.JSONB(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False),
        sa.ForeignKeyConstraint(["claim_id"], ["claim.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["user_id"], ["desk_user.id"]),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("event_claim_id_idx", "event", ["claim_id"])
    op.create_table(
        "likeness",
        sa.Column("claim_id", sa.BigInteger(), nullable=False),
        sa.Column("other_id", sa.BigInteger(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["claim_id"], ["claim.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("claim_id", "other_id"),
    )
    op.create_index("likeness_other_id_idx", "likeness", ["other_id"])
    op.create_table(
        "match",
        sa.Column("claim_id", sa.BigInteger(), nullable=False),
        sa.Column("factcheck_id", sa.BigInteger(), nullable=False),
        sa.Column("score", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["claim_id"], ["claim.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["factcheck_id"], ["factcheck.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("claim_id", "factcheck_id"),
    )
    op.drop_index("appearance_claim_id_idx", table_name="appearance")
    op.create_index("appearance_order_idx", "appearance", ["claim_id", "revision_id"])
    op.add_column("claim", sa.Column("label", sa.Text(), nullable=True))
    op.add_column("claim", sa.Column("state", sa.Text(), server_default="open", nullable=False))
    op.add_column("claim", sa.Column("published_id", sa.BigInteger(), nullable=True))
    op.add_column("claim", sa.Column("repeat_of", sa.BigInteger(), nullable=True))
    op.add_column("claim", sa.Column("assignee_id", sa.BigInteger(), nullable=True))
    op.add_column("claim", sa.Column("appearances", sa.Integer(), server_default="0", nullable=False))
    op.add_column("claim", sa.Column("sources", sa.ARRAY(sa.Text()), server_default="{}", nullable=False))
    op.add_column(
        "claim", sa.Column("seen_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False)
    )
    op.add_column(
        "claim",
        sa.Column(
            "changed", sa.BigInteger(), server_default=sa.text("((pg_current_xact_id())::text)::bigint"), nullable=False
        ),
    )
    op.add_column(
        "claim",
        sa.Column(
            "rank",
            sa.Double(),
            sa.Computed(
                "date_part('epoch', seen_at - '2026-01-01 00:00+00'::timestamptz) / 86400"
                " + checkworthy + log(greatest(appearances, 1)::float)",
                persisted=True,
            ),
            nullable=False,
        ),
    )
    op.add_column(
        "claim",
        sa.Column(
            "words", postgresql.TSVECTOR(), sa.Computed("to_tsvector('english', text)", persisted=True), nullable=False
        ),
    )
    op.drop_index("claim_rank_idx", table_name="claim")
    op.create_index("claim_rank_idx", "claim", ["rank", "id", "state", "label", "seen_at"])
    op.drop_index("claim_words_idx", table_name="claim")
    op.create_index("claim_words_idx", "claim", ["words", "sources"], postgresql_using="gin")
    op.create_index(
        "claim_assigned_idx",
        "claim",
        ["assignee_id", "rank", "id"],
        postgresql_where=sa.text("assignee_id IS NOT NULL"),
    )
    op.create_index("claim_changed_idx", "claim", ["changed", "id"])
    op.create_index(
        "claim_handled_idx",
        "claim",
        ["state", "rank", "id", "label", "seen_at"],
        postgresql_where=sa.text("state <> 'open'"),
    )
    op.create_index("claim_repeats_idx", "claim", ["repeat_of"], postgresql_where=sa.text("repeat_of IS NOT NULL"))
    op.create_foreign_key("claim_published_id_fkey", "claim", "review", ["published_id"], ["id"])
    op.create_foreign_key("claim_repeat_of_fkey", "claim", "claim", ["repeat_of"], ["id"])
    op.create_foreign_key("claim_assignee_id_fkey", "claim", "desk_user", ["assignee_id"], ["id"])
    op.add_column("deployment", sa.Column("factchecks_version", sa.BigInteger(), server_default="0", nullable=False))
    op.add_column("deployment", sa.Column("publisher", sa.Text(), nullable=True))
    op.add_column("deployment", sa.Column("ratings", postgresql.JSONB(), nullable=True))
    op.add_column("desk_user", sa.Column("role", sa.Text(), server_default="checker", nullable=False))
    op.add_column("desk_user", sa.Column("revoked", sa.Boolean(), server_default="false", nullable=False))
    op.add_column(
        "job", sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False)
    )
    op.add_column("review", sa.Column("label", sa.Text(), nullable=True))
    op.add_column("review", sa.Column("url", sa.Text(), nullable=True))
    op.add_column("review", sa.Column("correction", sa.Text(), nullable=True))
    op.add_column("review", sa.Column("evidence", postgresql.JSONB(), server_default="[]", nullable=False))
    op.create_index(
        "revision_account_idx",
        "revision",
        ["author"],
        postgresql_where=sa.text("author LIKE 'did:%' AND length(author) < 300"),
    )
    op.execute(FILL)
    op.execute(ONLY_ADDED_TO)
