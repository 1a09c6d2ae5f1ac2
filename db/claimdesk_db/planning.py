"""Steering Postgres's planner, where its guesses would be ruinous."""

from sqlalchemy import Connection, func, select

_WAYS = ("seqscan", "indexscan", "bitmapscan", "sort", "hashjoin", "mergejoin")


def plan(connection: Connection, without: tuple[str, ...]) -> None:
    """Allow every way but these, until the next call or the transaction's end."""
    connection.execute(select(*(func.set_config(f"enable_{way}", str(way not in without), True) for way in _WAYS)))
