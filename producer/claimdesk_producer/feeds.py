"""An RSS, Atom or JSON feed, polled with conditional requests."""

import logging
import time
from dataclasses import replace
from typing import Any

from claimdesk.errors import BadInput
from claimdesk.net.addresses import without_password
from claimdesk.net.client import Client, Fetched
from claimdesk.net.failures import FetchFailed
from claimdesk.readers.formats import feeds
from claimdesk.records.documents import Document
from claimdesk.text import document_text
from claimdesk_db.ingest import identity
from claimdesk_producer import evidence
from claimdesk_producer.arrivals import Arrival, Arrivals, Options

log = logging.getLogger("claimdesk.producer")

_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


def follow(options: Options, cursor: dict[str, Any] | None, allow_private: bool) -> Arrivals:
    """The cursor has the validators of the last answer that was stored whole, and the digests of its entries."""
    cursor = cursor or {"validators": {}, "seen": []}
    while True:
        fetched = Client(trusted=True, allow_private=allow_private).fetch(options.url, cursor["validators"])
        for arrival in () if fetched.content is None else _arrivals(fetched, cursor, options, allow_private):
            cursor = arrival.cursor
            yield arrival
        yield Arrival(cursor)
        next_poll = time.monotonic() + options.every
        while (left := next_poll - time.monotonic()) > 0:
            time.sleep(min(left, 0.5))
            yield Arrival(cursor)


def _arrivals(fetched: Fetched, cursor: dict[str, Any], options: Options, allow_private: bool) -> Arrivals:
    sent = {"content-location": without_password(fetched.url), "content-type": fetched.headers.get("Content-Type", "")}
    if options.evidence:
        stored = yield from evidence.arrivals(fetched, sent, cursor, Client(trusted=False, allow_private=allow_private))
        yield Arrival(stored | {"validators": _validators(fetched)})
        return
    whole = Arrival(None)
    whole.take(feeds.read(fetched.content or b"", sent))
    entries = {identity.digest(identity.as_stored(entry)): entry for entry in reversed(whole.documents)}
    seen = set(cursor["seen"])
    if len(seen) > 1 and len(entries) > 1 and seen.isdisjoint(entries):
        whole.gap = "No entry was left from the poll before, so some may have been missed. Poll more often."
    last = Arrival({"validators": _validators(fetched), "seen": sorted(entries)}, gap=whole.gap)
    for digest in [digest for digest in entries if digest not in seen]:
        if options.articles:  # each is slow to fetch, so each is stored by itself
            seen.add(digest)
            yield Arrival(cursor | {"seen": sorted(seen)}, [_article(entries[digest], allow_private)])
        else:
            last.documents.append(entries[digest])
    yield last


def _validators(fetched: Fetched) -> dict[str, str]:
    given = {asked: fetched.headers.get(name, "") for name, asked in _VALIDATORS.items()}
    return {name: value for name, value in given.items() if value and value.isascii()}


def _article(entry: Document, allow_private: bool) -> Document:
    """The entry's own text stands in for an article that cannot be had."""
    from claimdesk.readers.formats import html

    try:
        page = Client(trusted=False, allow_private=allow_private).fetch(entry.url or "")
        text = document_text(html.read(page.content or b"").fields["text"])
    except (BadInput, FetchFailed) as error:
        log.warning("The article at %s was not read, and the feed's own text is kept. %s", entry.url, error)
        return entry
    return replace(entry, text=text, platform="web", id=without_password(page.url))
