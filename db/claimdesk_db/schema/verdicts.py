"""The machine's verdicts, and their evidence."""

from pydantic import TypeAdapter
from sqlalchemy import (
    ARRAY,
    CheckConstraint,
    Column,
    Date,
    Dialect,
    Double,
    Integer,
    SmallInteger,
    Table,
    Text,
    TypeDecorator,
)
from sqlalchemy.dialects.postgresql import JSONB

from claimdesk.records.charts import Chart
from claimdesk_db.schema.columns import id_column, metadata, part_of, required, time_of_insert

_CHART: TypeAdapter[Chart | None] = TypeAdapter(Chart | None)


class _StoredChart(TypeDecorator[Chart]):
    impl = JSONB
    cache_ok = True

    def process_result_value(self, value: object, dialect: Dialect) -> Chart | None:
        return _CHART.validate_python(value)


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
    Column("chart", _StoredChart),
)
