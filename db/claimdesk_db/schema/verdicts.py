"""The machine's verdicts, and their evidence."""

from sqlalchemy import (
    ARRAY,
    CheckConstraint,
    Column,
    Date,
    Double,
    Integer,
    SmallInteger,
    Table,
    Text,
)

from claimdesk_db.schema.columns import id_column, metadata, part_of, required, time_of_insert

verdict = Table(
    "verdict",
    metadata,
    id_column(),
    part_of("claim", index=True),
    required("label", Text),
    required("confidence", Double),
    Column("reason", Text),
    required("model_version", Text),
    required("corpus_version", Text),
    time_of_insert("created_at"),
    Column("working", Text),
    CheckConstraint("(label = 'UNSURE') = (reason IS NOT NULL)", "unsure_has_reason"),
)

evidence = Table(
    "evidence",
    metadata,
    part_of("verdict", primary_key=True),
    Column("rank", SmallInteger, primary_key=True),
    required("title", Text),
    required("text", Text),
    Column("url", Text),
    required("score", Double),
    required("bearing", Text),
    required("before", Text),
    required("after", Text),
    required("position", Integer),
    required("frames", ARRAY(Text, as_tuple=True)),
    Column("date", Date),
    Column("provider", Text),
)
