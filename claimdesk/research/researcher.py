"""Looks for a claim's evidence outside the corpus. It waits on the network, and runs no model of its own."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace

from claimdesk.evidence.corpus.shortlist import Shortlister
from claimdesk.evidence.outside.google import GoogleFactChecks
from claimdesk.evidence.outside.provider import Finder, Provider
from claimdesk.evidence.outside.queries import Queries
from claimdesk.evidence.outside.searxng import SearXNG
from claimdesk.evidence.outside.trust import Trust
from claimdesk.evidence.outside.web import Articles, WebFinder
from claimdesk.evidence.outside.wikipedia import Wikipedia
from claimdesk.net.client import Client
from claimdesk.net.crawler import Crawler
from claimdesk.net.failures import FetchFailed
from claimdesk.records.claims import Claim
from claimdesk.records.research import ProviderName, Research, Search
from claimdesk.research.chat import Chat
from claimdesk.research.findings import admitted
from claimdesk.research.llm import LanguageModel
from claimdesk.settings import Settings
from claimdesk.verify.engines import verifier_folder
from claimdesk.verify.selection import can_be_searched_for

MAX_PAGE_BYTES = 5_000_000
CLAIMS_AT_ONCE = 4
LLM = "The language model"


class Researcher:
    """Asks the providers that the settings name. Threads that share one share its rate limits and its pages."""

    def __init__(self, settings: Settings) -> None:
        self._finders = _finders(settings)
        self._shortlister = Shortlister.load(verifier_folder(settings))
        self._llm = _language_model(settings)

    def provider(self, name: ProviderName, trust: Trust) -> Provider:
        return Provider(self._finders[name], self._shortlister, trust)

    def research(self, claims: Sequence[Claim], trust: Trust) -> list[Research]:
        def whole(claim: Claim) -> Research:
            *_, last = self.steps(claim, trust, Research(pending=tuple(self._finders)))
            return last

        pool = ThreadPoolExecutor(CLAIMS_AT_ONCE)
        try:
            return list(pool.map(whole, claims))
        finally:
            pool.shutdown(cancel_futures=True)

    def steps(self, claim: Claim, trust: Trust, begun: Research) -> Iterator[Research]:
        """Asks the pending providers at once, and yields all that is known as each answers. It raises no failure."""
        if not can_be_searched_for(claim):
            yield self._reworded(claim)
            return
        searches = tuple(search for search in begun.searches if search.provider in self._finders)
        yield (found := Research(searches, pending=tuple(name for name in self._finders if name in begun.pending)))
        proposed: tuple[str, ...] = ()
        try:
            proposed = self._llm.queries(claim) if self._llm and found.pending else ()
        except FetchFailed as failure:
            found = replace(found, llm_failure=failure.recorded(LLM))
        for search in self._searches(claim, Queries.of(claim, proposed), trust, found.pending):
            yield (found := found.with_search(search))
        yield self._with_opinion(found, claim, trust)

    def _searches(
        self, claim: Claim, queries: Queries, trust: Trust, names: tuple[ProviderName, ...]
    ) -> Iterator[Search]:
        with ThreadPoolExecutor(len(ProviderName)) as pool:
            asked = [pool.submit(self.provider(name, trust).search, claim, queries) for name in names]
            yield from (answer.result() for answer in as_completed(asked))

    def _reworded(self, claim: Claim) -> Research:
        """No search could settle a fragment, or a claim that does not say whom it is about."""
        try:
            return Research(wording=self._llm.wording(claim) if self._llm else None)
        except FetchFailed as failure:
            return Research(llm_failure=failure.recorded(LLM))

    def _with_opinion(self, found: Research, claim: Claim, trust: Trust) -> Research:
        if not self._llm or found.llm_failure:
            return found
        try:
            return replace(found, opinion=self._llm.opinion(claim, admitted(found, claim, trust)))
        except FetchFailed as failure:
            return replace(found, llm_failure=failure.recorded(LLM))


def _client(settings: Settings, *, trusted: bool, seconds: float) -> Client:
    return Client(
        trusted=trusted,
        allow_private=settings.allow_private_links,
        contact=settings.contact,
        max_bytes=MAX_PAGE_BYTES,
        max_seconds=seconds,
        silent_seconds=seconds,
    )


def _finders(settings: Settings) -> dict[ProviderName, Finder]:
    services = _client(settings, trusted=True, seconds=settings.research_seconds)
    articles = Articles(Crawler(replace(services, trusted=False), patience=settings.research_seconds))

    def finder(name: ProviderName) -> Finder:
        match name:
            case ProviderName.WIKIPEDIA:
                return Wikipedia(settings.wikipedia_url, services)
            case ProviderName.WEB:
                assert settings.searxng_url
                return WebFinder(SearXNG(settings.searxng_url, services), articles)
            case ProviderName.FACTCHECKS:
                assert settings.factcheck_key
                return WebFinder(GoogleFactChecks(settings.factcheck_url, settings.factcheck_key, services), articles)

    return {name: finder(name) for name in settings.research}


def _language_model(settings: Settings) -> LanguageModel | None:
    if not (settings.llm_url and settings.llm_model):
        return None
    client = _client(settings, trusted=True, seconds=settings.llm_seconds)
    return LanguageModel(Chat(settings.llm_url, settings.llm_model, settings.llm_key, client))
