"""The guard on strangers' links. Every name is resolved by a stub, and every request stays on loopback."""

import gzip
import itertools
import time
from contextlib import closing

import pytest

from claimdesk_producer import web
from claimdesk_producer.web import FetchFailed, fetch
from services import Feed, Web
from support import json_lines, query, run

PAGE = f"<html><body><article><p>{'The harbour was dredged in May. ' * 20}</p></article></body></html>".encode()


@pytest.fixture
def server():
    with closing(Web()) as server:
        yield server


def as_operator(url, **limits):
    return fetch(url, trusted=True, allow_private=False, **limits)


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
    monkeypatch.setattr(web, "resolve", lambda _: ["93.184.216.34", address])
    with pytest.raises(FetchFailed, match="CLAIMDESK_ALLOW_PRIVATE_LINKS"):
        web.public_addresses("news.example")


def test_a_strangers_link_to_a_private_host_is_never_requested_unless_that_is_allowed(server):
    server.page("/", b"inside")
    with pytest.raises(FetchFailed, match="private"):
        fetch(server.url, trusted=False, allow_private=False)
    assert server.requests == []
    assert fetch(server.url, trusted=False, allow_private=True).content == b"inside"


def test_a_redirect_is_checked_like_a_link(server):
    with closing(Web()) as other:
        for target, cause in ((other.url, "private"), ("ftp://127.0.0.1/", "http"), ("/", "redirects too often")):
            server.page("/", b"", status=302, Location=target)
            with pytest.raises(FetchFailed, match=cause):
                as_operator(server.url)
        assert other.requests == []


def test_the_connection_goes_to_the_address_that_was_checked(server, monkeypatch):
    monkeypatch.setattr(web, "resolve", lambda _: ["127.0.0.1"])
    monkeypatch.setattr(web, "_is_public", lambda _: True)
    monkeypatch.setattr(web, "getproxies", dict)
    server.page("/", b"public")
    url = f"http://news.invalid:{server.port}/"
    fetched = fetch(url, trusted=False, allow_private=False)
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
    monkeypatch.setattr(web, "resolve", lambda _: ["127.0.0.1"])
    with pytest.raises(FetchFailed):
        fetch(link, trusted=False, allow_private=False)
