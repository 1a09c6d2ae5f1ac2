from contextlib import closing

import pytest

from receivers import Mailbox, Receiver


@pytest.fixture
def receiver(monkeypatch):
    monkeypatch.setenv("CLAIMDESK_ALLOW_PRIVATE_LINKS", "true")
    with closing(Receiver()) as receiver:
        yield receiver


@pytest.fixture
def mailbox(monkeypatch):
    with closing(Mailbox()) as mailbox:
        monkeypatch.setenv("CLAIMDESK_SMTP_URL", f"smtp+plain://127.0.0.1:{mailbox.port}")
        monkeypatch.setenv("CLAIMDESK_MAIL_FROM", "Claimdesk <desk@example.org>")
        yield mailbox
