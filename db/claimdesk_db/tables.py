"""The tables. A change here needs a migration; a test compares the two."""

from typing import Any

from sqlalchemy import (
    ARRAY,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
    func,
    text,
)

metadata = MetaData(
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
        "ck": "%(table_name)s_%(constraint_name)s",
    }
)

Hash = Uuid(as_uuid=False)
Time = DateTime(timezone=True)


def _id() -> Column[int]:
    return Column("id", BigInteger, Identity(), primary_key=True)


def _required(name: str, *arguments: Any, **options: Any) -> Column[Any]:
    return Column(name, *arguments, nullable=False, **options)


def _now(name: str) -> Column[Any]:
    return _required(name, Time, server_default=func.now())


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
)

# `verdict_id` and `review_id` point at the latest of each.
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
    Index("claim_rank_idx", "checkworthy", "id"),
    Index("claim_words_idx", text("to_tsvector('english'::regconfig, text)"), postgresql_using="gin"),
)

appearance = Table(
    "appearance",
    metadata,
    _part_of("revision", primary_key=True),
    Column("start", Integer, primary_key=True),
    Column("end", Integer, primary_key=True),
    _part_of("claim", index=True),
    _required("stance", Text),
    Column("claimant", Text),
    Column("as_written", Text),
    Column("quotation", ARRAY(Integer)),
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

# Rows are only ever added. `verdict_id` is the suggestion that the reviewer saw.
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
