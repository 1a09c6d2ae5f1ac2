"""What people decided and did."""

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    ForeignKey,
    Integer,
    SmallInteger,
    Table,
    Text,
)
from sqlalchemy.dialects.postgresql import JSONB

from claimdesk_db.schema.columns import id_column, metadata, part_of, required, time_of_insert

# Rows are only ever added. `verdict_id` is the suggestion that the reviewer saw, `label` what the rating
# meant in the machine's terms, `evidence` what the review rested on, and `rejected` the keys of what it left out.
review = Table(
    "review",
    metadata,
    id_column(),
    required("claim_id", BigInteger, ForeignKey("claim.id"), index=True),
    required("user_id", BigInteger, ForeignKey("desk_user.id")),
    Column("verdict_id", BigInteger, ForeignKey("verdict.id")),
    required("rating", Text),
    required("rationale", Text),
    time_of_insert("created_at"),
    Column("label", Text),
    Column("url", Text),
    Column("correction", Text),
    required("evidence", JSONB, server_default="[]"),
    required("rejected", ARRAY(Text), server_default="{}"),
    Column("claimant", Text),
    Column("claimant_kind", Text),
    Column("claim_date", Date),
    Column("first_appearance", Text),
    required("links", ARRAY(Text), server_default="{}"),
)

# What people did to a claim. Rows are only ever added.
event = Table(
    "event",
    metadata,
    id_column(),
    part_of("claim", index=True),
    required("user_id", BigInteger, ForeignKey("desk_user.id")),
    required("kind", Text),
    required("details", JSONB),
    time_of_insert("created_at"),
)

# Unsaved work. `claim_id` is no foreign key, since what a person typed outlives an erased claim.
draft = Table(
    "draft",
    metadata,
    id_column(),
    required("user_id", BigInteger, ForeignKey("desk_user.id"), index=True),
    required("claim_id", BigInteger, index=True),
    required("part", Text),
    required("page", Text),
    required("content", JSONB),
    time_of_insert("created_at"),
)

# Every repeat has one. `of_id` is the claim that the person named, and `state` the one to come back to.
repeat_mark = Table(
    "repeat_mark",
    metadata,
    part_of("claim", primary_key=True),
    required("of_id", BigInteger, ForeignKey("claim.id"), index=True),
    required("state", Text),
    required("reworded", Boolean),
)

# One row: what the editors chose. Null stands for the default, and each change raises `version`.
newsroom = Table(
    "newsroom",
    metadata,
    Column("id", SmallInteger, primary_key=True, autoincrement=False),
    Column("publisher", Text),
    Column("ratings", JSONB),
    required("public_pages", Boolean, server_default="false"),
    required("version", Integer, server_default="0"),
    CheckConstraint("id = 1", "one_row"),
)
