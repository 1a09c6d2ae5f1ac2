"""Mastodon statuses. One is known by its `uri`, since every server gives it another id."""

from typing import Any

from claimdesk.readers.formats.markup import fragment_text
from claimdesk.readers.rows import Row, dig, post

PLATFORM = "mastodon"


def rows(value: dict[str, Any]) -> list[Row] | None:
    status = dig(value, "reblog", of=dict) or value
    if not (dig(status, "uri") and dig(status, "account", "acct") and isinstance(status.get("content"), str)):
        return None
    text = "\n\n".join(filter(None, [dig(status, "spoiler_text"), fragment_text(status["content"])]))
    fields = {"author": status["account"]["acct"], "time": status.get("created_at"), "url": status.get("url")}
    return [post(PLATFORM, status["uri"], id=status.get("id"), text=text, **fields)]
