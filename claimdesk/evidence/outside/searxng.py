"""A SearXNG instance, which asks several of the web's search engines."""

from claimdesk.evidence.outside.queries import Queries
from claimdesk.evidence.outside.web import as_lead
from claimdesk.net.client import Client
from claimdesk.net.failures import FetchFailed, TryLater
from claimdesk.net.service import Service
from claimdesk.readers.rows import dig, listed
from claimdesk.records.research import Lead, ProviderName

# The instance has no limit of its own, but the engines behind it shut out one that asks too often.
PER_MINUTE = 30
FORBIDDEN = 403


class SearXNG:
    name = ProviderName.WEB

    def __init__(self, url: str, client: Client) -> None:
        self._url = url.rstrip("/").removesuffix("/search") + "/search"
        self._service = Service.paced(client, PER_MINUTE)

    def choose(self, queries: Queries) -> tuple[str, ...]:
        return queries.choose(queries.sentence, queries.keywords)

    def search(self, query: str, language: str | None) -> list[Lead]:
        try:
            reply = self._service.ask(self._url, {"q": query, "format": "json", "language": language or "auto"})
        except FetchFailed as failure:
            if failure.status == FORBIDDEN:
                raise FetchFailed(f"{failure} Add json to search.formats in SearXNG's settings.yml.") from None
            raise
        if (results := dig(reply, "results", of=list)) is None:
            raise FetchFailed("Its answer has no results. Check that CLAIMDESK_SEARXNG_URL is a SearXNG instance.")
        if not results and (silent := dig(reply, "unresponsive_engines", of=list)):
            raise TryLater(f"It found nothing, and {len(silent)} of its search engines did not answer.")
        leads = (
            as_lead(*(dig(one, name) for name in ("url", "title", "content", "publishedDate")))
            for one in listed(results)
        )
        return list(filter(None, leads))
