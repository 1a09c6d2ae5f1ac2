"""How the grammar gives up on a claim."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


class Unread(Exception):
    """The claim's words fit no known pattern."""


def need(condition: bool) -> None:
    if not condition:
        raise Unread


def only(values: Sequence[Item]) -> Item | None:
    """The one that there may be."""
    need(len(values) <= 1)
    return values[0] if values else None
