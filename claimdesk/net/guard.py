"""Only the address that the operator gave may lead to a private host."""

import ipaddress
import socket
from functools import cache
from urllib.request import getproxies, proxy_bypass

import httpx

from claimdesk.net.failures import FetchFailed, TryLater

# These carry an IPv4 address in their last bits.
_TRANSLATED = tuple(map(ipaddress.ip_network, ("::ffff:0:0/96", "64:ff9b::/96", "::/96")))
# Reading the authorities' certificates takes longer than most requests.
_ssl_context = cache(httpx.create_ssl_context)


def resolve(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def public_addresses(host: str) -> list[str]:
    try:
        addresses = resolve(host)
    except (OSError, UnicodeError) as error:
        raise TryLater(f"{host} cannot be found ({error}).") from None
    if not all(map(_is_public, addresses)):
        raise FetchFailed(f"{host} is a private address. To allow those, set CLAIMDESK_ALLOW_PRIVATE_LINKS=true")
    return addresses


def _is_public(written: str) -> bool:
    address = ipaddress.ip_address(written)
    if any(address in network for network in _TRANSLATED):
        address = ipaddress.IPv4Address(address.packed[-4:])
    address = getattr(address, "sixtofour", None) or address
    return address.is_global and not address.is_multicast and not getattr(address, "is_site_local", False)


class Guard(httpx.BaseTransport):
    """Every request passes here, redirects too. It connects to the address that it checked."""

    def __init__(self, trusted: httpx.URL | None, allow_private: bool) -> None:
        self._trusted, self._allow_private = trusted, allow_private
        self._opened: list[httpx.HTTPTransport] = []
        self.closed = False

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        response = self._send(request)
        if self.closed:  # before this connection was made, so nothing else would end it
            response.close()
            raise httpx.ReadTimeout("The time is up.")
        return response

    def _send(self, request: httpx.Request) -> httpx.Response:
        url, host = request.url, request.url.raw_host.decode()
        if url.scheme not in ("http", "https") or not host:
            raise FetchFailed("Only http and https addresses are fetched.")
        proxy = None if proxy_bypass(host) else getproxies().get(url.scheme)
        self._opened.append(transport := httpx.HTTPTransport(verify=_ssl_context(), proxy=proxy))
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
    return httpx.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        stream=request.stream,
        extensions=extensions,
    )
