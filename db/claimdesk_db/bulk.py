"""Many rows in one parameter. That is several times quicker than binding each value."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import orjson
from sqlalchemy import (
    ARRAY,
    JSON,
    Column,
    ColumnElement,
    Table,
    TableValuedAlias,
    Text,
    any_,
    cast,
    column,
    func,
    literal,
    select,
)
from sqlalchemy.dialects.postgresql import Insert, insert

Values = Mapping[str, Any]


def as_table(like: Table, rows: Sequence[Values]) -> TableValuedAlias:
    """`rows`, which must not be empty, with the column types of `like`."""
    records = func.json_to_recordset(cast(literal(orjson.dumps(rows).decode(), Text), JSON))
    return records.table_valued(*(column(name, like.c[name].type) for name in rows[0])).render_derived(with_types=True)


def insert_all(table: Table, rows: Sequence[Values]) -> Insert:
    """The rows are inserted, and so locked, in the order given."""
    return insert(table).from_select(list(rows[0]), select(as_table(table, rows)))


def bytea(value: bytes) -> str:
    """JSON has no bytes."""
    return f"\\x{value.hex()}"


def locked(key: Column[Any], which: ColumnElement[bool]) -> ColumnElement[bool]:
    """The same rows, locked in the order of `key`, so that two writers cannot deadlock."""
    in_order = select(key).where(which).order_by(key).with_for_update(key_share=True)
    return key == func.any(func.array(in_order.correlate(None).scalar_subquery()))


def one_of(target: ColumnElement[Any], values: Iterable[Any]) -> ColumnElement[bool]:
    """Like IN, without a parameter for each value."""
    return target == any_(literal(list(values), ARRAY(target.type)))
