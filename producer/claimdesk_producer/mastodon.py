"""A Mastodon server's public or hashtag stream. The stream has no cursor, so a gap is filled from the timeline."""

import json
from contextlib import suppress
from functools import cached_property
from typing import Any
from urllib.parse import quote

import httpx

from claimdesk.errors import ClaimdeskError
from claimdesk.net.client import Client
from claimdesk.net.failures import FetchFailed
from claimdesk.net.guard import public_addresses
from claimdesk.readers.platforms import mastodon
from claimdesk.readers.rows import dig, listed
from claimdesk.records.documents import Deletion
from claimdesk_producer.arrivals import Arrival, Arrivals, Options
from claimdesk_producer.sockets import Quiet, batches, open_socket

PAGE = 40
# A hashtag may well be quiet, so this is no error. Connecting again finds whatever a stalled stream withheld.
QUIET_SECONDS = 120
ORIGINS = ("local", "remote")


def follow(options: Options, cursor: str | None, allow_private: bool) -> Arrivals:
    server = _Server(options, allow_private)
    feed, closed = "hashtag" if options.hashtag else "public", server.closed_feeds()
    # A moderator's token may still read a closed feed.
    if len(closed) == len(ORIGINS) and not server.timeline(None):
        cure = "another server" if options.hashtag else "a --hashtag, or another server"
        raise ClaimdeskError(f"The server has closed its {feed} feed. Remove this source, and follow {cure}.")
    if len(closed) == 1:
        yield Arrival(cursor, gap=f"The server has closed its {feed} feed of {closed[0]} posts, so those are missed.")
    # The stream is opened first, so that nothing falls between the timeline's end and its start.
    with open_socket(server.stream_url(), additional_headers=server.authorization) as socket, suppress(Quiet):
        while statuses := server.timeline(cursor):
            arrival = server.arrival(cursor, [("update", status) for status in statuses])
            yield arrival
            if arrival.cursor == cursor:
                break
            cursor = arrival.cursor
        for messages in batches(socket, QUIET_SECONDS):
            arrival = server.arrival(cursor, [(dig(message, "event"), _payload(message)) for message in messages])
            cursor = arrival.cursor
            yield arrival


def _payload(message: dict[str, Any]) -> Any:
    """JSON inside a string, but a bare id for a deletion."""
    with suppress(TypeError, ValueError):
        return str(message["payload"]) if message.get("event") == "delete" else json.loads(message.get("payload", ""))
    return None


class _Server:
    def __init__(self, options: Options, allow_private: bool) -> None:
        self._url, self._hashtag, self._allow_private = httpx.URL(options.url), options.hashtag, allow_private
        self.authorization = {"Authorization": f"Bearer {options.token}"}

    @cached_property
    def _configuration(self) -> Any:
        with suppress(FetchFailed):  # older servers have none
            return dig(self._get("/api/v2/instance"), "configuration", of=dict)
        return None

    def closed_feeds(self) -> list[str]:
        """Which of `local` and `remote` posts the server withholds. It then sends nothing, and no error either."""
        feeds = "hashtag_feeds" if self._hashtag else "live_feeds"
        access = dig(self._configuration, "timelines_access", feeds, of=dict)
        return [origin for origin in ORIGINS if dig(access, origin) == "disabled"]

    def stream_url(self) -> str:
        """Large servers stream from another host."""
        url = httpx.URL(dig(self._configuration, "urls", "streaming") or self._url)
        if url.host != self._url.host and not self._allow_private:
            public_addresses(url.raw_host.decode())
        scheme = "wss" if self._url.scheme == "https" or url.scheme == "wss" else "ws"
        stream = {"stream": "hashtag", "tag": self._hashtag} if self._hashtag else {"stream": "public"}
        return str(url.copy_with(scheme=scheme, path="/api/v1/streaming", params=stream))

    def timeline(self, after: str | None) -> list[dict[str, Any]]:
        """The page that follows this id, or else the latest."""
        path = f"tag/{quote(self._hashtag, safe='')}" if self._hashtag else "public"
        return listed(self._get(f"/api/v1/timelines/{path}", limit=PAGE, **{"min_id": after} if after else {}))[::-1]

    def arrival(self, cursor: str | None, events: list[tuple[str, Any]]) -> Arrival:
        arrival = Arrival(cursor)
        uris: dict[str, str] = {}
        for event, payload in events:
            if event == "delete" and payload:
                known = payload in uris
                arrival.deletions.append(Deletion(mastodon.PLATFORM, uris[payload]) if known else self._alias(payload))
            elif event in ("update", "status.update") and (id := dig(payload, "id")):
                arrival.take(rows := mastodon.rows(payload) or [])
                if rows and not payload.get("reblog"):
                    uris[id] = rows[0].key or ""
                    arrival.aliases[rows[0].key] = self._alias(id)
                if event == "update":
                    arrival.cursor = max(arrival.cursor or "", id, key=lambda digits: (len(digits), digits))
        return arrival

    def _alias(self, id: str) -> Deletion:
        return Deletion(f"{mastodon.PLATFORM} {self._url.host}", id)

    def _get(self, path: str, **parameters: Any) -> Any:
        url = str(self._url.copy_with(path=path, params=parameters))
        fetched = Client(trusted=True, allow_private=self._allow_private).fetch(url, self.authorization)
        try:
            return json.loads(fetched.content or b"null")
        except ValueError:
            raise FetchFailed(f"{self._url.host} did not answer as a Mastodon server does.") from None
