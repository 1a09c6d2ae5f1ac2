"""Reddit's posts and comments, from its API or from a dump."""

from html import unescape
from typing import Any

from claimdesk.readers.rows import Row, dig, listed, post

_GONE = ("[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]", "[ Removed by moderator ]")


def rows(value: dict[str, Any]) -> list[Row] | None:
    kind, thing = dig(value, "kind"), dig(value, "data", of=dict)
    if kind == "Listing" and thing:
        return [row for child in listed(thing.get("children")) for row in rows(child) or []]
    thing = thing if kind in ("t1", "t3") and thing else value
    if not (
        dig(thing, "id") and "subreddit" in thing and "created_utc" in thing and {"body", "selftext"} & thing.keys()
    ):
        return None
    parts = [dig(thing, "title"), dig(thing, "body") or dig(thing, "selftext")]
    path = dig(thing, "permalink")
    row = post(
        "reddit",
        f"{'t1' if 'body' in thing else 't3'}_{thing['id']}",
        # Reddit goes on showing the title of a deleted post.
        deleted=any(part in _GONE for part in parts) or thing.get("removed_by_category") == "deleted",
        id=thing["id"],
        text=unescape("\n\n".join(filter(None, parts))),
        author=thing.get("author"),
        time=thing["created_utc"],
        url=f"https://www.reddit.com{path}" if path and path.startswith("/") else path,
    )
    return [row, *(rows(dig(thing, "replies", of=dict) or {}) or [])]
