"""A zip archive, read like a folder."""

import io
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO, BinaryIO
from zipfile import ZipFile, ZipInfo

from claimdesk.errors import BadInput
from claimdesk.readers.files import OPENING_BYTES, InputFile
from claimdesk.readers.recognition import format_by_name, is_hidden
from claimdesk.readers.rows import Remark

# Zip files that are one document, by a member that each has.
_OTHER_DOCUMENTS = {
    "word/document.xml": "It is a Word file, and its name does not say so. Give --format docx.",
    "xl/workbook.xml": "It is a workbook, and its name does not say so. Give --format xlsx.",
    "ppt/presentation.xml": "It is a PowerPoint presentation. Save it as PDF.",
    "META-INF/manifest.xml": "It is an OpenDocument file. Save it as .docx, .xlsx or PDF.",
    "Index/Document.iwa": "It is a Pages, Numbers or Keynote file. Export it as .docx, .xlsx or PDF.",
}


@dataclass(kw_only=True)
class Member(InputFile):
    """`name` is its path in the archive. Nothing is unpacked to disk."""

    archive: ZipFile = field(repr=False)
    entry: ZipInfo
    archive_label: str

    @property
    def label(self) -> str:
        return f"{self.archive_label}/{self.name}"

    @property
    def relative_name(self) -> str:
        return self.name

    def _open_raw(self) -> BinaryIO:
        return io.BufferedReader(open_member(self.archive, self.entry), OPENING_BYTES)  # type: ignore[type-var]


def open_member(archive: ZipFile, entry: ZipInfo) -> IO[bytes]:
    try:
        return archive.open(entry)
    except (RuntimeError, ValueError):  # which covers a method of compression that is not implemented
        raise BadInput("It needs a password, or is packed in an unusual way. Unpack or save it again.") from None


def open_zip(content: BinaryIO) -> ZipFile:
    """Also for Word files and workbooks."""
    size = content.seek(0, io.SEEK_END)
    try:
        archive = ZipFile(content)
    except (NotImplementedError, ValueError) as error:
        raise BadInput(f"It is a damaged or unusual zip file ({error}).") from None
    # Members that overlap let a small file unpack without end.
    if sum(entry.compress_size for entry in archive.infolist()) > size:
        raise BadInput("It is a damaged zip file: its parts are larger than the whole.")
    return archive


def read(file: InputFile, stream: BinaryIO) -> Iterator[Member | Remark]:
    if isinstance(file, Member):
        raise BadInput("It is an archive inside an archive. Unpack the outer one first.")
    with ExitStack() as stack:
        if file.size is None:  # the list of members is at the end, and a pipe cannot go back
            shutil.copyfileobj(stream, copy := stack.enter_context(TemporaryFile()))
            stream = copy
        archive = stack.enter_context(open_zip(stream))
        if cause := next((cause for name, cause in _OTHER_DOCUMENTS.items() if name in archive.NameToInfo), None):
            raise BadInput(cause)
        members = _members(file, archive)
        unknown = [member for member in members if not (member.format or format_by_name(member))]
        if len(unknown) == len(members):
            raise BadInput("The archive has no file of a known format.")
        if unknown:
            yield Remark(f"Files of no known format were passed over: {len(unknown):,}, such as {unknown[0].name}.")
        yield from (member for member in members if member.format or format_by_name(member))


def _members(file: InputFile, archive: ZipFile) -> list[Member]:
    reading = (None if file.format == "zip" else file.format, file.encoding, file.text_field)
    return [
        Member(entry.filename, *reading, archive=archive, entry=entry, archive_label=file.label)
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename)
        if not entry.filename.endswith("/") and not is_hidden(PurePosixPath(entry.filename))
    ]
