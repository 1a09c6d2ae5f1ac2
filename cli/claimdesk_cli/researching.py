"""Rows that are researched, where a provider's failure should cost only its own row."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from claimdesk.errors import ResearchFailed

Row = TypeVar("Row")
Result = TypeVar("Result")


def failing_singly(
    work: Callable[[Sequence[Row]], Sequence[Result]], providers: Sequence[str]
) -> Callable[[Sequence[Row]], Iterable[Result | ResearchFailed]]:
    """With any providers, rows go one at a time, and one that fails gives its error in place of a result."""

    def singly(batch: Sequence[Row]) -> Iterator[Result | ResearchFailed]:
        for row in batch:
            try:
                yield from work([row])
            except ResearchFailed as failure:
                yield failure

    return singly if providers else work
