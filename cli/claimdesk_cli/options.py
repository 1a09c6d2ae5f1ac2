"""Arguments that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from claimdesk.records.verdicts import EngineName
from claimdesk_cli.terminal import counted, say

if TYPE_CHECKING:
    from claimdesk.readers.files import InputFile

FormatName = Literal[
    "json",
    "csv",
    "xlsx",
    "text",
    "lines",
    "markdown",
    "html",
    "pdf",
    "docx",
    "rtf",
    "subtitles",
    "whatsapp",
    "feed",
    "parquet",
    "mediawiki",
    "zip",
]

_FILE_HELP = "A file, compressed or not, a folder, a zip archive, or - for standard input."

File = Annotated[str, typer.Argument(metavar="FILE", help=_FILE_HELP)]
Files = Annotated[list[str], typer.Argument(metavar="FILE...", help=_FILE_HELP)]
OptionalFile = Annotated[str | None, typer.Argument(metavar="[FILE]", help=_FILE_HELP)]
OptionalFiles = Annotated[list[str] | None, typer.Argument(metavar="[FILE]...", help=_FILE_HELP)]
Text = Annotated[str | None, typer.Option(help="Take this text in place of a file.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]
Engine = Annotated[EngineName | None, typer.Option(help="The default is balanced. See docs/verdicts.md.")]
Research = Annotated[
    str | None,
    typer.Option(metavar="PROVIDERS", help="Send the claims to wikipedia, web or factchecks too, with commas."),
]
Format = Annotated[FormatName | None, typer.Option(help="If the file's name does not say. lines: one row a line.")]
Encoding = Annotated[str | None, typer.Option(help="If the one that is guessed is wrong. For example, cp1254.")]
TextField = Annotated[str | None, typer.Option(help="The column or field that holds the text.")]


def _file_or_name(given: str) -> str:
    return str(Path(given).absolute()) if Path(given).exists() else given


Vectors = Annotated[
    str, typer.Option(callback=_file_or_name, help="A GloVe or word2vec text file, or a spaCy pipeline.")
]


def input_files(
    names: list[str], format: str | None = None, encoding: str | None = None, text_field: str | None = None
) -> list["InputFile"]:
    from claimdesk.errors import BadInput
    from claimdesk.readers.finding import find_files

    found, unknown = find_files(names, format, encoding, text_field)
    if unknown:
        say(f"Passed over {counted(len(unknown), 'file')} of no known format, such as {unknown[0]}.")
    if not found:
        raise BadInput(f"There is no file to read in {', '.join(names)}.")
    return found
