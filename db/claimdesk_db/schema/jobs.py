"""Jobs, workers, and what they must agree on."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Index,
    Integer,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    func,
    text,
)

from claimdesk_db.schema.columns import Hash, Time, id_column, metadata, required, time_of_insert

# A lease is a `due` in the future. A job that has been set aside has none.
job = Table(
    "job",
    metadata,
    id_column(),
    required("stage", Text),
    required("subject", BigInteger),
    required("priority", SmallInteger),
    required("cost", Integer),
    Column("due", Time, server_default=func.now()),
    required("attempts", SmallInteger, server_default="0"),
    Column("token", Hash),
    Column("error", Text),
    time_of_insert("created_at"),
    UniqueConstraint("stage", "subject"),
    Index("job_order_idx", "stage", text("priority DESC"), "id"),
)

# One row: what every worker must agree on.
deployment = Table(
    "deployment",
    metadata,
    Column("id", SmallInteger, primary_key=True, autoincrement=False),
    required("engine", Text),
    required("model_version", Text),
    Column("corpus_version", Text),
    required("secret", Text),
    required("factchecks_version", BigInteger, server_default="0"),
    CheckConstraint("id = 1", "one_row"),
)

# Workers with the same `cores` run on the same ones. `problem` says why a worker takes no work.
worker = Table(
    "worker",
    metadata,
    Column("name", Text, primary_key=True),
    Column("stage", Text, primary_key=True),
    required("device", Text),
    required("cores", Text),
    required("busy", Boolean),
    Column("problem", Text),
    required("expires_at", Time),
)

# Counts for the charts. Each connection has rows of its own, so no writer waits for another.
tally = Table(
    "tally",
    metadata,
    Column("minute", Time, primary_key=True),
    Column("measure", Text, primary_key=True),
    Column("writer", Integer, primary_key=True),
    required("amount", BigInteger),
)
