"""Watches, alerts, channels and their outbox. What happened before the upgrade makes no alert."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0013"
down_revision = "0012"

TIME = sa.DateTime(timezone=True)


def _id() -> sa.Column[int]:
    return sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True)


def _part_of(table: str, **options: Any) -> sa.Column[int]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(f"{table}_id", sa.BigInteger, key, nullable=False, **options)


def upgrade() -> None:
    op.create_table(
        "watch",
        _id(),
        _part_of("desk_user"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("arguments", JSONB, nullable=False),
        sa.Column("channel_ids", sa.ARRAY(sa.BigInteger), nullable=False),
        sa.Column("created_at", TIME, nullable=False, server_default=sa.func.now()),
        sa.UniqueConstraint("desk_user_id", "name"),
    )
    op.create_table(
        "alert",
        _id(),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("claim_id", sa.BigInteger, sa.ForeignKey("claim.id", ondelete="CASCADE"), index=True),
        sa.Column("watch_id", sa.BigInteger, sa.ForeignKey("watch.id", ondelete="SET NULL")),
        sa.Column("details", JSONB, nullable=False),
        sa.Column("created_at", TIME, nullable=False, server_default=sa.func.now()),
        sa.Index("alert_age_idx", "created_at"),
        sa.Index("alert_watch_idx", "watch_id", "created_at"),
    )
    op.create_table(
        "inbox",
        _part_of("desk_user", primary_key=True),
        _part_of("alert", primary_key=True, index=True),
        sa.Column("seen", sa.Boolean, nullable=False, server_default="false"),
        sa.Index("inbox_unseen_idx", "desk_user_id", postgresql_where=sa.text("NOT seen")),
    )
    op.create_table("muted_kind", _part_of("desk_user", primary_key=True), sa.Column("kind", sa.Text, primary_key=True))
    op.create_table(
        "channel",
        _id(),
        sa.Column("user_id", sa.BigInteger, sa.ForeignKey("desk_user.id", ondelete="CASCADE"), unique=True),
        sa.Column("name", sa.Text, unique=True),
        sa.Column("medium", sa.Text, nullable=False),
        sa.Column("address", sa.Text, nullable=False),
        sa.Column("secret", sa.Text),
        sa.Column("kinds", sa.ARRAY(sa.Text), nullable=False),
        sa.Column("digest_hour", sa.SmallInteger),
        sa.Column("stopped", sa.Text),
        sa.Column("resting_until", TIME),
        sa.Column("version", sa.BigInteger, nullable=False, server_default="1"),
    )
    op.create_table(
        "delivery",
        _part_of("channel", primary_key=True),
        _part_of("alert", primary_key=True, index=True),
        sa.Column("message_id", sa.Uuid, nullable=False, server_default=sa.func.gen_random_uuid()),
        sa.Column("due", TIME),
        sa.Column("attempts", sa.SmallInteger, nullable=False, server_default="0"),
        sa.Column("error", sa.Text),
        sa.Column("delivered_at", TIME),
        sa.Index("delivery_due_idx", "channel_id", "due", "alert_id", postgresql_where=sa.text("due IS NOT NULL")),
    )
    lookout = op.create_table(
        "lookout",
        sa.Column("id", sa.SmallInteger, primary_key=True, autoincrement=False),
        sa.Column("mark", sa.BigInteger),
        sa.Column("looked_at", TIME),
        sa.Column("sources", JSONB, nullable=False, server_default="{}"),
        sa.CheckConstraint("id = 1", "one_row"),
    )
    op.execute(lookout.insert().values(id=1))
