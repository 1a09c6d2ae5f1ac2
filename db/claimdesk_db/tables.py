"""The tables. A change here needs a migration; a test compares the two."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Computed,
    DateTime,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    Uuid,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB, TSVECTOR

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
        "ck": "%(table_name)s_%(constraint_name)s",
    }
)

RANK_ORIGIN = datetime(2026, 1, 1, tzinfo=UTC)


class _Hex(TypeDecorator[str]):
    """Sixteen bytes, stored as a UUID and read back as `identity` writes them."""

    impl = Uuid(as_uuid=False)
    cache_ok = True

    def process_result_value(self, value: str | None, dialect: object) -> str | None:
        return value and value.replace("-", "")


Hash = _Hex()
Time = DateTime(timezone=True)
# The writing transaction's number. Unlike a sequence or a clock, it lets a reader know that nothing older is to come.
THIS_TRANSACTION = text("((pg_current_xact_id())::text)::bigint")


def _id() -> Column[int]:
    return Column("id", BigInteger, Identity(), primary_key=True)


def _required(name: str, *arguments: Any, **options: Any) -> Column[Any]:
    return Column(name, *arguments, nullable=False, **options)


def _now(name: str) -> Column[Any]:
    return _required(name, Time, server_default=func.now())


def _changed() -> Column[Any]:
    return _required("changed", BigInteger, server_default=THIS_TRANSACTION, onupdate=THIS_TRANSACTION)


def _part_of(table: str, **options: Any) -> Column[Any]:
    return _required(f"{table}_id", BigInteger, ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


# `digest` names the current revision. A deleted document stays as a marker, so a replay does not bring it back.
document = Table(
    "document",
    metadata,
    Column("key", Hash, primary_key=True),
    Column("digest", Hash),
    Column("deleted_at", Time),
)

# Another name for a document, by which its source will announce its deletion.
alias = Table(
    "alias",
    metadata,
    Column("key", Hash, primary_key=True),
    _required("document_key", Hash, ForeignKey("document.key", ondelete="CASCADE"), index=True),
)

# `english` is null until detection has read the text.
revision = Table(
    "revision",
    metadata,
    _id(),
    _required("document_key", Hash, ForeignKey("document.key")),
    _required("digest", Hash),
    _required("source", Text),
    _required("text", Text),
    Column("given_id", Text),
    Column("author", Text),
    Column("time", Time),
    Column("written_time", Text),
    Column("url", Text),
    Column("english", Boolean),
    _now("received_at"),
    UniqueConstraint("document_key", "digest"),
    Index("revision_not_english_idx", "id", postgresql_where=text("NOT english")),
    Index("revision_account_idx", "author", postgresql_where=text("author LIKE 'did:%' AND length(author) < 300")),
)

# `verdict_id` and `review_id` point at the latest of each, and `label` is that verdict's.
# `appearances`, `sources` and `seen_at` take in the claim's repeats.
claim = Table(
    "claim",
    metadata,
    _id(),
    _required("key", Hash, unique=True),
    _required("text", Text),
    _required("factual", Double),
    _required("checkworthy", Double),
    _required("needs_context", Boolean),
    Column("verdict_id", BigInteger, ForeignKey("verdict.id", use_alter=True), index=True),
    Column("review_id", BigInteger, ForeignKey("review.id", use_alter=True)),
    _now("created_at"),
    Column("label", Text),
    _required("state", Text, server_default="open"),
    Column("published_id", BigInteger, ForeignKey("review.id", use_alter=True)),
    Column("repeat_of", BigInteger, ForeignKey("claim.id")),
    Column("assignee_id", BigInteger, ForeignKey("desk_user.id")),
    _required("appearances", Integer, server_default="0"),
    _required("sources", ARRAY(Text), server_default="{}"),
    _now("seen_at"),
    _changed(),
    # Ten times the appearances, or a certain check-worthiness against none, are each worth a day of recency.
    # So the order needs no refreshing as time passes.
    _required(
        "rank",
        Double,
        Computed(
            f"date_part('epoch', seen_at - '{RANK_ORIGIN}'::timestamptz) / 86400"
            " + checkworthy + log(greatest(appearances, 1)::float)",
            persisted=True,
        ),
    ),
    _required("words", TSVECTOR, Computed("to_tsvector('english', text)", persisted=True)),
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
    _changed(),
    _now("created_at"),
    Index("erased_claim_changed_idx", "changed", "id"),
)

appearance = Table(
    "appearance",
    metadata,
    _part_of("revision", primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("end", Integer, primary_key=True),
    _part_of("claim"),
    _required("stance", Text),
    Column("claimant", Text),
    Column("as_written", Text),
    Column("quotation", ARRAY(Integer)),
    Index("appearance_order_idx", "claim_id", "revision_id"),
)

verdict = Table(
    "verdict",
    metadata,
    _id(),
    _part_of("claim", index=True),
    _required("label", Text),
    _required("confidence", Double),
    Column("reason", Text),
    _required("model_version", Text),
    _required("corpus_version", Text),
    _now("created_at"),
    CheckConstraint("(label = 'UNSURE') = (reason IS NOT NULL)", "unsure_has_reason"),
)

evidence = Table(
    "evidence",
    metadata,
    _part_of("verdict", primary_key=True),
    Column("rank", SmallInteger, primary_key=True),
    _required("title", Text),
    _required("text", Text),
    Column("url", Text),
    _required("score", Double),
    _required("bearing", Text),
    _required("before", Text),
    _required("after", Text),
    _required("position", Integer),
    _required("frames", ARRAY(Text, as_tuple=True)),
)

# Rows are only ever added. `verdict_id` is the suggestion that the reviewer saw, `label` what the rating
# meant in the machine's terms, and `evidence` what the review rested on.
review = Table(
    "review",
    metadata,
    _id(),
    _required("claim_id", BigInteger, ForeignKey("claim.id"), index=True),
    _required("user_id", BigInteger, ForeignKey("desk_user.id")),
    Column("verdict_id", BigInteger, ForeignKey("verdict.id")),
    _required("rating", Text),
    _required("rationale", Text),
    _now("created_at"),
    Column("label", Text),
    Column("url", Text),
    Column("correction", Text),
    _required("evidence", JSONB, server_default="[]"),
)

# What people did to a claim. Rows are only ever added.
event = Table(
    "event",
    metadata,
    _id(),
    _part_of("claim", index=True),
    _required("user_id", BigInteger, ForeignKey("desk_user.id")),
    _required("kind", Text),
    _required("details", JSONB),
    _now("created_at"),
)

# `version` is the deployment's `factchecks_version` when the row was written. `claim_id` marks the desk's own.
factcheck = Table(
    "factcheck",
    metadata,
    _id(),
    _required("key", Hash, unique=True),
    _required("version", BigInteger, index=True),
    _required("claim", Text),
    *(Column(name, Text) for name in ("given_id", "title", "url", "rating", "publisher", "claimant", "date")),
    Column("claim_id", BigInteger),
    Column("vector", LargeBinary),
)

# `factchecks_version` is the one that the claim was last matched against.
embedding = Table(
    "embedding",
    metadata,
    _part_of("claim", primary_key=True),
    _required("vector", LargeBinary),
    _required("factchecks_version", BigInteger),
    _required("written", BigInteger, server_default=THIS_TRANSACTION, index=True),
)

match = Table(
    "match",
    metadata,
    _part_of("claim", primary_key=True),
    _part_of("factcheck", primary_key=True),
    _required("score", Double),
)

# A suggested repeat, found when `claim_id` arrived. The other claim may have been erased since.
likeness = Table(
    "likeness",
    metadata,
    _part_of("claim", primary_key=True),
    Column("other_id", BigInteger, primary_key=True, index=True),
    _required("score", Double),
)

# A new `session_key` ends the user's sessions.
desk_user = Table(
    "desk_user",
    metadata,
    _id(),
    _required("name", Text, unique=True),
    Column("password_hash", Text),
    _required("session_key", Text, unique=True),
    _required("attempts", Integer, server_default="0"),
    Column("attempted_at", Time),
    _now("created_at"),
    _required("role", Text, server_default="checker"),
    _required("revoked", Boolean, server_default="false"),
)

api_token = Table(
    "api_token",
    metadata,
    _id(),
    _part_of("desk_user"),
    _required("purpose", Text),
    _required("token_hash", Text, unique=True),
    _now("created_at"),
)

sign_in_link = Table(
    "sign_in_link",
    metadata,
    _part_of("desk_user", primary_key=True),
    _required("token_hash", Text, unique=True),
    _required("expires_at", Time),
)

# A lease is a `due` in the future. A job that has been set aside has none.
job = Table(
    "job",
    metadata,
    _id(),
    _required("stage", Text),
    _required("subject", BigInteger),
    _required("priority", SmallInteger),
    _required("cost", Integer),
    Column("due", Time, server_default=func.now()),
    _required("attempts", SmallInteger, server_default="0"),
    Column("token", Hash),
    Column("error", Text),
    _now("created_at"),
    UniqueConstraint("stage", "subject"),
    Index("job_order_idx", "stage", text("priority DESC"), "id"),
)

# One row: what every worker must agree on.
deployment = Table(
    "deployment",
    metadata,
    Column("id", SmallInteger, primary_key=True, autoincrement=False),
    _required("engine", Text),
    _required("model_version", Text),
    Column("corpus_version", Text),
    _required("secret", Text),
    _required("factchecks_version", BigInteger, server_default="0"),
    Column("publisher", Text),
    Column("ratings", JSONB),
    CheckConstraint("id = 1", "one_row"),
)

# Workers with the same `cores` run on the same ones. `problem` says why a worker takes no work.
worker = Table(
    "worker",
    metadata,
    Column("name", Text, primary_key=True),
    Column("stage", Text, primary_key=True),
    _required("device", Text),
    _required("cores", Text),
    _required("busy", Boolean),
    Column("problem", Text),
    _required("expires_at", Time),
)

# Where documents come from. A live source has a `kind`, and is run by the producer that holds it.
source = Table(
    "source",
    metadata,
    Column("name", Text, primary_key=True),
    _required("documents", BigInteger, server_default="0"),
    Column("last_item_at", Time),
    Column("kind", Text),
    Column("options", JSONB),
    Column("cursor", JSONB),
    Column("holder", Hash),
    Column("held_until", Time),
    Column("problem", Text),
    Column("gap", Text),
)

# Counts for the charts. Each connection has rows of its own, so no writer waits for another.
tally = Table(
    "tally",
    metadata,
    Column("minute", Time, primary_key=True),
    Column("measure", Text, primary_key=True),
    Column("writer", Integer, primary_key=True),
    _required("amount", BigInteger),
)
