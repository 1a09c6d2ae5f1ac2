"""Mastodon statuses. One is known by its `uri`, since every server gives it another id."""

import re
from typing import Any

from claimdesk.readers.formats.markup import fragment_text
from claimdesk.readers.rows import Row, dig, post

PLATFORM = "mastodon"

# Servers add this line to a post that quotes another, for clients that cannot show the quotation.
_QUOTED_LINK = re.compile(r"^(?:RE|QT): https?://\S+$\n*", re.MULTILINE)


def rows(value: dict[str, Any]) -> list[Row] | None:
    status = dig(value, "reblog", of=dict) or value
    if not (dig(status, "uri") and dig(status, "account", "acct") and isinstance(status.get("content"), str)):
        return None
    body = _QUOTED_LINK.sub("", fragment_text(status["content"])).strip()
    text = "\n\n".join(filter(None, [dig(status, "spoiler_text"), body]))
    fields = {"author": status["account"]["acct"], "time": status.get("created_at"), "url": status.get("url")}
    return [post(PLATFORM, status["uri"], id=status.get("id"), text=text, **fields)]
