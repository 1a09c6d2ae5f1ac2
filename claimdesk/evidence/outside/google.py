"""Google's search of the fact-checks that desks have published with ClaimReview."""

from claimdesk.evidence.outside.queries import Queries
from claimdesk.evidence.outside.web import as_lead
from claimdesk.net.client import Client
from claimdesk.net.failures import FetchFailed
from claimdesk.net.service import Service
from claimdesk.readers.rows import dig, listed
from claimdesk.records.research import Lead, ProviderName

PER_MINUTE = 60
# What it answers to a key that is wrong, or not enabled for this API.
REFUSALS = (400, 403)


class GoogleFactChecks:
    name = ProviderName.FACTCHECKS

    def __init__(self, url: str, key: str, client: Client) -> None:
        self._url = url
        self._key = key
        self._service = Service.paced(client, PER_MINUTE)

    def choose(self, queries: Queries) -> tuple[str, ...]:
        return queries.choose(queries.sentence, queries.keywords)

    def search(self, query: str, language: str | None) -> list[Lead]:
        in_language = {"languageCode": language} if language else {}
        try:
            reply = self._service.ask(self._url, {"query": query, "key": self._key, **in_language})
        except FetchFailed as failure:
            if failure.status in REFUSALS:
                raise FetchFailed(f"{failure} Check CLAIMDESK_FACTCHECK_KEY.") from None
            raise
        leads = (
            as_lead(
                dig(review, "url"),
                dig(review, "title"),
                dig(claim, "text"),
                dig(review, "reviewDate"),
                dig(review, "textualRating"),
            )
            for claim in listed(reply.get("claims"))
            for review in listed(claim.get("claimReview"))
        )
        return list(filter(None, leads))
