"""Requests, with limits on their size, their time and their redirects."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from urllib.parse import quote

import httpx

from claimdesk.net.failures import FetchFailed, NotFound, TryLater
from claimdesk.net.guard import Guard

MAX_BYTES = 20_000_000
MAX_SECONDS = 60
SILENT_SECONDS = 15
MAX_REDIRECTS = 5
USER_AGENT = f"Claimdesk/{version('claimdesk')}"


@dataclass(frozen=True, slots=True)
class Fetched:
    """`url` is where the redirects ended. `content` is None if the server says that nothing has changed."""

    url: str
    headers: httpx.Headers
    content: bytes | None


@dataclass(frozen=True, slots=True)
class Client:
    """Makes each request once. To repeat those that raise `TryLater`, see `retries`.

    `trusted` says that the operator gave the addresses, and not a stranger, so they may be private. Where they redirect
    to may not be, unless `allow_private` is set. `contact` tells the server's operators who is asking.
    `admit` sees each address before it is asked for, a redirect's too, and may raise `FetchFailed`.
    """

    trusted: bool
    allow_private: bool = False
    contact: str | None = None
    max_bytes: int = MAX_BYTES
    max_seconds: float = MAX_SECONDS
    silent_seconds: float = SILENT_SECONDS
    admit: Callable[[str], None] | None = None

    def fetch(self, url: str, headers: Mapping[str, str] | None = None) -> Fetched:
        with self.open(url, headers) as response:
            unchanged = response.status_code == httpx.codes.NOT_MODIFIED
            return Fetched(str(response.url), response.headers, None if unchanged else self._body(response))

    def post(self, url: str, content: bytes, headers: Mapping[str, str] | None = None) -> Fetched:
        """What is sent goes to this address alone, so a redirect is a failure."""
        with self.open(url, headers, "POST", content) as response:
            return Fetched(str(response.url), response.headers, self._body(response))

    @contextmanager
    def open(
        self, url: str, headers: Mapping[str, str] | None = None, method: str = "GET", content: bytes | None = None
    ) -> Iterator[httpx.Response]:
        """A good answer, with its body still unread and of any size."""
        try:
            guard = Guard(httpx.URL(url) if self.trusted else None, self.allow_private)
        except httpx.InvalidURL as error:
            raise FetchFailed(f"It is not a web address ({error}).") from None
        # A server that sends a byte at a time never trips a timeout, so the connection is closed under it.
        deadline = threading.Timer(self.max_seconds, guard.close)
        deadline.daemon = True
        deadline.start()
        sent = {"User-Agent": self._user_agent(), "Accept-Encoding": "gzip", **(headers or {})}
        try:
            with httpx.Client(transport=guard, timeout=self.silent_seconds) as client:
                request = client.build_request(method, url, headers=sent, content=content)
                yield _checked(self._after_redirects(client, request))
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            cause = f"it took over {self.max_seconds:g} seconds" if deadline.finished.is_set() else error
            failure = TryLater if isinstance(error, httpx.TransportError) else FetchFailed
            raise failure(f"It cannot be fetched ({cause}).") from None
        finally:
            deadline.cancel()

    def _after_redirects(self, client: httpx.Client, request: httpx.Request) -> httpx.Response:
        for _ in range(MAX_REDIRECTS + 1):
            if self.admit:
                self.admit(str(request.url))
            response = client.send(request, stream=True)
            if response.next_request is None or request.method == "POST":
                return response
            response.close()  # a redirect's body is never read
            request = response.next_request
        raise FetchFailed("It redirects too often.")

    def _user_agent(self) -> str:
        return f"{USER_AGENT} ({quote(self.contact, safe='@:/+;, ')})" if self.contact else USER_AGENT

    def _body(self, response: httpx.Response) -> bytes:
        if response.headers.get("Content-Encoding", "gzip").lower() not in ("gzip", "identity"):
            raise FetchFailed("It is compressed in a way that was not asked for.")  # and could unpack to any size
        content = bytearray()
        for piece in response.iter_bytes():
            content += piece
            if len(content) > self.max_bytes:
                raise FetchFailed(f"It is larger than the limit of {self.max_bytes // 1_000_000:,} MB.")
        return bytes(content)


def retry_after(headers: httpx.Headers) -> float | None:
    """The seconds that the server asks to be left alone. It may give them as a date."""
    if (asked := headers.get("Retry-After", "")).isdecimal():
        return float(asked)
    with suppress(TypeError, ValueError):
        return max((parsedate_to_datetime(asked) - datetime.now(UTC)).total_seconds(), 0)
    return None


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_success or response.status_code == httpx.codes.NOT_MODIFIED:
        return response
    status = response.status_code
    message = f"The server answered {status} {response.reason_phrase}."
    if response.is_server_error or status == httpx.codes.TOO_MANY_REQUESTS:
        raise TryLater(message, retry_after(response.headers), status=status)
    raise (NotFound if status == httpx.codes.NOT_FOUND else FetchFailed)(message, status=status)
