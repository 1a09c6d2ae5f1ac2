"""From a search engine's results to the pages that are evidence, and the leads that are not."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Protocol, TypeVar

from cachetools import TTLCache, cachedmethod
from cachetools.keys import hashkey

from claimdesk.errors import BadInput, ClaimdeskError
from claimdesk.evidence.articles import Article, past_day, read_article
from claimdesk.evidence.outside.queries import Queries
from claimdesk.evidence.outside.trust import Trust
from claimdesk.net.addresses import page_of, site_of, without_password
from claimdesk.net.crawler import Crawler
from claimdesk.net.failures import FetchFailed, Refused, TryLater
from claimdesk.records.claims import Claim
from claimdesk.records.research import Lead, ProviderName, Standing
from claimdesk.text import canonical, is_web_address, storable

Item = TypeVar("Item")

MAX_PAGES = 6
MAX_SNIPPET_CHARACTERS = 400
MAX_URL_CHARACTERS = 2000
# News is corrected within hours.
CACHED_SECONDS = 3600
CACHED_CHARACTERS = 30_000_000


class SearchEngine(Protocol):
    name: ProviderName

    def choose(self, queries: Queries) -> tuple[str, ...]: ...

    def search(self, query: str, language: str | None) -> list[Lead]: ...


class Articles:
    """Fetches pages, and keeps them for a while. Several threads may share one."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._kept: TTLCache[object, Article] = TTLCache(
            CACHED_CHARACTERS, CACHED_SECONDS, getsizeof=lambda a: len(a.page.text)
        )
        self._fetching = threading.Condition()

    def read(self, url: str, claim: Claim, trust: Trust) -> Article:
        """It must be evidence for the claim at each address that it redirects to."""

        def admit(address: str) -> None:
            if objection := trust.objection(address, claim):
                raise Refused(f"It redirects to {site_of(address)}. {objection}")

        article = self._read(url, admit)
        admit(article.page.url or "")  # it may have been kept for another claim
        return article

    @cachedmethod(lambda self: self._kept, lambda _, url, admit: hashkey(url), condition=lambda self: self._fetching)
    def _read(self, url: str, admit: Callable[[str], None]) -> Article:
        return read_article(self._crawler.fetch(url, admit))


@dataclass(frozen=True)
class WebFinder:
    """Only the results on trusted sites are fetched, so no other site learns what the desk is checking."""

    engine: SearchEngine
    articles: Articles

    @property
    def name(self) -> ProviderName:
        return self.engine.name

    def choose(self, queries: Queries) -> tuple[str, ...]:
        return self.engine.choose(queries)

    def find(self, claim: Claim, queries: Sequence[str], trust: Trust) -> Iterator[Article | Lead]:
        def read(result: Lead) -> Article | ClaimdeskError:
            try:
                return self.articles.read(result.url, claim, trust).dated(result.date)
            except (BadInput, FetchFailed) as failure:
                return failure

        with ThreadPoolExecutor(MAX_PAGES) as pool:
            ranked = in_turns(list(pool.map(lambda query: self.engine.search(query, claim.language), queries)))
            results = [one for one in _each_page_once(ranked) if trust.standing(one.url) is not Standing.BLOCKED]
            wanted = [result for result in results if not trust.objection(result.url, claim)][:MAX_PAGES]
            outcomes = dict(zip(wanted, pool.map(read, wanted), strict=True))
        for result in results:
            outcome = outcomes.get(result) or trust.objection(result.url, claim) or "Better results were read."
            if isinstance(outcome, Article):
                yield outcome
            if not isinstance(outcome, Article) or result.rating:
                yield replace(result, note="" if isinstance(outcome, Article) else str(outcome))
        for result, outcome in outcomes.items():
            if isinstance(outcome, TryLater):
                raise TryLater(f"A page from {site_of(result.url)} was not read. {outcome}", outcome.retry_after)


def as_lead(
    url: str | None, title: str | None, snippet: str | None, date: str | None, rating: str | None = None
) -> Lead | None:
    """A search's result as a stranger wrote it, if it leads anywhere."""
    if not url or not is_web_address(url) or len(url) > MAX_URL_CHARACTERS or not site_of(url):
        return None
    title, snippet, rating = (
        canonical(storable(text or ""))[:MAX_SNIPPET_CHARACTERS] for text in (title, snippet, rating)
    )
    return Lead(without_password(storable(url)), title or site_of(url), snippet, past_day(date), rating=rating)


def in_turns(rankings: Sequence[Sequence[Item]]) -> list[Item]:
    """The first of each, then the second of each, and so on."""
    return [item for item in chain.from_iterable(zip_longest(*rankings)) if item is not None]


def _each_page_once(results: Iterable[Lead]) -> list[Lead]:
    first: dict[str, Lead] = {}
    for one in results:
        first.setdefault(page_of(one.url), one)
    return list(first.values())
