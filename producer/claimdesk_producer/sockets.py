"""A WebSocket's JSON messages, in batches."""

import json
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, suppress
from typing import Any, cast

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

from claimdesk.errors import ClaimdeskError
from claimdesk.net.client import USER_AGENT
from claimdesk.readers.rows import dig

BATCH_SECONDS = 0.25
BATCH_MESSAGES = 1000
MAX_MESSAGE_BYTES = 10_000_000


class Quiet(ClaimdeskError):
    pass


def open_socket(url: str, **options: Any) -> AbstractContextManager[ClientConnection]:
    """It pings, and so notices a peer that has gone."""
    options |= {"user_agent_header": USER_AGENT, "max_size": MAX_MESSAGE_BYTES, "close_timeout": 1}
    return cast(AbstractContextManager[ClientConnection], connect(url, **options))


def batches(socket: ClientConnection, quiet_seconds: float) -> Iterator[list[dict[str, Any]]]:
    """An empty batch where nothing came. A peer may answer pings and still have stopped sending."""
    heard = time.monotonic()
    while time.monotonic() - heard < quiet_seconds:
        batch: list[dict[str, Any]] = []
        deadline = time.monotonic() + BATCH_SECONDS
        try:
            while len(batch) < BATCH_MESSAGES and (left := deadline - time.monotonic()) > 0:
                with suppress(ValueError, RecursionError):  # what is not JSON holds no post
                    batch += [message] if isinstance(message := json.loads(socket.recv(left)), dict) else []
        except TimeoutError:
            pass
        except ConnectionClosed:
            if batch:
                yield batch
            raise
        yield batch
        if error := next(filter(None, (dig(message, "error") for message in batch)), None):
            raise ClaimdeskError(f"The server reported: {error}")
        heard = time.monotonic() if batch else heard
    raise Quiet(f"Nothing has come for {quiet_seconds:g} seconds.")
