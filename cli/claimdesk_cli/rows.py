"""Take a command's rows through the models in batches, and answer each in its place."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Generic, TypeVar

import typer

from claimdesk.inference.runtime import Runtime
from claimdesk.readers.batching import timely_batches
from claimdesk.readers.files import InputFile
from claimdesk.readers.rows import Rejected
from claimdesk_cli.terminal import progress, say, show_json

Row = TypeVar("Row")
Result = TypeVar("Result")

# A few seconds' work.
BATCH_CHARACTERS_PER_THREAD = 30_000
GPU_BATCH_CHARACTERS = 1_000_000
ROW_CHARACTERS = 100
# Up to this size a file is read twice, so that the progress bar can count its rows.
MAX_COUNTED_BYTES = 20_000_000


@dataclass(frozen=True)
class Rows(Generic[Row]):
    typed: list[Row]
    files: list[InputFile]
    read: Callable[[InputFile], Iterable[Row | Rejected]]
    size: Callable[[Row], int]

    def __iter__(self) -> Iterator[Row | Rejected]:
        return chain(self.typed, chain.from_iterable(map(self.read, self.files)))

    def answer(
        self,
        work: Callable[[Sequence[Row]], Iterable[Result]],
        write: Callable[[Row, Result], None],
        runtime: Runtime,
        *,
        as_json: bool,
    ) -> None:
        limit = BATCH_CHARACTERS_PER_THREAD * runtime.threads if runtime.device == "cpu" else GPU_BATCH_CHARACTERS
        done = rejected = 0
        # Results that scroll past are progress enough, and would tear the bar.
        watched = sys.stderr.isatty() and not sys.stdout.isatty()
        with progress("Checking", self._count() if watched else None, wanted=watched) as advance:
            for batch in timely_batches(self, limit, self._weight):
                results = iter(work([row for row in batch if not isinstance(row, Rejected)]))
                for row in batch:
                    if not isinstance(row, Rejected):
                        write(row, next(results))
                        continue
                    rejected += 1
                    say(str(row))
                    if as_json and row.line:
                        show_json({"id": row.id, "error": str(row)})
                advance(done := done + len(batch))
        if rejected:
            raise typer.Exit(1)

    def _weight(self, row: Row | Rejected) -> int:
        return ROW_CHARACTERS + (0 if isinstance(row, Rejected) else self.size(row))

    def _count(self) -> int | None:
        size = sum(MAX_COUNTED_BYTES if file.size is None else file.size for file in self.files)
        return sum(1 for _ in self) if size < MAX_COUNTED_BYTES else None
