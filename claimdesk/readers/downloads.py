"""An address as a file to read."""

from email.message import Message
from pathlib import Path, PurePosixPath
from tempfile import mkdtemp
from urllib.parse import urlsplit

from claimdesk.errors import BadInput
from claimdesk.net.addresses import without_password
from claimdesk.net.client import Client
from claimdesk.net.failures import FetchFailed
from claimdesk.readers.files import InputFile
from claimdesk.readers.formats.feeds import is_xml_feed

_FORMATS = {
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/pdf": "pdf",
    "application/json": "json",
    "application/feed+json": "feed",
    "text/csv": "csv",
    "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
}


def download(wanted: InputFile, folder: Path, client: Client) -> InputFile:
    """`wanted` has an address for its name. The file is written in `folder`."""
    try:
        fetched = client.fetch(wanted.name)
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
