"""Priority, topics and speakers, and keys under which case and closing punctuation do not tell claims apart."""

from hashlib import blake2b

import orjson
import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

from claimdesk.language.wording import comparable

revision = "0005"
down_revision = "0004"

RANK = (
    "date_part('epoch', seen_at - '2026-01-01 00:00:00+00:00'::timestamptz) / 86400"
    " + 4 * priority * topic_weight + 1 * watched::int + log(greatest(appearances, 1)::float)"
)
SURNAME = "lower(right(substring(claimant from '[^ @]*$'), 100))"
BATCH = 10_000

# A pronoun names nobody.
FIRST_APPEARANCES = """
CREATE TEMPORARY TABLE first_appearance ON COMMIT DROP AS
SELECT DISTINCT ON (claim_id) claim_id, document_key, time, stance,
    CASE WHEN lower(claimant) NOT IN ('he', 'she', 'it', 'they') THEN claimant END AS claimant
FROM appearance JOIN revision ON revision.id = revision_id
ORDER BY claim_id, revision_id, start
"""
WORDINGS = """
SELECT id, text, needs_context, replace(document_key::text, '-', '') AS document_key, first_appearance.claimant
FROM claim LEFT JOIN first_appearance ON claim_id = id
WHERE NOT needs_context OR document_key IS NOT NULL
"""
# Stored claims that now share a key all stay. New appearances go to the one that the desk did most with.
KEEPERS = """
CREATE TEMPORARY TABLE keeper ON COMMIT DROP AS
SELECT DISTINCT ON (new_key.key) id, new_key.key FROM new_key JOIN claim USING (id)
ORDER BY new_key.key, published_id IS NULL, review_id IS NULL, assignee_id IS NULL, state = 'open', appearances DESC, id
"""
# No model has given a stored claim a priority. Half its check-worthiness keeps it below new claims that matter.
FILL = """
UPDATE claim SET
    key = coalesce(keeper.key, claim.key),
    priority = claim.checkworthy / 2,
    time = first_appearance.time,
    claimant = CASE WHEN stance = 'asserts' THEN first_appearance.claimant END
FROM claim AS stored LEFT JOIN keeper USING (id) LEFT JOIN first_appearance ON claim_id = stored.id
WHERE stored.id = claim.id
"""


def upgrade() -> None:
    op.drop_column("claim", "rank")  # and with it the indexes that hold it
    op.add_column("claim", sa.Column("priority", sa.Double(), server_default="0.5", nullable=False))
    op.add_column("claim", sa.Column("topic", sa.Text()))
    op.add_column("claim", sa.Column("topic_weight", sa.Double(), server_default="1", nullable=False))
    op.add_column("claim", sa.Column("watched", sa.Boolean(), server_default="false", nullable=False))
    op.add_column("claim", sa.Column("time", sa.DateTime(timezone=True)))
    op.add_column("claim", sa.Column("claimant", sa.Text()))
    op.execute(FIRST_APPEARANCES)
    _make_new_keys()
    op.execute(KEEPERS)
    op.execute(FILL)

    op.add_column("claim", sa.Column("rank", sa.Double(), sa.Computed(RANK, persisted=True), nullable=False))
    op.create_index("claim_rank_idx", "claim", ["rank", "id", "state", "label", "seen_at", "topic"])
    handled, assigned = sa.text("state <> 'open'"), sa.text("assignee_id IS NOT NULL")
    op.create_index("claim_handled_idx", "claim", ["state", "rank", "id", "label", "seen_at"], postgresql_where=handled)
    op.create_index("claim_assigned_idx", "claim", ["assignee_id", "rank", "id"], postgresql_where=assigned)

    op.add_column("revision", sa.Column("cues", postgresql.JSONB()))
    op.add_column("appearance", sa.Column("cue_seconds", sa.Double()))
    op.add_column("appearance", sa.Column("surname", sa.Text(), sa.Computed(SURNAME, persisted=True)))
    op.create_index("appearance_surname_idx", "appearance", ["surname"], postgresql_where="surname IS NOT NULL")
    op.create_table(
        "topic_weight",
        sa.Column("topic", sa.Text(), primary_key=True),
        sa.Column("weight", sa.Double(), nullable=False),
    )
    op.create_table("watched_speaker", sa.Column("name", sa.Text(), primary_key=True))


def _make_new_keys() -> None:
    op.execute("CREATE TEMPORARY TABLE new_key (id bigint, key uuid) ON COMMIT DROP")
    connection = op.get_bind()
    adding = sa.text("INSERT INTO new_key SELECT * FROM unnest(CAST(:ids AS bigint[]), CAST(:keys AS uuid[]))")
    for rows in connection.execute(sa.text(WORDINGS).execution_options(yield_per=BATCH)).partitions(BATCH):
        keys = []
        for row in rows:
            owner = [row.document_key, row.claimant] if row.needs_context else []
            keys.append(blake2b(orjson.dumps(["wording", comparable(row.text), *owner]), digest_size=16).hexdigest())
        connection.execute(adding, {"ids": [row.id for row in rows], "keys": keys})
