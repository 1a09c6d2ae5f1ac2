"""Fetching strangers' pages as their sites ask: by their robots.txt, and at their pace."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

import httpx
from cachetools import TTLCache, cachedmethod
from protego import Protego

from claimdesk.net.client import Client, Fetched
from claimdesk.net.failures import FetchFailed, Refused, TryLater
from claimdesk.net.pacing import Pace

ROBOT = "Claimdesk"
# RFC 9309 lets a robots.txt be kept for a day, and read up to this size.
ROBOTS_SECONDS = 86_400
MAX_ROBOTS_BYTES = 512_000
MAX_SITES = 1000
# For a site that names no crawl delay.
PAGES_PER_MINUTE = 60


@dataclass(frozen=True, slots=True)
class _Site:
    robots: Protego
    pace: Pace


class Crawler:
    """Several threads may share one."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._sites: TTLCache[object, _Site] = TTLCache(MAX_SITES, ROBOTS_SECONDS)
        self._asking = threading.Condition()

    def fetch(self, url: str, admit: Callable[[str], None] = lambda _: None) -> Fetched:
        """`admit` may refuse an address, a redirect's too, before its site is contacted."""
        paces: list[Pace] = []

        def admit_politely(address: str) -> None:
            admit(address)
            site = self._site(str(httpx.URL(address).join("/robots.txt")))
            if not site.robots.can_fetch(address, ROBOT):
                raise Refused("Its site's robots.txt forbids reading it.")
            paces.append(site.pace)
            site.pace.wait()

        try:
            return replace(self._client, admit=admit_politely).fetch(url)
        except TryLater as failure:
            if paces:
                paces[-1].heed(failure)
            raise

    @cachedmethod(lambda self: self._sites, condition=lambda self: self._asking)
    def _site(self, robots_url: str) -> _Site:
        robots = Protego.parse(self._rules(robots_url))
        delay = robots.crawl_delay(ROBOT)
        requests, seconds = (1, delay) if delay else (PAGES_PER_MINUTE, 60)
        return _Site(robots, Pace(requests, seconds, patience=self._client.max_seconds / 2))

    def _rules(self, robots_url: str) -> str:
        """A site without rules may be read. One that fails to say may not, for now."""
        try:
            content = self._client.fetch(robots_url).content or b""
        except FetchFailed as failure:
            if isinstance(failure, TryLater) or failure.status is None:
                raise
            return ""
        return content[:MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace")
