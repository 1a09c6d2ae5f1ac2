"""Alerts, who wants them, and the outbox from which they are sent."""

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    ForeignKey,
    Index,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

from claimdesk_db.schema.columns import Hash, Time, id_column, metadata, part_of, required, time_of_insert

# A saved filter of the queue. `arguments` are those of the queue's address.
watch = Table(
    "watch",
    metadata,
    id_column(),
    part_of("desk_user"),
    required("name", Text),
    required("arguments", JSONB),
    required("channel_ids", ARRAY(BigInteger)),
    time_of_insert("created_at"),
    UniqueConstraint("desk_user_id", "name"),
)

# It holds no text of a post: that is read from its claim, and is gone when the claim is erased.
alert = Table(
    "alert",
    metadata,
    id_column(),
    required("kind", Text),
    Column("claim_id", BigInteger, ForeignKey("claim.id", ondelete="CASCADE"), index=True),
    Column("watch_id", BigInteger, ForeignKey("watch.id", ondelete="SET NULL")),
    required("details", JSONB),
    time_of_insert("created_at"),
    Index("alert_age_idx", "created_at"),
    Index("alert_watch_idx", "watch_id", "created_at"),
)

# The alerts that a person gets in the desk, and the kinds that they do not want there.
inbox = Table(
    "inbox",
    metadata,
    part_of("desk_user", primary_key=True),
    part_of("alert", primary_key=True, index=True),
    required("seen", Boolean, server_default="false"),
    Index("inbox_unseen_idx", "desk_user_id", postgresql_where=text("NOT seen")),
)
muted_kind = Table(
    "muted_kind", metadata, part_of("desk_user", primary_key=True), Column("kind", Text, primary_key=True)
)

# A person's own e-mail has a `user_id`, and the desk's channels have a `name`. `stopped` says why nothing is sent.
channel = Table(
    "channel",
    metadata,
    id_column(),
    Column("user_id", BigInteger, ForeignKey("desk_user.id", ondelete="CASCADE"), unique=True),
    Column("name", Text, unique=True),
    required("medium", Text),
    required("address", Text),
    Column("secret", Text),
    required("kinds", ARRAY(Text)),
    Column("digest_hour", SmallInteger),
    Column("stopped", Text),
    Column("resting_until", Time),
    required("version", BigInteger, server_default="1"),
)

# The outbox. A delivery is `due` until it has been delivered or has failed for good.
delivery = Table(
    "delivery",
    metadata,
    part_of("channel", primary_key=True),
    part_of("alert", primary_key=True, index=True),
    required("message_id", Hash, server_default=func.gen_random_uuid()),
    Column("due", Time),
    required("attempts", SmallInteger, server_default="0"),
    Column("error", Text),
    Column("delivered_at", Time),
    Index("delivery_due_idx", "channel_id", "due", "alert_id", postgresql_where=text("due IS NOT NULL")),
)

# One row. Changes have been looked at up to the transaction `mark`. `sources` has what is known of the stopped ones.
lookout = Table(
    "lookout",
    metadata,
    Column("id", SmallInteger, primary_key=True, autoincrement=False),
    Column("mark", BigInteger),
    Column("looked_at", Time),
    required("sources", JSONB, server_default="{}"),
    CheckConstraint("id = 1", "one_row"),
)
