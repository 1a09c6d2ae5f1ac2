"""Bluesky's Jetstream, in either of its protocols. Replayed events do no harm, since a post is stored once."""

from typing import Any

import httpx
from websockets.exceptions import InvalidStatus

from claimdesk.readers.platforms import bluesky
from claimdesk.readers.rows import dig
from claimdesk.text import storable
from claimdesk_producer.arrivals import Arrival, Arrivals, Options
from claimdesk_producer.sockets import batches, open_socket

DEFAULT_URL = "wss://jetstream.us-east.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents"
QUIET_SECONDS = 60
# In the first protocol, times are not strictly in order, and a cursor that is too old is moved on without a word.
REWIND_MICROSECONDS = 2_000_000
GAP_MICROSECONDS = 600_000_000
# From here on the second protocol takes a cursor as a time, and answers with the oldest events that it has.
EARLIEST = 10**15


def follow(options: Options, cursor: int | None, _: bool) -> Arrivals:
    if httpx.URL(options.url).path.rstrip("/").endswith("/subscribe"):
        start = cursor and cursor - REWIND_MICROSECONDS
        yield from _events(options.url, "time_us", cursor, {"wantedCollections": bluesky.POSTS, "cursor": start})
        return
    try:
        yield from _events(options.url, "seq", cursor, {"collections": bluesky.POSTS, "cursor": cursor})
    except InvalidStatus as refusal:
        if b"CursorTooOld" not in (refusal.response.body or b""):
            raise
        yield Arrival(None, gap="The cursor was older than Jetstream keeps, so some posts were missed.")
        yield from _events(options.url, "seq", None, {"collections": bluesky.POSTS, "cursor": EARLIEST})


def _events(url: str, counter: str, cursor: int | None, wanted: dict[str, Any]) -> Arrivals:
    address = httpx.URL(url).copy_merge_params({name: value for name, value in wanted.items() if value is not None})
    resumed_from = cursor if counter == "time_us" else None
    with open_socket(str(address), subprotocols=["xrpc.v1.json"] if counter == "seq" else None) as socket:
        for messages in batches(socket, QUIET_SECONDS):
            arrival = Arrival(cursor)
            for message in messages:
                event = bluesky.event_of(message)
                if event is None or (position := dig(event, counter, of=int)) is None:
                    continue
                if resumed_from and position - resumed_from > GAP_MICROSECONDS:
                    arrival.gap = (
                        f"Jetstream resumed {(position - resumed_from) // 60_000_000:,} minutes after the cursor."
                    )
                resumed_from, arrival.cursor = None, max(arrival.cursor or 0, position)
                arrival.take(bluesky.rows(message) or [])
                if dig(event, "account", "status") == "deleted":
                    arrival.deleted_accounts.append(storable(dig(event, "did") or ""))
            cursor = arrival.cursor
            yield arrival
