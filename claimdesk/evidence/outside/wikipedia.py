"""Wikipedia's search and extracts, in the claim's language."""

import re
import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from cachetools import TTLCache, cachedmethod

from claimdesk.evidence.articles import Article, past_day
from claimdesk.evidence.outside.provider import lead_to
from claimdesk.evidence.outside.queries import Queries
from claimdesk.evidence.outside.trust import Trust
from claimdesk.evidence.outside.web import CACHED_CHARACTERS, CACHED_SECONDS, in_turns
from claimdesk.net.client import Client
from claimdesk.net.failures import FetchFailed, TryLater
from claimdesk.net.service import Service
from claimdesk.readers.formats.wikitext import before_apparatus
from claimdesk.readers.rows import dig, listed
from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Page
from claimdesk.records.languages import ENGLISH, KNOWN
from claimdesk.records.research import Lead, ProviderName, Standing
from claimdesk.text import is_web_address

# Wikimedia's limits, for those who give a contact and those who do not.
PER_MINUTE, ANONYMOUS_PER_MINUTE = 200, 10
RESULTS_PER_QUERY = 3
# A search brings its pages' introductions. A whole page takes a request of its own.
WHOLE_PAGES = 2

_COMMON: dict[str, Any] = {
    "action": "query",
    "format": "json",
    "formatversion": 2,
    "explaintext": 1,
    "exsectionformat": "wiki",
}
_SEARCH = {
    "generator": "search",
    "gsrlimit": RESULTS_PER_QUERY,
    "prop": "extracts|info|pageprops|revisions",
    "exintro": 1,
    "inprop": "url",
    "ppprop": "disambiguation",
    "rvprop": "timestamp",
}
_PASSING = re.compile("busy|ratelimited|maxlag|backend|internal")
_HEADING = re.compile(r"^==+ .* ==+$", re.MULTILINE)


class Wikipedia:
    """`url` is that of a MediaWiki's api.php, where `{language}` stands for the claim's."""

    name = ProviderName.WIKIPEDIA

    def __init__(self, url: str, client: Client) -> None:
        self._url = url
        self._service = Service.paced(client, PER_MINUTE if client.contact else ANONYMOUS_PER_MINUTE)
        self._texts: TTLCache[object, str] = TTLCache(CACHED_CHARACTERS, CACHED_SECONDS, getsizeof=len)
        self._fetching = threading.Condition()

    def choose(self, queries: Queries) -> tuple[str, ...]:
        return queries.choose(queries.subject, queries.keywords)

    def find(self, claim: Claim, queries: Sequence[str], trust: Trust) -> Iterator[Article | Lead]:
        api = self._url.replace("{language}", claim.language if claim.language in KNOWN else ENGLISH)
        pages = {page.title: page for page in in_turns([self._search(api, query) for query in queries])}
        for rank, page in enumerate(pages.values()):
            if trust.standing(page.url or "") is Standing.BLOCKED:
                continue
            if objection := trust.objection(page.url or "", claim):
                yield lead_to(page, objection)
                continue
            whole = self._whole_text(api, page.title) if rank < WHOLE_PAGES else ""
            yield Article.of(replace(page, text=whole or page.text), [])

    def _search(self, api: str, query: str) -> list[Page]:
        found = sorted(
            self._pages(api, _SEARCH | {"gsrsearch": query}), key=lambda page: dig(page, "index", of=int) or 0
        )
        return [
            Page(title, dig(page, "extract") or "", url=url, date=past_day(dig(page, "revisions", 0, "timestamp")))
            for page in found
            if (title := dig(page, "title")) and is_web_address(url := dig(page, "fullurl"))
            if dig(page, "pageprops", "disambiguation") is None
        ]

    @cachedmethod(lambda self: self._texts, condition=lambda self: self._fetching)
    def _whole_text(self, api: str, title: str) -> str:
        extract = dig(self._pages(api, {"prop": "extracts", "titles": title}), 0, "extract") or ""
        return _HEADING.sub("", before_apparatus(extract))

    def _pages(self, api: str, parameters: dict[str, Any]) -> list[dict[str, Any]]:
        reply = self._service.ask(api, _COMMON | parameters)
        if "error" in reply:  # with the status 200
            code = dig(reply, "error", "code") or "an error"
            failure = TryLater if _PASSING.search(code) else FetchFailed
            raise failure(f"It answered {code}. {dig(reply, 'error', 'info') or ''}".strip())
        return listed(dig(reply, "query", "pages", of=list))
