"""Bluesky's Jetstream, in either of its protocols. Replayed events do no harm, since a post is stored once.

The cursor is the time at which Jetstream saw the last event. Its sequence numbers would not do: they belong to one
instance, and mean other events once that is rebuilt.
"""

from contextlib import suppress
from datetime import datetime
from typing import Any

import httpx
from websockets.exceptions import InvalidStatus

from claimdesk.readers.platforms import bluesky
from claimdesk.readers.rows import dig
from claimdesk_producer.arrivals import Arrival, Arrivals, Options
from claimdesk_producer.sockets import batches, open_socket

DEFAULT_URL = "wss://jetstream.us-east.bsky.network/xrpc/network.bsky.jetstream.subscribeEvents"
QUIET_SECONDS = 60
# Times are not strictly in order, and two instances see an event at slightly different ones.
REWIND_MICROSECONDS = 5_000_000
# The first protocol moves a cursor that is too old without a word, and neither tells of its own outages.
GAP_MICROSECONDS = 600_000_000
# From here on a cursor is a time. A smaller one is a sequence number, which an upgraded database may still hold.
EARLIEST_TIME = 10**15

TOO_OLD = "The cursor was older than Jetstream keeps, so some posts were missed."


def follow(options: Options, cursor: int | None, _: bool) -> Arrivals:
    try:
        yield from _events(options.url, cursor)
    except InvalidStatus as refusal:
        if b"CursorTooOld" not in (refusal.response.body or b""):
            raise
        yield Arrival(EARLIEST_TIME, gap=TOO_OLD)
        yield from _events(options.url, EARLIEST_TIME)


def _events(url: str, cursor: int | None) -> Arrivals:
    first_protocol = httpx.URL(url).path.rstrip("/").endswith("/subscribe")
    wanted: dict[str, Any] = {"wantedCollections" if first_protocol else "collections": bluesky.POSTS}
    if cursor:
        wanted["cursor"] = cursor if cursor < EARLIEST_TIME else max(cursor - REWIND_MICROSECONDS, EARLIEST_TIME)
    address, resumed_from = httpx.URL(url).copy_merge_params(wanted), cursor
    with open_socket(str(address), subprotocols=None if first_protocol else ["xrpc.v1.json"]) as socket:
        for messages in batches(socket, QUIET_SECONDS):
            arrival = Arrival(cursor)
            for message in messages:
                event = bluesky.event_of(message) or {}
                if event.get("name") == "OutdatedCursor":
                    arrival.gap, resumed_from = TOO_OLD, None
                if time := _time_of(event):
                    if resumed_from:
                        arrival.gap = _gap(resumed_from, time, dig(event, "seq", of=int))
                    resumed_from = None
                    if not 0 <= (arrival.cursor or 0) - time <= REWIND_MICROSECONDS:  # else it was replayed
                        arrival.cursor = time
                arrival.take(bluesky.rows(message) or [])
                if change := bluesky.account_change(event):
                    arrival.account_changes.append(change)
            cursor = arrival.cursor
            yield arrival


def _time_of(event: dict[str, Any]) -> int | None:
    """In microseconds."""
    with suppress(TypeError, ValueError):
        return round(event.get("time_us") or datetime.fromisoformat(event.get("time", "")).timestamp() * 1_000_000)
    return None


def _gap(cursor: int, time: int, sequence: int | None) -> str | None:
    """What the first event after a break shows to have been missed."""
    if cursor < EARLIEST_TIME:
        rebuilt = sequence is not None and sequence < cursor
        return "Jetstream has been rebuilt and did not know the cursor, so some posts were missed." if rebuilt else None
    if cursor > EARLIEST_TIME and time - cursor > GAP_MICROSECONDS:
        return f"Jetstream resumed {(time - cursor) // 60_000_000:,} minutes after the cursor."
    return None
