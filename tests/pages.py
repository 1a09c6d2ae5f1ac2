"""Helpers for tests of the dashboard."""

import re
from copy import copy

import lxml.html
from axe_playwright_python.sync_playwright import Axe
from werkzeug.datastructures import MultiDict

from claimdesk_db.accounts import users


class Tab:
    """A page as a browser without scripts holds it: it stays as it is until one of its buttons is pressed."""

    def __init__(self, client, path):
        self.client = client
        self._show(client.get(path, follow_redirects=True))

    def _show(self, response):
        self.status, self.path, self.html = response.status_code, response.request.path, response.text
        self.page = lxml.html.fromstring(self.html)
        return self

    def _form_with(self, name):
        return next(form for form in self.page.forms if name in form.fields)

    def __getitem__(self, name):
        value = self._form_with(name).fields[name]
        return value.strip() if isinstance(value, str) else value

    def fill(self, **values):
        for name, value in values.items():
            self._form_with(name).fields[name] = value
        return self

    def buttons(self, label, near=""):
        """`near` is some text of the item that the button belongs to."""
        within = f"//*[contains(@class, 'item')][contains(., '{near}')]" if near else ""
        return self.page.xpath(f"{within}//button[normalize-space() = $label]", label=label)

    def press(self, label, near="", **headers):
        button = self.buttons(label, near)[0]
        form = next(button.iterancestors("form"))
        sent = [*form.form_values(), *([(button.get("name"), button.get("value"))] if button.get("name") else [])]
        data = MultiDict((name, re.sub(r"\r?\n", "\r\n", value or "")) for name, value in sent)
        path = button.get("formaction") or form.action
        return self._show(self.client.post(path, data=data, headers=headers, follow_redirects=True))

    def press_twice(self, label):
        """A browser shows only the answer to the second click."""
        copy(self).press(label)
        return self.press(label)

    def text(self, id=None):
        element = self.page.get_element_by_id(id) if id else self.page.body
        return " ".join(element.text_content().split())

    @property
    def problem(self):
        return " ".join(self.page.xpath("//*[@role = 'alert']/text()"))


def link_for(database, name, role=None):
    with database.transaction() as connection:
        return f"/sign-in/{users.new_link_token(connection, users.add(connection, name, role))}"


def signed_in(app, database, name, role=None):
    client = app.test_client()
    Tab(client, link_for(database, name, role)).press("Sign in")
    return client


def follow_link(page, url):
    """Sign a real browser in, and go on to the queue."""
    page.goto(url)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Queue").click()
    page.wait_for_load_state()


def assert_accessible(page):
    """In light and dark, and at a phone's width, where nothing may stick out."""
    for scheme, width in (("dark", 360), ("light", 1280)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        found = Axe().run(page).response["violations"]
        assert [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")] == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def submit(client, path, **fields):
    """Post any fields at all, with a valid token."""
    token = Tab(client, "/sign-in").page.xpath("//*[@name = 'csrf_token']/@value")[0]
    return client.post(path, data={"csrf_token": token} | fields)


def sign_in_link(process):
    return next(found[0] for line in process.stdout if (found := re.search(r"http://\S+/sign-in/\S+", line)))
