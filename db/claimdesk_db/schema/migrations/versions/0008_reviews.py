"""A review holds all that is published of it, unsaved work is a draft, and a repeat remembers what to restore."""

from hashlib import sha256
from itertools import groupby
from typing import Any

import orjson
import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0008"
down_revision = "0007"

FILL = """
INSERT INTO newsroom (id, publisher, ratings)
    SELECT 1, publisher, ratings FROM (SELECT) AS one LEFT JOIN deployment ON true;

UPDATE event SET details = details || jsonb_build_object('publisher', coalesce(publisher, 'Claimdesk'))
    FROM newsroom WHERE kind = 'approved';

INSERT INTO repeat_mark (claim_id, of_id, state, reworded)
    SELECT claim.id, coalesce(parent.id, claim.repeat_of),
        CASE WHEN claim.review_id IS NOT NULL THEN CASE standing.kind WHEN 'returned' THEN 'returned' ELSE 'draft' END
            WHEN standing.kind = 'dismissed' THEN 'dismissed' ELSE 'open' END,
        coalesce(marking.kind = 'reworded', false)
    FROM claim
    LEFT JOIN LATERAL (
        SELECT kind, (details ->> 'other')::bigint AS other FROM event
        WHERE claim_id = claim.id AND kind IN ('repeats', 'reworded') ORDER BY id DESC LIMIT 1
    ) AS marking ON true
    LEFT JOIN LATERAL (
        SELECT kind FROM event
        WHERE claim_id = claim.id AND kind IN ('dismissed', 'restored', 'reviewed', 'returned', 'separated')
        ORDER BY id DESC LIMIT 1
    ) AS standing ON true
    LEFT JOIN claim AS parent ON parent.id = marking.other AND parent.repeat_of = claim.repeat_of
    WHERE claim.repeat_of IS NOT NULL;

WITH released AS (
    UPDATE claim SET assignee_id = NULL, changed = DEFAULT FROM desk_user
    WHERE desk_user.id = assignee_id AND revoked AND state <> 'published' RETURNING claim.id, desk_user.id AS user_id
)
INSERT INTO event (claim_id, user_id, kind, details) SELECT id, user_id, 'unassigned', '{}' FROM released;
"""

# A claim's `error` is read from its job, so a program that follows the changes must hear when that fails or is retried.
FAILURE_IS_A_CHANGE = """
CREATE FUNCTION failure_is_a_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE claim SET changed = DEFAULT WHERE id = NEW.subject;
    RETURN NULL;
END $$;
CREATE TRIGGER failure_is_a_change AFTER UPDATE OF due ON job FOR EACH ROW
    WHEN (NEW.stage = 'verification' AND (OLD.due IS NULL) <> (NEW.due IS NULL)) EXECUTE FUNCTION failure_is_a_change();
"""

CHOICES = """
SELECT event.claim_id, event.user_id, kind, details, review_id, rating, rationale, url,
    CASE WHEN review_id IS DISTINCT FROM published_id THEN correction END AS correction
FROM event JOIN claim ON claim.id = event.claim_id LEFT JOIN review ON review.id = review_id
WHERE kind IN ('cited', 'rejected', 'cleared', 'reviewed') ORDER BY event.claim_id, event.id
"""


def upgrade() -> None:
    _change_tables()
    op.execute("ALTER TABLE event DISABLE TRIGGER only_added_to; ALTER TABLE review DISABLE TRIGGER only_added_to")
    op.execute(FILL)
    for _, events in groupby(op.get_bind().execute(sa.text(CHOICES)).all(), lambda event: event.claim_id):
        _move_choices(list(events))
    op.execute("ALTER TABLE event ENABLE TRIGGER only_added_to; ALTER TABLE review ENABLE TRIGGER only_added_to")
    op.drop_column("deployment", "publisher")
    op.drop_column("deployment", "ratings")
    op.execute(FAILURE_IS_A_CHANGE)


def _change_tables() -> None:
    for name in ("claimant", "claimant_kind", "first_appearance"):
        op.add_column("review", sa.Column(name, sa.Text))
    op.add_column("review", sa.Column("claim_date", sa.Date))
    for name in ("links", "rejected"):
        op.add_column("review", sa.Column(name, sa.ARRAY(sa.Text), server_default="{}", nullable=False))
    op.create_table(
        "draft",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("user_id", sa.BigInteger, sa.ForeignKey("desk_user.id"), nullable=False, index=True),
        sa.Column("claim_id", sa.BigInteger, nullable=False, index=True),
        sa.Column("part", sa.Text, nullable=False),
        sa.Column("page", sa.Text, nullable=False),
        sa.Column("content", JSONB, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), server_default=sa.func.now(), nullable=False),
    )
    op.create_table(
        "repeat_mark",
        sa.Column("claim_id", sa.BigInteger, sa.ForeignKey("claim.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("of_id", sa.BigInteger, sa.ForeignKey("claim.id"), nullable=False, index=True),
        sa.Column("state", sa.Text, nullable=False),
        sa.Column("reworded", sa.Boolean, nullable=False),
    )
    op.create_table(
        "newsroom",
        sa.Column("id", sa.SmallInteger, primary_key=True, autoincrement=False),
        sa.Column("publisher", sa.Text),
        sa.Column("ratings", JSONB),
        sa.Column("public_pages", sa.Boolean, server_default="false", nullable=False),
        sa.Column("version", sa.Integer, server_default="0", nullable=False),
        sa.CheckConstraint("id = 1", "one_row"),
    )


def _move_choices(events: list[sa.Row[Any]]) -> None:
    """Choices of evidence were a claim's events. Those that no review has taken in become their makers' drafts."""
    added: dict[str, Any] = {}
    rejected: set[str] = set()
    unsaved: set[int] = set()
    for event in events:
        if event.kind == "reviewed":
            unsaved.clear()
            if rejected:
                noting = sa.text("UPDATE review SET rejected = :keys WHERE id = :id")
                op.get_bind().execute(noting, {"keys": sorted(rejected), "id": event.details["review"]})
            continue
        key = sha256(orjson.dumps([event.details[name] for name in ("title", "text", "url")])).hexdigest()[:16]
        unsaved.add(event.user_id)
        added.pop(key, None)
        rejected.discard(key)
        if event.kind == "cited":
            added[key] = event.details
        elif event.kind == "rejected":
            rejected.add(key)

    last = events[-1]
    content = {name: getattr(last, name) or "" for name in ("rating", "rationale", "url", "correction")}
    content |= {"added": list(added.values()), "rejected": sorted(rejected), "revises": last.review_id}
    keeping = sa.text(
        "INSERT INTO draft (user_id, claim_id, part, page, content) VALUES (:user, :claim, 'review', '', :content)"
    ).bindparams(sa.bindparam("content", type_=JSONB))
    for user_id in unsaved:
        op.get_bind().execute(keeping, {"user": user_id, "claim": last.claim_id, "content": content})
