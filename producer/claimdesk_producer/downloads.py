"""An address as a file to read."""

from email.message import Message
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from urllib.parse import urldefrag, urlsplit

from claimdesk.errors import BadInput
from claimdesk.readers.files import InputFile
from claimdesk.readers.formats.feeds import is_xml_feed
from claimdesk_producer.web import FetchFailed, fetch

MAX_BYTES = 200_000_000
MAX_SECONDS = 600

_FORMATS = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "application/json": "json",
    "application/feed+json": "feed",
    "text/csv": "csv",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
}


def download(wanted: InputFile, folder: Path, *, allow_private: bool) -> InputFile:
    """`wanted` has an address for its name."""
    try:
        limits = {"max_bytes": MAX_BYTES, "max_seconds": MAX_SECONDS}
        fetched = fetch(wanted.name, trusted=True, allow_private=allow_private, headers=None, **limits)
    except FetchFailed as error:
        raise BadInput(f"{without_password(wanted.name)}: {error}") from None
    content, declared = fetched.content or b"", Message()
    declared["Content-Type"] = fetched.headers.get("Content-Type", "")
    format = wanted.format or _FORMATS.get(declared.get_content_type())
    if not wanted.format and content.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"<") and is_xml_feed(content[:1000]):
        format = "feed"
    file = Path(mkdtemp(dir=folder), f"download{''.join(PurePosixPath(urlsplit(fetched.url).path).suffixes)[-20:]}")
    file.write_bytes(content)
    return InputFile(str(file), format, wanted.encoding, wanted.text_field, url=without_password(fetched.url))


def without_password(url: str) -> str:
    parts = urlsplit(urldefrag(url).url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
