"""Fuzzes one reader with Atheris: python tests/fuzz.py READER SECONDS FOLDER

FOLDER holds example files to start from, and keeps the inputs that reach new code. Whatever the bytes, a reader gives
records that Postgres can store, or refuses the file by its cause. An input that does anything else is saved and named.
"""

import dataclasses
import logging
import os
import sys
import tempfile
import time
import traceback
import zipfile
from functools import partial
from io import BytesIO
from pathlib import Path

import atheris

from written_files import a_docx, a_workbook, a_zip

with atheris.instrument_imports(include=["claimdesk.readers"], enable_loader_override=False):
    from claimdesk.readers.claims import read_claims
    from claimdesk.readers.documents import read_changes
    from claimdesk.readers.factchecks import read_factchecks
    from claimdesk.readers.files import InputFile
    from claimdesk.readers.formats import html, markdown, mediawiki, parquet, pdf, spreadsheet, word  # noqa: F401
    from claimdesk.readers.pages import read_pages
    from claimdesk.readers.rows import Rejected
    from claimdesk.readers.trusted import TrustedReader

MAX_INPUT_BYTES = 6000
# The first inputs also pay for imports.
SLOW_SECONDS, WARMING_RUNS = 2, 20


def as_member(archive, name):
    """Bytes that are changed inside a zip only fail its checksum, so the member is changed and zipped again."""
    opened = zipfile.ZipFile(BytesIO(archive))
    members = {member: opened.read(member) for member in opened.namelist()}
    return lambda content: a_zip(members | {name: content})


def as_dump(markup):
    text = markup.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")
    return b"<mediawiki><page><title>Page</title><revision><text>%b</text></revision></page></mediawiki>" % text


trusted = TrustedReader().read
# A file's suffix, what reads it, and what makes the file from the fuzzer's bytes.
READERS = {
    "csv": (".csv", [read_changes, read_pages], bytes),
    "tables": (".csv", [TrustedReader(as_table=True).read], bytes),
    "posts": (".json", [read_changes, partial(read_claims, with_evidence=True)], bytes),
    "factchecks": (".json", [read_factchecks], bytes),
    "pages": (".json", [partial(read_pages, lead_only=True)], bytes),
    "text": ("", [read_changes], bytes),
    "subtitles": (".vtt", [read_changes], bytes),
    "markdown": (".md", [read_pages], bytes),
    "wikitext": (".xml", [read_pages], lambda content: content if b"<mediawiki" in content else as_dump(content)),
    "feed": (".rss", [read_changes], bytes),
    "html": (".html", [trusted], bytes),
    "zip": (".zip", [read_changes], bytes),
    "sheet": (".xlsx", [read_changes, trusted], as_member(a_workbook(posts=[["text"]]), "xl/worksheets/sheet1.xml")),
    "docx": (".docx", [trusted], as_member(a_docx(""), "word/document.xml")),
    "rtf": (".rtf", [read_pages], bytes),
    "pdf": (".pdf", [read_pages], bytes),
    "parquet": (".parquet", [read_changes], bytes),
}


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list):
        for item in value:
            yield from strings(item)
    elif dataclasses.is_dataclass(value):
        for field in dataclasses.fields(value):
            yield from strings(getattr(value, field.name))


class Fuzzer:
    """Goes on after a fault, and reports each place once."""

    def __init__(self, name, seconds, folder):
        suffix, self.readers, self.wrap = READERS[name]
        self.file = Path(tempfile.mkdtemp()) / f"{name}{suffix}"
        self.end = time.process_time() + seconds
        self.folder = folder
        self.faults = set()
        self.runs = 0

    def __call__(self, content):
        self.runs += 1
        self.file.write_bytes(self.wrap(content))
        start = time.process_time()
        try:
            self.read()
        except BaseException as error:  # a panic in a library's Rust is no Exception
            frames = traceback.extract_tb(error.__traceback__)
            place = [frame for frame in frames if "claimdesk" in frame.filename] or frames
            self.report(f"{type(error).__name__} at {place[-1].filename}:{place[-1].lineno}")
        if time.process_time() - start > SLOW_SECONDS and self.runs > WARMING_RUNS:
            self.report("slow")
        if time.process_time() > self.end:
            print(f"{self.file.stem}: {self.runs} inputs, {len(self.faults)} faults", flush=True)
            os._exit(bool(self.faults))  # libFuzzer takes any other exit for a crash

    def read(self):
        for reader in self.readers:
            for record in reader(InputFile(str(self.file))):
                if not isinstance(record, Rejected):
                    assert not any(b"\0" in text.encode() for text in strings(record))

    def report(self, fault):
        if fault not in self.faults:
            self.faults.add(fault)
            saved = self.folder.with_name(f"fault-{len(self.faults)}-{self.file.name}")
            saved.write_bytes(self.file.read_bytes())
            print(f"{saved}: {fault}", flush=True)


if __name__ == "__main__":
    name, seconds, folder, *options = sys.argv[1:]
    logging.disable()
    arguments = [sys.argv[0], folder, f"-max_len={MAX_INPUT_BYTES}", "-verbosity=0", *options]
    atheris.Setup(arguments, Fuzzer(name, float(seconds), Path(folder).absolute()))
    atheris.Fuzz()
