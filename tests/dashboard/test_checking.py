"""Check now. Every address that is pasted leads to this test's own server."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from pages import submit
from services import Web
from support import count, query

SENTENCE = "The harbour was dredged in May."
ARTICLE = f"<html><body><nav>Home</nav><article><p>{f'{SENTENCE} ' * 20}</p></article></body></html>".encode()


@pytest.fixture
def web():
    with closing(Web()) as server:
        server.page("/harbour", ARTICLE, Content_Type="text/html")
        yield server


@pytest.fixture
def private_links(monkeypatch):
    monkeypatch.setenv("CLAIMDESK_ALLOW_PRIVATE_LINKS", "true")


def test_a_pasted_address_is_fetched_once_as_its_article(private_links, client, database, web):
    for _ in range(2):
        assert submit(client, "/check", text=f" {web.url}/harbour#top\r\n").location == "/documents/1"
    ((text, url),) = query(database, "SELECT text, url FROM revision")
    assert text.startswith(SENTENCE)
    assert url == f"{web.url}/harbour"


def test_a_private_address_is_never_requested_by_default(client, database, web):
    page = submit(client, "/check", text=f"{web.url}/harbour")
    assert (page.status_code, web.requests, count(database, "revision")) == (422, [], 0)
    assert "private address" in page.text


@pytest.mark.parametrize(
    ("path", "cause"), [("/gone", "404"), ("/empty", "no main text"), ("/table", "neither a web page nor a PDF")]
)
def test_an_address_without_an_article_is_explained_and_kept(private_links, client, database, web, path, cause):
    web.page("/empty", b"<html><body></body></html>", Content_Type="text/html")
    web.page("/table", b"text\nOne.\nTwo.\n", Content_Type="text/csv")
    page = submit(client, "/check", text=web.url + path)
    assert (page.status_code, count(database, "revision")) == (422, 0)
    assert cause in page.text
    assert f"{web.url}{path}</textarea>" in page.text


def test_text_that_holds_an_address_is_checked_as_it_is(private_links, client, database, web):
    post = f"{web.url}/harbour shows that the harbour is closed."
    submit(client, "/check", text=post)
    assert (query(database, "SELECT text FROM revision"), web.requests) == ([(post,)], [])


def test_pasted_text_outlasts_the_end_of_a_sign_in(tab, client, database):
    pasted = 'A "long" <transcript>,\nin two lines.'
    tab.goto("/check")
    tab.get_by_role("textbox").fill(pasted)
    submit(client, "/account", password="a long password", again="a long password")  # which ends other sessions
    tab.get_by_role("button", name="Check").click()
    tab.get_by_label("Name").fill("ann")
    tab.get_by_label("Password").fill("a long password")
    tab.get_by_role("button", name="Sign in").click()
    tab.get_by_role("button", name="Send it again").click()
    expect(tab.locator("#text")).to_have_text(pasted)
    assert query(database, "SELECT text FROM revision") == [(pasted,)]
