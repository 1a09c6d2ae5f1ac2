"""Claims, and their appearances in documents."""

from datetime import UTC, datetime

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    Column,
    Computed,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    text,
)
from sqlalchemy.dialects.postgresql import TSVECTOR

from claimdesk_db.schema.columns import Hash, id_column, last_change, metadata, part_of, required, time_of_insert

RANK_ORIGIN = datetime(2026, 1, 1, tzinfo=UTC)

# `verdict_id` and `review_id` point at the latest of each, and `label` is that verdict's.
# `appearances`, `sources` and `seen_at` take in the claim's repeats.
claim = Table(
    "claim",
    metadata,
    id_column(),
    required("key", Hash, unique=True),
    required("text", Text),
    required("factual", Double),
    required("checkworthy", Double),
    required("needs_context", Boolean),
    Column("verdict_id", BigInteger, ForeignKey("verdict.id", use_alter=True), index=True),
    Column("review_id", BigInteger, ForeignKey("review.id", use_alter=True)),
    time_of_insert("created_at"),
    Column("label", Text),
    required("state", Text, server_default="open"),
    Column("published_id", BigInteger, ForeignKey("review.id", use_alter=True)),
    Column("repeat_of", BigInteger, ForeignKey("claim.id")),
    Column("assignee_id", BigInteger, ForeignKey("desk_user.id")),
    required("appearances", Integer, server_default="0"),
    required("sources", ARRAY(Text), server_default="{}"),
    time_of_insert("seen_at"),
    last_change(),
    # Ten times the appearances, or a certain check-worthiness against none, are each worth a day of recency.
    # So the order needs no refreshing as time passes.
    required(
        "rank",
        Double,
        Computed(
            f"date_part('epoch', seen_at - '{RANK_ORIGIN}'::timestamptz) / 86400"
            " + checkworthy + log(greatest(appearances, 1)::float)",
            persisted=True,
        ),
    ),
    required("words", TSVECTOR, Computed("to_tsvector('english', text)", persisted=True)),
    # The trailing columns let a filter pass over claims without reading them.
    Index("claim_rank_idx", "rank", "id", "state", "label", "seen_at"),
    Index("claim_handled_idx", "state", "rank", "id", "label", "seen_at", postgresql_where=text("state <> 'open'")),
    Index("claim_assigned_idx", "assignee_id", "rank", "id", postgresql_where=text("assignee_id IS NOT NULL")),
    Index("claim_repeats_idx", "repeat_of", postgresql_where=text("repeat_of IS NOT NULL")),
    Index("claim_changed_idx", "changed", "id"),
    Index("claim_words_idx", "words", "sources", postgresql_using="gin"),
)

# So that a program which follows the changes learns of a claim's end.
erased_claim = Table(
    "erased_claim",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    last_change(),
    time_of_insert("created_at"),
    Index("erased_claim_changed_idx", "changed", "id"),
)

appearance = Table(
    "appearance",
    metadata,
    part_of("revision", primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("end", Integer, primary_key=True),
    part_of("claim"),
    required("stance", Text),
    Column("claimant", Text),
    Column("as_written", Text),
    Column("quotation", ARRAY(Integer)),
    Index("appearance_order_idx", "claim_id", "revision_id"),
)
