"""The posts inside a JSON object: a platform's own forms, or a list under a name such as "data"."""

from collections.abc import Iterator
from typing import Any

from claimdesk.readers import bluesky, feeds, mastodon, reddit, x
from claimdesk.readers.rows import Row, TextField, listed, named_fields

_DIALECTS = (bluesky.rows, mastodon.rows, reddit.rows, feeds.json_rows, x.rows)
_LISTS = ("ancestors", "descendants", "statuses", "posts", "feed", "records", "tweets", "items", "results", "data")
_THREAD = ("thread", "parent", "post", "replies", "tweet")
MAX_DEPTH = 100


def unpack(value: dict[str, Any], text_field: TextField, depth: int = 0) -> Iterator[Row]:
    if "text" not in value or not x.MARKS.isdisjoint(value):  # most rows are plain, and leave here
        for dialect in _DIALECTS:
            if (rows := dialect(value)) is not None:
                yield from rows
                return
        if depth < MAX_DEPTH and (inner := _inner(value, text_field)) is not None:
            for item in inner:
                yield from unpack(item, text_field, depth + 1)
            return
    yield Row(None, named_fields(value))


def _inner(value: dict[str, Any], text_field: TextField) -> list[dict[str, Any]] | None:
    if any(name in text_field and not isinstance(held, dict | list) for name, held in named_fields(value).items()):
        return None
    if names := [name for name in (*_LISTS, *_THREAD) if isinstance(value.get(name), dict | list)]:
        return [item for name in names for item in listed(value[name])]
    lists = [items for held in value.values() if isinstance(held, list) and (items := listed(held))]
    return lists[0] if len(lists) == 1 and any(name in text_field for name in named_fields(lists[0][0])) else None
