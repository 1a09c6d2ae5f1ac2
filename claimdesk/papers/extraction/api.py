"""Protected pages from a MediaWiki's API, at the pace that it asks for."""

import logging
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any

import httpx

from claimdesk.errors import Unavailable
from claimdesk.papers.extraction.nonclaims import EDIT_LEVELS

log = logging.getLogger(__name__)

ATTEMPTS = 8
TIMEOUT_SECONDS = 60
DEFAULT_WAIT_SECONDS = 5
MAX_WAIT_SECONDS = 600
# Wikipedia allows about 200 requests a minute.
PAUSE_SECONDS = 0.4
PAGES_PER_REQUEST = 20

_COMMON = {
    "action": "query",
    "format": "json",
    "formatversion": 2,
    "maxlag": 5,
    "prop": "revisions",
    "rvprop": "content",
    "rvslots": "main",
}
_EDIT_PROTECTED = {
    "generator": "allpages",
    "gapnamespace": 0,
    "gapfilterredir": "nonredirects",
    "gapprtype": "edit",
    "gapprlevel": "|".join(EDIT_LEVELS),
    "gaplimit": PAGES_PER_REQUEST,
}
# Pending changes is no edit restriction, so only a category lists it.
_PENDING_CHANGES = {
    "generator": "categorymembers",
    "gcmtitle": "Category:Wikipedia pending changes protected pages",
    "gcmnamespace": 0,
    "gcmlimit": PAGES_PER_REQUEST,
}


def protected_pages(url: str, contact: str) -> Iterator[str]:
    """Each page's wikitext, once. `contact` tells the wiki's operators who is asking."""
    seen = set()
    agent = f"Claimdesk/{version('claimdesk')} ({contact})".encode()
    with httpx.Client(headers={b"User-Agent": agent}, timeout=TIMEOUT_SECONDS, follow_redirects=True) as client:
        for listing in (_EDIT_PROTECTED, _PENDING_CHANGES):
            continuation: dict[str, Any] | None = {}
            while continuation is not None:
                answer = _ask(client, url, {**_COMMON, **listing, **continuation})
                for page in answer.get("query", {}).get("pages", []):
                    if page.get("revisions") and page["pageid"] not in seen:  # else its text is in a later answer
                        seen.add(page["pageid"])
                        yield page["revisions"][0]["slots"]["main"].get("content", "")
                continuation = answer.get("continue")
                time.sleep(PAUSE_SECONDS)


def _ask(client: httpx.Client, url: str, parameters: dict[str, Any]) -> dict[str, Any]:
    for _ in range(ATTEMPTS):
        try:
            response = client.get(url, params=parameters)
            busy = response.status_code == httpx.codes.TOO_MANY_REQUESTS or response.is_server_error
            answer: dict[str, Any] = {} if busy else response.raise_for_status().json()
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise Unavailable(f"{url} did not answer as a MediaWiki API ({cause}). It ends in /w/api.php.") from None
        refusal = answer.get("error", {})  # it comes with HTTP 200
        if not busy and not refusal:
            return answer
        if not busy and refusal.get("code") not in ("maxlag", "ratelimited"):
            raise Unavailable(f"The wiki refused the request: {refusal.get('info')}")
        wait = _seconds(response.headers.get("Retry-After", ""))
        log.info("The wiki is busy. Waiting %.0f seconds.", wait)
        time.sleep(wait)
    raise Unavailable("The wiki stays busy. Try later, or use a dump.")


def _seconds(retry_after: str) -> float:
    try:
        wait = (
            int(retry_after)
            if retry_after.isdecimal()
            else (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds()
        )
    except (TypeError, ValueError):
        wait = DEFAULT_WAIT_SECONDS
    return min(max(wait, 0), MAX_WAIT_SECONDS)
