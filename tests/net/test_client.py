"""The guard on strangers' links. Every name is resolved by a stub, and every request stays on loopback."""

import gzip
import itertools
import time
from contextlib import closing

import pytest

from claimdesk.net import guard, retries
from claimdesk.net.addresses import without_secrets
from claimdesk.net.client import Client
from claimdesk.net.failures import FetchFailed, TryLater
from services import Feed, Web
from support import json_lines, query, run

PAGE = f"<html><body><article><p>{'The harbour was dredged in May. ' * 20}</p></article></body></html>".encode()


@pytest.fixture
def server():
    with closing(Web()) as server:
        yield server


def as_operator(url, **limits):
    return Client(trusted=True, allow_private=False, **limits).fetch(url)


@pytest.mark.parametrize(
    "address",
    [
        "127.0.0.1",
        "10.1.2.3",
        "169.254.1.1",
        "100.64.0.1",
        "0.0.0.0",
        "::1",
        "fd00::1",
        "::ffff:10.0.0.1",
        "64:ff9b::a00:1",
        "2002:a00:1::",
        "224.0.0.1",
    ],
)
def test_a_name_with_any_private_address_is_refused(monkeypatch, address):
    monkeypatch.setattr(guard, "resolve", lambda _: ["93.184.216.34", address])
    with pytest.raises(FetchFailed, match="CLAIMDESK_ALLOW_PRIVATE_LINKS"):
        guard.public_addresses("news.example")


def test_a_strangers_link_to_a_private_host_is_never_requested_unless_that_is_allowed(server):
    server.page("/", b"inside")
    with pytest.raises(FetchFailed, match="private"):
        Client(trusted=False, allow_private=False).fetch(server.url)
    assert server.requests == []
    assert Client(trusted=False, allow_private=True).fetch(server.url).content == b"inside"


def test_a_redirect_is_checked_like_a_link(server):
    with closing(Web()) as other:
        for target, cause in ((other.url, "private"), ("ftp://127.0.0.1/", "http"), ("/", "redirects too often")):
            server.page("/", b"", status=302, Location=target)
            with pytest.raises(FetchFailed, match=cause):
                as_operator(server.url)
        assert other.requests == []


def test_the_connection_goes_to_the_address_that_was_checked(server, monkeypatch):
    monkeypatch.setattr(guard, "resolve", lambda _: ["127.0.0.1"])
    monkeypatch.setattr(guard, "_is_public", lambda _: True)
    monkeypatch.setattr(guard, "getproxies", dict)
    server.page("/", b"public")
    url = f"http://news.invalid:{server.port}/"
    fetched = Client(trusted=False, allow_private=False).fetch(url)
    assert (fetched.content, fetched.url, server.requests[0].headers["Host"]) == (
        b"public",
        url,
        f"news.invalid:{server.port}",
    )


def test_size_and_time_are_capped(server):
    server.page("/packed", gzip.compress(b"0" * 3_000_000), Content_Encoding="gzip")
    server.page("/drip", (time.sleep(0.05) or b"0" for _ in itertools.count()))
    with pytest.raises(FetchFailed, match="limit of 1 MB"):
        as_operator(f"{server.url}/packed", max_bytes=1_000_000)
    with pytest.raises(FetchFailed, match="took over"):
        as_operator(f"{server.url}/drip", max_seconds=0.3)


def test_ingest_takes_an_article_a_feed_and_a_table_by_address_and_names_the_one_that_fails(database):
    with closing(Feed()) as server:
        server.publish(1, "From the feed.")
        server.page("/story", PAGE, Content_Type="text/html")
        server.page("/posts.csv", b"text\nFrom the table.\n")
        result = run(
            "ingest", *(f"{server.url}/{path}" for path in ("story#top", "feed", "gone", "posts.csv")), "--json"
        )
        assert (result.returncode, json_lines(result.stdout)[0]["accepted"]) == (1, 3)
        assert f"{server.url}/gone: The server answered 404" in result.stderr
        server.page("/story", PAGE.replace(b"May", b"June"), Content_Type="text/html")
        run("ingest", f"{server.url}/story")
    revisions = "SELECT url, count(*) FROM revision WHERE text LIKE 'The harbour%' GROUP BY url, document_key"
    assert query(database, revisions) == [(f"{server.url}/story", 2)]


@pytest.mark.parametrize(
    "link", ["", "story/1", "javascript:alert(1)", "http://", "http://[", "http://a b/", "http://h:x/"]
)
def test_a_link_that_is_no_address_is_a_failed_fetch(monkeypatch, link):
    monkeypatch.setattr(guard, "resolve", lambda _: ["127.0.0.1"])
    with pytest.raises(FetchFailed):
        Client(trusted=False, allow_private=False).fetch(link)


def test_a_busy_server_is_left_alone_for_as_long_as_it_asks_or_ever_longer(server):
    answers = [(503, {}), (502, {}), (500, {}), (429, {"Retry-After": "77"}), (200, {})]
    server.routes["/"] = lambda _: (*answers.pop(0), b"At last.")
    waits = []
    assert retries.retrying().copy(sleep=waits.append)(as_operator, server.url).content == b"At last."
    assert list(map(int, waits)) == [1, 2, 4, 77]


@pytest.mark.parametrize(("status", "failure", "requests"), [(503, TryLater, retries.ATTEMPTS), (403, FetchFailed, 1)])
def test_only_what_may_mend_is_tried_again_and_not_for_ever(server, status, failure, requests):
    server.page("/", b"", status=status, Retry_After="Wed, 21 Oct 2015 07:28:00 GMT")
    with pytest.raises(failure, match=str(status)):
        retries.retrying()(as_operator, server.url)
    assert len(server.requests) == requests


def test_the_contact_stays_text_in_its_header(server):
    server.page("/", b"")
    Client(trusted=True, contact="zoë@desk.example\r\nCookie: a").fetch(server.url)
    assert server.requests[0].headers["User-Agent"].endswith("(zo%C3%AB@desk.example%0D%0ACookie: a)")


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("https://me:pass@news.example/rss?key=abc&format=xml#top", "https://news.example/rss?key=***&format=***"),
        ("https://news.example/private/9f8e7d6c-5b4a-4c3d-8e2f-1a0b9c8d7e6f.rss", "https://news.example/private/***"),
        ("https://news.example/kQzXwPLmNa/feed?Zk9q8Xw2", "https://news.example/***/feed?***"),
        ("https://news.example/alerts/01234567890/98765432109", "https://news.example/alerts/***/***"),
        ("https://news.example/UK/us-politics/2026/rss2.xml", "https://news.example/UK/us-politics/2026/rss2.xml"),
    ],
)
def test_an_address_is_shown_without_its_secrets(given, shown):
    assert without_secrets(given) == shown


def test_a_time_limit_that_ends_before_the_connection_is_made_still_holds(server):
    server.page("/", b"Too late.")
    with pytest.raises(TryLater, match="took over"):
        Client(trusted=True, max_seconds=0.01, admit=lambda _: time.sleep(0.5)).fetch(server.url)
