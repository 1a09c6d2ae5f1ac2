"""The files that a command's arguments stand for."""

from collections.abc import Iterable
from pathlib import Path

from claimdesk.errors import BadInput
from claimdesk.readers.files import STANDARD_INPUT, InputFile
from claimdesk.readers.recognition import FORMATS, format_by_name, is_hidden


def find_files(
    names: Iterable[str], format: str | None = None, encoding: str | None = None, text_field: str | None = None
) -> tuple[list[InputFile], list[Path]]:
    """The files that these names stand for, and the files in their folders that are of no known format."""
    if format is not None and format not in FORMATS:
        raise BadInput(f"There is no format {format!r}. There are: {', '.join(FORMATS)}.")
    try:
        "".encode(encoding or "utf-8")
    except (LookupError, UnicodeError):
        raise BadInput(f"There is no encoding {encoding!r}. Common ones are utf-8, utf-16 and cp1252.") from None
    files, unknown = [], []
    for name in names:
        path = Path(name)
        if name != STANDARD_INPUT and not path.exists():
            raise BadInput(f"There is no file {name}.")
        if name == STANDARD_INPUT or not path.is_dir():
            files.append(InputFile(name, format, encoding, text_field))
            continue
        for inner in sorted(path.rglob("*")):
            if inner.is_file() and not is_hidden(inner.relative_to(path)):
                file = InputFile(str(inner), format, encoding, text_field, folder=path)
                if format or format_by_name(file):
                    files.append(file)
                else:
                    unknown.append(inner)
    return files, unknown
