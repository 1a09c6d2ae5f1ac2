"""Which pages may be evidence."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from claimdesk.errors import BadInput
from claimdesk.net.addresses import site_of
from claimdesk.records.claims import Claim
from claimdesk.records.research import Standing
from claimdesk.settings import Settings

EVERY_SITE = "*"
SOCIAL_MEDIA = frozenset(
    """bsky.app discord.com facebook.com fb.com fb.watch gab.com instagram.com linkedin.com mastodon.social
    pinterest.com quora.com reddit.com rumble.com snapchat.com t.co t.me telegram.me threads.com threads.net tiktok.com
    truthsocial.com tumblr.com twitter.com vk.com weibo.com whatsapp.com x.com youtu.be youtube.com""".split()
)

# Within a site that is trusted by default, as "senate.ca.gov" is, these are where people speak for themselves.
_OWN_VOICES = frozenset(
    """assembly congress congreso diputados house legislature parliament parlament senate senat senado governor mayor
    premier blog blogs forum""".split()
)
_SITE = re.compile(r"[\w-]{1,63}(?:\.[\w-]{1,63}){,9}")
# A post on any server of the fediverse, or a wiki's page for talk.
_POST = re.compile(r"/@[^/]+/\d+|/users/[^/]+/statuses/\d+|/wiki/(?:[a-z_]{,20}talk|user|draft):", re.IGNORECASE)
_FRONT = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:index|home|default|news|wiki/main_page)(?:\.\w+)?)?/?")
_LISTING = re.compile(r"/(?:search|tags?|category|categories)(?:[/.]|$)|/special:")
_SEARCH_PARAMETERS = frozenset({"q", "s", "query", "search", "keywords"})
_ARTICLE_PARAMETERS = frozenset({"p", "id", "page_id", "title", "curid"})


@dataclass(frozen=True, slots=True)
class Trust:
    """A site's standing holds for its subdomains too, unless they have their own."""

    sites: Mapping[str, Standing]

    @classmethod
    def of(cls, settings: Settings, editors: Mapping[str, Standing] | None = None) -> "Trust":
        """The editors' choices come before the settings', and those before the default list."""
        wiki = site_of(settings.wikipedia_url.replace("{language}.", ""))  # the operator may have chosen another
        trusted = dict.fromkeys([wiki, *map(named_site, settings.trusted_sites)], Standing.TRUSTED)
        blocked = dict.fromkeys(map(named_site, settings.blocked_sites), Standing.BLOCKED)
        return cls({**_default_sites(), **trusted, **blocked, **(editors or {})})

    def standing(self, url: str) -> Standing:
        for name in _domains(url):
            if name in self.sites:
                subdomains = site_of(url).removesuffix(name).split(".")
                is_a_voice = name in _default_sites() and not _OWN_VOICES.isdisjoint(subdomains)
                return Standing.LEAD if is_a_voice and self.sites[name] is Standing.TRUSTED else self.sites[name]
        return Standing.LEAD

    def objection(self, url: str, claim: Claim) -> str | None:
        """Why the page at this address is no evidence for the claim."""
        if not site_of(url):
            return "It has no web address."
        parts = urlsplit(url.lower())
        parameters = parse_qs(parts.query).keys()
        if is_social_media(url):
            return "Social media is never evidence."
        if site_of(url) in {site_of(origin.url) for origin in claim.origins}:
            return "The claim came from this site."
        if _LISTING.search(parts.path) or parameters & _SEARCH_PARAMETERS:
            return "A search page is never evidence."
        if _FRONT.fullmatch(parts.path) and not parameters & _ARTICLE_PARAMETERS:
            return "A front page is never evidence."
        return None if self.standing(url) is Standing.TRUSTED else "Its site is not trusted."


def is_social_media(url: str) -> bool:
    return not SOCIAL_MEDIA.isdisjoint(_domains(url)) or bool(_POST.search(url))


def named_site(written: str) -> str:
    """The site in what a person wrote: a domain, or the address of any of its pages."""
    written = written.strip().removeprefix("*.").lstrip(".")
    site = site_of(written if "://" in written else f"https://{written}")
    if written != EVERY_SITE and not _SITE.fullmatch(site):
        raise BadInput(f"{written[:100]!r} is not a site. Write its domain, such as example.org.")
    return EVERY_SITE if written == EVERY_SITE else site


@cache
def _default_sites() -> dict[str, Standing]:
    lists = tomllib.loads(Path(__file__).with_name("sites.toml").read_text())
    return {
        site: Standing(standing) for standing, groups in lists.items() for sites in groups.values() for site in sites
    }


def _domains(url: str) -> list[str]:
    """The site and all that it is a part of, the nearest first."""
    labels = site_of(url).split(".")
    return [*(".".join(labels[start:]) for start in range(len(labels))), EVERY_SITE]
