import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from claimdesk_dashboard.app import create_app
from pages import signed_in
from support import a_verdict, claims_of, missing, store_verdict

expect.set_options(timeout=120_000)


@pytest.fixture
def app(database, sample_corpus):
    app = create_app()
    yield app
    app.extensions["claimdesk"].database.engine.dispose()


@pytest.fixture
def client(app, database):
    return signed_in(app, database, "ann")


@pytest.fixture
def claim(database):
    store_verdict(database, *claims_of(database, "The Moon is made of cheese."), a_verdict())


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or missing("There is no Chromium."))


@pytest.fixture
def tab(browser, app, client):
    """A page that shares the client's sign-in. No worker runs, and an error in a script fails the test."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
    url, cookie, errors = f"http://127.0.0.1:{server.port}", app.config["SESSION_COOKIE_NAME"], []
    with browser.new_context(base_url=url) as context:
        context.add_cookies([{"name": cookie, "value": client.get_cookie(cookie).value, "url": url}])
        context.on("weberror", lambda error: errors.append(error.error.message))
        yield context.new_page()
    server.shutdown()
    server.server_close()
    assert errors == []


@pytest.fixture
def ben(app, client, database):
    """A checker, beside the editor ann."""
    return signed_in(app, database, "ben")


@pytest.fixture
def eve(app, client, database):
    """A second editor."""
    return signed_in(app, database, "eve", "editor")
