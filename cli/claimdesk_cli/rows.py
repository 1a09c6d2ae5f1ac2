"""Take a command's rows through the models in batches, and answer each in its place."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

import typer

from claimdesk.errors import ClaimdeskError
from claimdesk.inference.runtime import Runtime
from claimdesk.readers.batching import timely_batches
from claimdesk.readers.files import InputFile
from claimdesk.readers.rows import Rejected
from claimdesk.text import storable
from claimdesk_cli.terminal import progress, say, show, show_json


class Identified(Protocol):
    @property
    def id(self) -> str | int | None: ...


Row = TypeVar("Row", bound=Identified)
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

    def __iter__(self) -> Iterator[tuple[str | None, Row | Rejected]]:
        """Each row with the name of its file, if there are several files."""
        yield from ((None, row) for row in self.typed)
        for file in self.files:
            name = storable(file.label) if len(self.files) > 1 else None
            yield from ((name, row) for row in self.read(file))

    def answer(
        self,
        work: Callable[[Sequence[Row]], Iterable[Result | ClaimdeskError]],
        describe: Callable[[Row, Result], dict[str, Any] | str],
        runtime: Runtime,
        *,
        as_json: bool,
    ) -> None:
        """`describe` gives a row's line of JSON, or its text for a person. `work` may give a row an error."""
        limit = BATCH_CHARACTERS_PER_THREAD * runtime.threads if runtime.device == "cpu" else GPU_BATCH_CHARACTERS
        done = rejected = 0
        shown_file = None
        # Results that scroll past are progress enough, and would tear the bar.
        watched = sys.stderr.isatty() and not sys.stdout.isatty()
        with progress("Checking", self._count() if watched else None, wanted=watched) as advance:
            for batch in timely_batches(self, limit, self._weight):
                results = iter(work([row for _, row in batch if not isinstance(row, Rejected)]))
                for file, row in batch:
                    if file != shown_file and not as_json:
                        show(f"== {file}")
                        shown_file = file
                    result = row if isinstance(row, Rejected) else next(results)
                    if isinstance(result, Rejected | ClaimdeskError):
                        rejected += 1
                        say(str(result))
                        if as_json and (not isinstance(row, Rejected) or row.line):
                            _show({"id": row.id, "error": storable(str(result))}, file)
                    elif not isinstance(row, Rejected):
                        _show(describe(row, result), file)
                advance(done := done + len(batch))
        if rejected:
            raise typer.Exit(1)

    def _weight(self, placed: tuple[str | None, Row | Rejected]) -> int:
        _, row = placed
        return ROW_CHARACTERS + (0 if isinstance(row, Rejected) else self.size(row))

    def _count(self) -> int | None:
        size = sum(MAX_COUNTED_BYTES if file.size is None else file.size for file in self.files)
        if size >= MAX_COUNTED_BYTES:
            return None
        logging.disable(logging.INFO)  # or each remark on a file would be made twice
        try:
            return sum(1 for _ in self)
        finally:
            logging.disable(logging.NOTSET)


def _show(answer: dict[str, Any] | str, file: str | None) -> None:
    if isinstance(answer, str):
        show(answer)
    else:
        show_json(answer | {"file": file} if file else answer)
