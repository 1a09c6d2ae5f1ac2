"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from os import SEEK_END
from typing import Any, BinaryIO

import pyarrow
from pyarrow.parquet import ParquetFile

from claimdesk.errors import BadInput
from claimdesk.readers.rows import Row, TextField, Unreadable, field_name, named_fields

ROWS_PER_READ = 256
BUFFER_BYTES = 1 << 20
# Through a buffer, Arrow sets aside whatever size a damaged page claims to have, up to 2 GB.
MAX_UNBUFFERED_BYTES = 16 << 20
# Wikipedia sets carry these beside the text, at several times its size.
_UNUSED = ("wikitext", "html", "infoboxes")


def read(stream: BinaryIO, text_field: TextField) -> Iterator[Row | Unreadable]:
    try:
        is_large = stream.seek(0, SEEK_END) > MAX_UNBUFFERED_BYTES
        file = ParquetFile(stream, buffer_size=BUFFER_BYTES if is_large else 0, pre_buffer=False)
        names = file.schema_arrow.names
        text = text_field.among([field_name(name) for name in names])
        columns = [name for name in names if name not in _UNUSED or name == text]
        batches = file.iter_batches(ROWS_PER_READ, columns=columns, use_threads=False)
        for number, record in enumerate((record for batch in batches for record in _records(batch)), 1):
            if isinstance(record, Exception):
                yield Unreadable(number, f"One of its values cannot be read ({record}).")
            else:
                yield Row(number, named_fields(record))
    except pyarrow.ArrowException as error:
        raise BadInput(f"It cannot be read as Parquet. {error}") from None


def _records(batch: Any) -> list[dict[str, Any] | Exception]:
    """Arrow holds values that Python does not, such as a date in the year 20,000. Each costs only its own row."""
    try:
        return list(batch.to_pylist())
    except (OverflowError, ValueError) as error:
        if len(batch) == 1:
            return [error]
        return [record for row in range(len(batch)) for record in _records(batch.slice(row, 1))]
