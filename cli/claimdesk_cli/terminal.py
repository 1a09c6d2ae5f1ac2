"""Results go to standard output. Messages and progress go to standard error."""

import logging
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import orjson

# A post may hold escape sequences that a terminal would obey.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

Advance = Callable[[float], None]


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def show(text: str) -> None:
    _write(printable(text).encode())


def show_json(value: Any) -> None:
    if isinstance(value, dict) and type(value.get("id")) is int:
        value = {**value, "id": orjson.Fragment(str(value["id"]))}  # it may be longer than 64 bits
    _write(orjson.dumps(value))


def show_counts(counts: Counter[str], as_json: bool) -> None:
    if as_json:
        show_json(dict(counts))
    else:
        show(", ".join(f"{count:,} {name}" for name, count in counts.items()))


def _write(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class MessageHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


@contextmanager
def progress(label: str, total: float | None, *, wanted: bool = True) -> Iterator[Advance]:
    """Yields a function that takes how much is done. Nothing is drawn unless a person is watching."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda _: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(printable(label)), total=total)
        yield lambda done: bar.update(task, completed=done)
