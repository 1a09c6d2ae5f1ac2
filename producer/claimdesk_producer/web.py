"""Fetching from the web. Only the address that the operator gave may lead to a private host."""

import ipaddress
import socket
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from urllib.request import getproxies, proxy_bypass

import httpx

from claimdesk.errors import ClaimdeskError

MAX_BYTES = 20_000_000
MAX_SECONDS = 60
SILENT_SECONDS = 15
MAX_REDIRECTS = 5
USER_AGENT = f"Claimdesk/{version('claimdesk')}"

# These carry an IPv4 address in their last bits.
_TRANSLATED = tuple(map(ipaddress.ip_network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))


class FetchFailed(ClaimdeskError):
    pass


@dataclass(frozen=True, slots=True)
class Fetched:
    """`url` is where the redirects ended. `content` is None if the server says that nothing has changed."""

    url: str
    headers: httpx.Headers
    content: bytes | None


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def public_addresses(host: str) -> list[str]:
    try:
        addresses = resolve(host)
    except (OSError, UnicodeError) as error:
        raise FetchFailed(f"{host} cannot be found ({error}).") from None
    if not all(map(_is_public, addresses)):
        raise FetchFailed(f"{host} is a private address. To allow those, set CLAIMDESK_ALLOW_PRIVATE_LINKS=true")
    return addresses


def _is_public(written: str) -> bool:
    address = ipaddress.ip_address(written)
    if any(address in network for network in _TRANSLATED):
        address = ipaddress.IPv4Address(address.packed[-4:])
    address = getattr(address, "sixtofour", None) or address
    return address.is_global and not address.is_multicast and not getattr(address, "is_site_local", False)


class _Guard(httpx.BaseTransport):
    """Every request passes here, redirects too. It connects to the address that it checked."""

    def __init__(self, trusted: httpx.URL | None, allow_private: bool) -> None:
        self._trusted, self._allow_private = trusted, allow_private
        self._opened: list[httpx.HTTPTransport] = []
        self.closed = False

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url, host = request.url, request.url.raw_host.decode()
        if url.scheme not in ("http", "https") or not host:
            raise FetchFailed("Only http and https addresses are fetched.")
        proxy = None if proxy_bypass(host) else getproxies().get(url.scheme)
        self._opened.append(transport := httpx.HTTPTransport(proxy=proxy))
        if self._allow_private or (self._trusted and url.netloc == self._trusted.netloc):
            return transport.handle_request(request)
        *others, last = public_addresses(host)
        if proxy:
            return transport.handle_request(request)
        for address in others:
            try:
                return transport.handle_request(_to(address, request))
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if self.closed:
                    raise
        return transport.handle_request(_to(last, request))

    def close(self) -> None:
        self.closed = True
        for transport in self._opened:
            transport.close()


def _to(address: str, request: httpx.Request) -> httpx.Request:
    extensions = {**request.extensions, "sni_hostname": request.url.raw_host.decode()}
    return httpx.Request("GET", request.url.copy_with(host=address), headers=request.headers, extensions=extensions)


def fetch(
    url: str,
    *,
    trusted: bool,
    allow_private: bool,
    headers: Mapping[str, str] | None = None,
    max_bytes: int = MAX_BYTES,
    max_seconds: float = MAX_SECONDS,
) -> Fetched:
    """`trusted` says that the operator gave this address, and not a stranger."""
    try:
        guard = _Guard(httpx.URL(url) if trusted else None, allow_private)
    except httpx.InvalidURL as error:
        raise FetchFailed(f"It is not a web address ({error}).") from None
    # A server that sends a byte at a time never trips a timeout, so the connection is closed under it.
    deadline = threading.Timer(max_seconds, guard.close)
    deadline.daemon = True
    deadline.start()
    sent = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip", **(headers or {})}
    try:
        with httpx.Client(transport=guard, timeout=SILENT_SECONDS) as client:
            request: httpx.Request | None = client.build_request("GET", url, headers=sent)
            for _ in range(MAX_REDIRECTS + 1):
                assert request
                response = client.send(request, stream=True)  # a redirect's body is never read
                if (request := response.next_request) is None:
                    return Fetched(str(response.url), response.headers, _body(response, max_bytes))
            raise FetchFailed("It redirects too often.")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        cause = f"it took over {max_seconds:g} seconds" if deadline.finished.is_set() else error
        raise FetchFailed(f"It cannot be fetched ({cause}).") from None
    finally:
        deadline.cancel()


def _body(response: httpx.Response, max_bytes: int) -> bytes | None:
    if response.status_code == httpx.codes.NOT_MODIFIED:
        return None
    if not response.is_success:
        raise FetchFailed(f"The server answered {response.status_code} {response.reason_phrase}.")
    if response.headers.get("Content-Encoding", "gzip").lower() not in ("gzip", "identity"):
        raise FetchFailed("It is compressed in a way that was not asked for.")  # and could unpack to any size
    content = bytearray()
    for piece in response.iter_bytes():
        content += piece
        if len(content) > max_bytes:
            raise FetchFailed(f"It is larger than the limit of {max_bytes // 1_000_000:,} MB.")
    return bytes(content)
