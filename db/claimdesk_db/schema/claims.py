"""Claims, and their appearances in documents."""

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

from claimdesk_db.schema.columns import Hash, Time, id_column, last_change, metadata, part_of, required, time_of_insert

USUAL_WEIGHT = 1.0

# `verdict_id` and `review_id` point at the latest of each, and `label` is that verdict's.
# `appearances`, `sources`, `seen_at` and `watched` take in the claim's repeats.
# `time`, `claimant` and `language` are those of its first appearance.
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
    required("priority", Double, server_default="0.5"),
    Column("topic", Text),
    required("watched", Boolean, server_default="false"),
    Column("time", Time),
    Column("claimant", Text),
    required("language", Text, server_default="en"),
    required(
        "words", TSVECTOR, Computed("to_tsvector('every_word', searchable(text)) || acronyms(text)", persisted=True)
    ),
    Index("claim_handled_idx", "state", "id", postgresql_where=text("state <> 'open'")),
    Index("claim_assigned_idx", "assignee_id", postgresql_where=text("assignee_id IS NOT NULL")),
    Index("claim_published_idx", "id", postgresql_where=text("published_id IS NOT NULL")),
    Index("claim_repeats_idx", "repeat_of", postgresql_where=text("repeat_of IS NOT NULL")),
    Index("claim_changed_idx", "changed", "id"),
    Index("claim_words_idx", "words", postgresql_using="gin"),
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
    Column("cue_seconds", Double),
    # Claimants are looked up by their last word, since "Quill" and "Senator Mara Quill" may be one person.
    Column("surname", Text, Computed("lower(right(substring(claimant from '[^ @]*$'), 100))", persisted=True)),
    Index("appearance_order_idx", "claim_id", "revision_id"),
    Index("appearance_surname_idx", "surname", postgresql_where=text("surname IS NOT NULL")),
)

# A topic without a row has the usual weight.
topic_weight = Table(
    "topic_weight",
    metadata,
    Column("topic", Text, primary_key=True),
    required("weight", Double),
)

watched_speaker = Table("watched_speaker", metadata, Column("name", Text, primary_key=True))
