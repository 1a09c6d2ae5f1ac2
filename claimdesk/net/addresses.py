"""Addresses: their site and page, and how to show them without the secrets that people put in them."""

import re
from urllib.parse import unquote, urldefrag, urlsplit

import httpx

HIDDEN = "***"

# A word, a year or the like of "rss2". A key is longer, and mixes its characters.
_PLAIN_PIECE = re.compile(r"(?:[A-Za-z][a-z]{,13}(?:[A-Z][a-z]{2,9})?)?\d{,4}|[A-Z]{,5}")
_TRACKING = re.compile(r"(?:utm_\w+|at_\w+|fbclid|gclid|ocid|cmp|ref|smid)=", re.IGNORECASE)


def without_password(url: str) -> str:
    parts = urlsplit(urldefrag(url).url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def without_secrets(url: str) -> str:
    """For showing. A private feed has its key in a parameter or in a part of its path, under no fixed name."""
    parts = urlsplit(without_password(url))
    path = "/".join(map(_if_plain, parts.path.split("/")))
    names = (parameter.partition("=") for parameter in parts.query.split("&") if parameter)
    query = "&".join(f"{name}={HIDDEN}" if has_value else _if_plain(name) for name, has_value, _ in names)
    return parts._replace(path=path, query=query).geturl()


def _if_plain(segment: str) -> str:
    return segment if all(map(_PLAIN_PIECE.fullmatch, re.split("[-_.@]", segment))) else HIDDEN


def site_of(url: str | None) -> str:
    """An address's host without `www.`, as the client would ask for it. It is empty where there is none."""
    try:
        return httpx.URL(urlsplit(url or "").geturl()).raw_host.decode().lower().rstrip(".").removeprefix("www.")
    except (httpx.InvalidURL, ValueError):
        return ""


def page_of(url: str) -> str:
    """What is the same in the addresses of one page: all but the scheme, the fragment and what tracks its readers."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return url
    query = "&".join(sorted(one for one in parts.query.split("&") if one and not _TRACKING.match(one)))
    return f"{site_of(url)}{unquote(parts.path).rstrip('/')}?{query}"
