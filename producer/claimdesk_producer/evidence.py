"""A trusted feed's entries as pages of the corpus, and the fact-checks that they carry."""

import logging
from collections.abc import Generator
from dataclasses import replace
from hashlib import sha256
from typing import Any

import orjson

from claimdesk.errors import BadInput
from claimdesk.evidence.articles import Article, past_day, read_article
from claimdesk.evidence.outside.trust import is_social_media
from claimdesk.net.addresses import site_of
from claimdesk.net.client import Client, Fetched
from claimdesk.net.crawler import Crawler
from claimdesk.net.failures import FetchFailed
from claimdesk.readers.factchecks import factchecks_in_json, factchecks_in_page
from claimdesk.readers.formats import feeds
from claimdesk.readers.rows import Row
from claimdesk.records.evidence import Page
from claimdesk_producer.arrivals import Arrival

log = logging.getLogger("claimdesk.producer")

# Each arrival makes a version of the corpus, so it should bring many.
ARTICLES_PER_ARRIVAL = 25
# Nobody is waiting, so any usual crawl delay is sat out.
PATIENCE_SECONDS = 120


def arrivals(
    fetched: Fetched, headers: dict[str, str], cursor: dict[str, Any], client: Client
) -> Generator[Arrival, None, dict[str, Any]]:
    """Yields what is new in a feed's answer, and returns the cursor that covers all of it."""
    content = fetched.content or b""
    if factchecks := factchecks_in_json(content):  # a DataFeed of ClaimReview
        yield Arrival(cursor, factchecks=factchecks)
        return cursor
    entries = {
        sha256(orjson.dumps(row.fields, default=str)).hexdigest()[:32]: row for row in feeds.read(content, headers)
    }
    crawler, arrival, seen = Crawler(client, PATIENCE_SECONDS), Arrival(cursor), set(cursor["seen"])
    for digest, row in reversed(entries.items()):
        if digest in seen or is_social_media(row.first(["url"]) or ""):
            continue
        article = _article(row, crawler)
        arrival.pages += [article.page] if article.page.text.strip() else []
        arrival.factchecks += article.factchecks
        seen.add(digest)
        if len(arrival.pages) >= ARTICLES_PER_ARRIVAL:
            yield replace(arrival, cursor=(cursor := cursor | {"seen": sorted(seen)}))
            arrival = Arrival(cursor)
        yield Arrival(cursor)
    yield replace(arrival, cursor=(cursor := cursor | {"seen": sorted(entries)}))
    return cursor


def _article(entry: Row, crawler: Crawler) -> Article:
    """It keeps the entry's address and date. The entry's own text stands in for an article that cannot be had."""
    url = entry.first(["url"])
    page = Page(
        entry.first(["title"]) or site_of(url),
        entry.first(["text"]) or "",
        id=url or entry.first(["id"]),
        url=url,
        date=past_day(entry.first(["time"])),
    )
    factchecks = factchecks_in_page(entry.fields["markup"], url)
    try:
        whole = read_article(crawler.fetch(url or ""))
    except (BadInput, FetchFailed) as error:
        log.warning("The article at %s was not read, and the feed's own text is kept. %s", url, error)
        return Article.of(page, factchecks)
    page = replace(page, text=whole.page.text, title=entry.first(["title"]) or whole.page.title)
    return Article.of(page, [*factchecks, *whole.factchecks]).dated(whole.page.date)
