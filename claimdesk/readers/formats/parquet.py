"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from typing import BinaryIO

import pyarrow
from pyarrow.parquet import ParquetFile

from claimdesk.errors import BadInput
from claimdesk.readers.rows import Row, TextField, field_name, named_fields

ROWS_PER_READ = 256
BUFFER_BYTES = 1 << 20
# Wikipedia sets carry these beside the text, at several times its size.
_UNUSED = ("wikitext", "html", "infoboxes")


def read(stream: BinaryIO, text_field: TextField) -> Iterator[Row]:
    try:
        file = ParquetFile(stream, buffer_size=BUFFER_BYTES, pre_buffer=False)
        names = file.schema_arrow.names
        text = text_field.among([field_name(name) for name in names])
        columns = [name for name in names if name not in _UNUSED or name == text]
        batches = file.iter_batches(ROWS_PER_READ, columns=columns, use_threads=False)
        for number, record in enumerate((record for batch in batches for record in batch.to_pylist()), 1):
            yield Row(number, named_fields(record))
    except pyarrow.ArrowException as error:
        raise BadInput(f"It cannot be read as Parquet. {error}") from None
