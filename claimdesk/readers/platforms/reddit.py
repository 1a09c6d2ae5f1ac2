"""Reddit's posts and comments, from its API or from a dump."""

from html import unescape
from typing import Any

from claimdesk.readers.rows import Row, dig, listed, post

_GONE = ("[deleted]", "[removed]")


def rows(value: dict[str, Any]) -> list[Row] | None:
    kind, thing = dig(value, "kind"), dig(value, "data", of=dict)
    if kind == "Listing" and thing:
        return [row for child in listed(thing.get("children")) for row in rows(child) or []]
    thing = thing if kind in ("t1", "t3") and thing else value
    if not (
        dig(thing, "id") and "subreddit" in thing and "created_utc" in thing and {"body", "selftext"} & thing.keys()
    ):
        return None
    body, path = dig(thing, "body") or dig(thing, "selftext"), dig(thing, "permalink")
    text = "\n\n".join(part for part in (dig(thing, "title"), body) if part and part not in _GONE)
    row = post(
        "reddit",
        f"{'t1' if 'body' in thing else 't3'}_{thing['id']}",
        deleted=body in _GONE and not text,
        id=thing["id"],
        text=unescape(text),
        author=thing.get("author"),
        time=thing["created_utc"],
        url=f"https://www.reddit.com{path}" if path and path.startswith("/") else path,
    )
    return [row, *(rows(dig(thing, "replies", of=dict) or {}) or [])]
