"""The entries of RSS, Atom and JSON Feed."""

import io
import re
import sys
import time
from collections.abc import Iterator
from typing import Any
from xml.sax import SAXException

import orjson

from claimdesk.errors import BadInput
from claimdesk.readers.formats.markup import fragment_text
from claimdesk.readers.rows import Row, dig, listed, post

MAX_FEED_BYTES = 20_000_000

_OPENS_A_FEED = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]")
_REFERENCE = re.compile(rb"&#(?:[xX]([0-9a-fA-F]{4,})|([0-9]{5,}));?")
_HOST = re.compile(r"//(?:www\.)?([^/ ]+)")


def is_xml_feed(opening: bytes) -> bool:
    return bool(_OPENS_A_FEED.search(opening.replace(b"\0", b"")))


def read(content: bytes, headers: dict[str, str] | None = None) -> Iterator[Row]:
    """`headers` are those of the response that it came in."""
    import feedparser

    if len(content) > MAX_FEED_BYTES:
        raise BadInput(f"The feed is larger than the limit of {MAX_FEED_BYTES // 1_000_000} MB.")
    if (stripped := content.lstrip(b"\xef\xbb\xbf \t\r\n")).startswith(b"{"):
        yield from _json_feed(stripped)
        return
    content = _REFERENCE.sub(_existing_character, content)
    try:
        # Given bytes and not a stream, it would try them as a file's name.
        feed = feedparser.parse(
            io.BytesIO(content), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except (ValueError, OverflowError, LookupError, TypeError, AttributeError) as error:  # as at a stray closing tag
        raise BadInput(f"The feed is damaged ({error}).") from None
    if not feed.get("version"):
        raise BadInput("It is not an RSS, Atom or JSON feed.")
    if not feed.entries and isinstance(feed.get("bozo_exception"), SAXException):
        raise BadInput(f"The feed is damaged ({feed.bozo_exception}).")
    for number, entry in enumerate(map(dict, feed.entries), 1):
        parsed = entry.get("published_parsed") or entry.get("updated_parsed")
        bodies = [*entry.get("content", []), entry.get("summary_detail")]
        row = _entry(
            dig(feed.feed, "link"),
            entry.get("id"),
            title=_text(entry.get("title_detail")),
            body=max(map(_text, bodies), key=len),
            markup="".join(dig(body, "value") or "" for body in bodies),
            author=entry.get("author") or dig(feed.feed, "author") or dig(feed.feed, "title"),
            time=_moment(parsed) or entry.get("published") or entry.get("updated"),
            url=entry.get("link"),
        )
        row.line = number
        yield row


def _existing_character(reference: re.Match[bytes]) -> bytes:
    """The parser gives up on a whole feed at a reference to no character, such as half of an emoji."""
    digits = (reference[1] or reference[2]).lstrip(b"0")[:9] or b"0"
    code = int(digits, 16 if reference[1] else 10)
    return b"&#xFFFD;" if 0xD800 <= code <= 0xDFFF or code > sys.maxunicode else b"&#%d;" % code


def json_rows(feed: dict[str, Any]) -> list[Row] | None:
    if "jsonfeed.org" not in (dig(feed, "version") or ""):
        return None
    return [
        _entry(
            dig(feed, "home_page_url"),
            item.get("id"),
            title=dig(item, "title") or "",
            body=dig(item, "content_text") or fragment_text(dig(item, "content_html") or "") or dig(item, "summary"),
            markup=dig(item, "content_html") or "",
            author=_author(item) or _author(feed) or feed.get("title"),
            time=item.get("date_published") or item.get("date_modified"),
            url=dig(item, "url"),
        )
        for item in listed(feed.get("items"))
    ]


def _json_feed(content: bytes) -> list[Row]:
    try:
        rows = json_rows(orjson.loads(content))
    except orjson.JSONDecodeError as error:
        raise BadInput(f"The feed is not valid JSON ({error}).") from None
    if rows is None:
        raise BadInput("It is JSON, but not a JSON Feed.")
    return rows


def _entry(site: str | None, id: Any, *, title: str, body: str | None, url: str | None, **fields: Any) -> Row:
    """Two feeds may both number from 1, so an id counts only with its site."""
    id, host = url if id in (None, "") else id, _HOST.search(f"{site} {url}")
    text = body if body and body.startswith(title) else "\n\n".join(filter(None, [title, body]))
    key = f"{host[1]} {id}" if host and id is not None else None
    return post("feed", key, id=id, title=title, text=text, url=url, **fields)


def _text(detail: Any) -> str:
    value = dig(detail, "value") or ""
    text = value.strip() if dig(detail, "type") == "text/plain" else fragment_text(value)
    return fragment_text(text) if "</p>" in text else text  # some feeds escape their markup twice


def _author(of: Any) -> Any:
    return dig(of, "authors", 0, "name") or dig(of, "author", "name")


def _moment(parsed: Any) -> str | None:
    return time.strftime("%Y-%m-%dT%H:%M:%S", parsed) if parsed else None
