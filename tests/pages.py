"""Helpers for tests of the dashboard."""

import re

from claimdesk_db.accounts import users


def link_for(database, name):
    with database.transaction() as connection:
        return f"/sign-in/{users.new_link_token(connection, users.add(connection, name))}"


def signed_in(app, database, name):
    client = app.test_client()
    client.get(link_for(database, name))
    return client


def hidden_fields(client, path):
    inputs = re.findall(r'<input[^>]* type="hidden"[^>]*>', client.get(path).text)
    return {re.search(r'name="(\w+)"', tag)[1]: re.search(r'value="([^"]*)"', tag)[1] for tag in inputs}


def submit(client, path, **fields):
    """With the hidden fields of the page that has this form."""
    page = path if re.fullmatch(r"/claims/\d+|/sign-in.*", path) else "/account"
    return client.post(path, data=hidden_fields(client, page) | fields)


def sign_in_link(process):
    return next(found[0] for line in process.stdout if (found := re.search(r"http://\S+/sign-in/\S+", line)))
