"""Which format a file has: by the signature that it opens with, else its name, else its first line."""

import re
from contextlib import suppress
from pathlib import PurePath

from claimdesk.errors import BadInput
from claimdesk.readers.files import InputFile, guess_encoding
from claimdesk.readers.formats import delimited, feeds, jsonl, whatsapp
from claimdesk.readers.rows import TextField, field_name

FORMATS = {
    "json": (".jsonl", ".ndjson", ".json", ".jsonld"),
    "csv": (".csv", ".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm", ".xls", ".ods"),
    "text": (".txt", ".text"),
    "lines": (),
    "markdown": (".md", ".markdown"),
    "html": (".html", ".htm", ".xhtml"),
    "pdf": (".pdf",),
    "docx": (".docx", ".docm"),
    "rtf": (".rtf",),
    "whatsapp": (),
    "subtitles": (".srt", ".vtt"),
    "feed": (".rss", ".atom", ".rdf"),
    "parquet": (".parquet",),
    "mediawiki": (".xml",),
    "zip": (".zip",),
}
MAX_COLUMN_NAME_WORDS = 4

_BY_SUFFIX = {suffix: name for name, suffixes in FORMATS.items() for suffix in suffixes}
# The other scripts in X's archive hold such things as private messages.
_X_ARCHIVE = re.compile(r"tweets?(?:-part\d+)?\.js")
_SIGNATURES = {b"%PDF-": "pdf", b"{\\rtf": "rtf"}
_ZIP, _OLD_OFFICE = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0"
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19]")
_SIGNATURE_BYTES = 512
# Text may have a stray control character. In other files about one byte in ten is one.
_MAX_CONTROL_SHARE = 0.03
_MARKUP = {
    r"<\?xml|<!doctype html|<html|<rss|<feed": (
        "It is HTML or XML, and its name does not say which. Give --format html or --format feed."
    ),
    r"<svg|%!ps": "It is a drawing. Save its words as text or PDF.",
    r"\\documentclass": "It is LaTeX. Give the PDF that is made from it.",
    r"(?:mime-version:|received: from|return-path:|delivered-to:) ": "It is an email. Save it as text or PDF.",
}
_MEDIA = {
    "image": "It is an image. Run it through OCR, and give the text.",
    "audio": "It is a sound recording. Transcribe it, and give the text or subtitles.",
    "video": "It is a video. Transcribe it, and give the text or subtitles.",
}


def is_hidden(path: PurePath) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)


def format_by_name(file: InputFile) -> str | None:
    if _X_ARCHIVE.fullmatch(file.path.name):
        return "json"
    # The parts of a large dump are named like "articles1.xml-p1p41242.bz2".
    return _BY_SUFFIX.get(file.path.suffix.lower().partition("-")[0])


def format_by_opening(file: InputFile, opening: bytes) -> str | None:
    """None for text whose first line must tell."""
    named = file.format or format_by_name(file)
    if signed := next((name for signature, name in _SIGNATURES.items() if opening.startswith(signature)), None):
        return signed
    if opening.startswith(_ZIP):
        return named if named in ("xlsx", "docx") else "zip"
    if opening.startswith(_OLD_OFFICE) and named != "xlsx":
        raise BadInput("It is an old or password-protected Office file. Save it as .docx or .xlsx, with no password.")
    if named not in ("xlsx", "parquet", "pdf", "zip") and not file.encoding and _is_binary(opening):
        raise BadInput(_what_it_is(opening))
    if named == "mediawiki" and feeds.is_xml_feed(opening[:4096]):
        return "feed"
    return named


def format_by_first_line(line: str, text_field: TextField, delimiters: str) -> str | None:
    if jsonl.opens_json(line):
        return "json"
    if line.startswith("WEBVTT"):
        return "subtitles"
    if whatsapp.opens_a_chat(line):
        return "whatsapp"
    for opening, cause in _MARKUP.items():
        if re.match(opening, line.lstrip(), re.IGNORECASE):
            raise BadInput(cause)
    delimiter, cells = delimited.split_line(line)
    names = [field_name(cell) for cell in cells]
    is_header = any(name in text_field for name in names) and all(n.count("_") < MAX_COLUMN_NAME_WORDS for n in names)
    return "csv" if is_header and delimiter in delimiters else None


def _is_binary(opening: bytes) -> bool:
    start = opening[:_SIGNATURE_BYTES]
    has_controls = len(_CONTROL_BYTE.findall(start)) > max(2, _MAX_CONTROL_SHARE * len(start))
    return has_controls and not guess_encoding(opening[:4096]).lower().startswith(("utf-16", "utf-32"))


def _what_it_is(opening: bytes) -> str:
    from puremagic import PureError, magic_string

    with suppress(PureError):
        for match in magic_string(opening):
            kind = "audio" if match.mime_type == "application/ogg" else match.mime_type.partition("/")[0]
            if kind in _MEDIA:
                return _MEDIA[kind]
    return "This is not a text file. Save it as CSV, JSON Lines or plain text."
