"""What people decided and did."""

from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    Table,
    Text,
)
from sqlalchemy.dialects.postgresql import JSONB

from claimdesk_db.schema.columns import id_column, metadata, part_of, required, time_of_insert

# Rows are only ever added. `verdict_id` is the suggestion that the reviewer saw, `label` what the rating
# meant in the machine's terms, and `evidence` what the review rested on.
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
