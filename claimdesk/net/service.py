"""A search service that the operator chose, and that answers in JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import httpx
import orjson

from claimdesk.net.client import Client, Fetched
from claimdesk.net.failures import FetchFailed, TryLater
from claimdesk.net.pacing import Pace

# A wait that is asked for is sat out once if it is this short, and else left to the caller.
BRIEF_SECONDS = 5
# Rate limits count by the minute, so a turn is never much further off.
PATIENCE_SECONDS = 65


@dataclass(frozen=True, slots=True)
class Service:
    client: Client
    pace: Pace

    @classmethod
    def paced(cls, client: Client, per_minute: int) -> "Service":
        return cls(client, Pace(per_minute, 60, PATIENCE_SECONDS))

    def ask(self, url: str, parameters: Mapping[str, str | int]) -> dict[str, Any]:
        address = str(httpx.URL(url).copy_merge_params(parameters))
        try:
            return self._ask(address)
        except TryLater as failure:
            if failure.retry_after is None or failure.retry_after > BRIEF_SECONDS:
                raise
            return self._ask(address)

    def _ask(self, address: str) -> dict[str, Any]:
        with self.pace.turn():
            return json_object(self.client.fetch(address))


def json_object(fetched: Fetched) -> dict[str, Any]:
    try:
        reply = orjson.loads(fetched.content or b"")
    except orjson.JSONDecodeError:
        reply = None
    if not isinstance(reply, dict):
        raise FetchFailed("Its answer is not a JSON object. Check its address.")
    return reply
