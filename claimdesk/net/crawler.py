"""Fetching strangers' pages as their sites ask: by their robots.txt, and at their pace."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

import httpx
from cachetools import TLRUCache, cachedmethod
from protego import Protego

from claimdesk.net.addresses import site_of
from claimdesk.net.client import Client, Fetched
from claimdesk.net.failures import FetchFailed, Refused, TryLater
from claimdesk.net.pacing import Pace

ROBOT = "Claimdesk"
# RFC 9309 lets a robots.txt be kept for a day, and read up to this size.
ROBOTS_SECONDS = 86_400
MAX_ROBOTS_BYTES = 512_000
# A site that did not answer is not asked again for each of its pages.
FAILURE_SECONDS = 20
MAX_SITES = 1000
# For a site that names no crawl delay.
PAGES_PER_SECOND = 6


@dataclass(frozen=True, slots=True)
class _Site:
    robots: Protego
    pace: Pace


class Crawler:
    """A page is refused if its site's crawl delay puts it over `patience` seconds off. Threads may share a crawler."""

    def __init__(self, client: Client, patience: float) -> None:
        self._client = client
        self._patience = patience
        self._sites: TLRUCache[object, _Site | FetchFailed] = TLRUCache(MAX_SITES, _expiry)
        self._asking = threading.Condition()

    def fetch(self, url: str, admit: Callable[[str], None] = lambda _: None) -> Fetched:
        """`admit` may refuse an address, a redirect's too, before its site is contacted."""
        admit(url)
        pace = self._wait_for_turn(url)  # before the client's clock starts

        def admit_redirect(address: str) -> None:
            if address != str(httpx.URL(url)):
                admit(address)
                self._allowing(address)

        try:
            return replace(self._client, admit=admit_redirect).fetch(url)
        except TryLater as failure:
            pace.heed(failure)
            raise

    def _wait_for_turn(self, url: str) -> Pace:
        pace = self._allowing(url).pace
        try:
            pace.wait()
        except TryLater:
            if pace.is_told_to_wait:
                raise
            raise Refused("Its site's crawl delay left no time to read it.") from None
        return pace

    def _allowing(self, url: str) -> _Site:
        if not site_of(url):
            raise FetchFailed("It is not a web address.")
        if isinstance(site := self._site(str(httpx.URL(url).join("/robots.txt"))), FetchFailed):
            raise site.with_traceback(None)
        if not site.robots.can_fetch(url, ROBOT):
            raise Refused("Its site's robots.txt forbids reading it.")
        return site

    @cachedmethod(lambda self: self._sites, condition=lambda self: self._asking)
    def _site(self, robots_url: str) -> _Site | FetchFailed:
        """A site without rules may be read. One that fails to say may not, for now."""
        try:
            rules = self._client.fetch(robots_url).content or b""
        except FetchFailed as failure:
            if isinstance(failure, TryLater) or failure.status is None:
                return failure
            rules = b""
        robots = Protego.parse(rules[:MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace"))
        requests, seconds = (1, delay) if (delay := robots.crawl_delay(ROBOT)) else (PAGES_PER_SECOND, 1)
        return _Site(robots, Pace(requests, seconds, self._patience))


def _expiry(_: object, site: _Site | FetchFailed, now: float) -> float:
    return now + (ROBOTS_SECONDS if isinstance(site, _Site) else FAILURE_SECONDS)
