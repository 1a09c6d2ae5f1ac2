"""Protected pages from a MediaWiki's API, at the pace that it asks for."""

import json
import time
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from claimdesk.errors import Unavailable
from claimdesk.net.client import Client, retry_after
from claimdesk.net.failures import FetchFailed, TryLater
from claimdesk.net.retries import retrying
from claimdesk.papers.extraction.nonclaims import EDIT_LEVELS

SILENT_SECONDS = 60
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
    client = Client(trusted=True, contact=contact, max_seconds=2 * SILENT_SECONDS, silent_seconds=SILENT_SECONDS)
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


def _ask(client: Client, url: str, parameters: dict[str, Any]) -> dict[str, Any]:
    try:
        return retrying()(_ask_once, client, f"{url.partition('?')[0]}?{urlencode(parameters)}")
    except TryLater as error:
        raise Unavailable(f"{error} Try later, or use a dump.") from None
    except (FetchFailed, ValueError) as error:
        raise Unavailable(f"{url} did not answer as a MediaWiki API, which ends in /w/api.php. {error}") from None


def _ask_once(client: Client, url: str) -> dict[str, Any]:
    fetched = client.fetch(url)
    answer: dict[str, Any] = json.loads(fetched.content or b"")
    if not (refusal := answer.get("error")):  # it comes with HTTP 200
        return answer
    if refusal.get("code") in ("maxlag", "ratelimited"):
        raise TryLater("The wiki is busy.", retry_after(fetched.headers))
    raise Unavailable(f"The wiki refused the request: {refusal.get('info')}")
