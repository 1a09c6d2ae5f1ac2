"""What the tables share: their metadata, and the usual kinds of column."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    DateTime,
    ForeignKey,
    Identity,
    MetaData,
    TypeDecorator,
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


def id_column() -> Column[int]:
    return Column("id", BigInteger, Identity(), primary_key=True)


def required(name: str, *arguments: Any, **options: Any) -> Column[Any]:
    return Column(name, *arguments, nullable=False, **options)


def time_of_insert(name: str) -> Column[Any]:
    return required(name, Time, server_default=func.now())


def last_change() -> Column[Any]:
    return required("changed", BigInteger, server_default=THIS_TRANSACTION, onupdate=THIS_TRANSACTION)


def part_of(table: str, **options: Any) -> Column[Any]:
    return required(f"{table}_id", BigInteger, ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)
