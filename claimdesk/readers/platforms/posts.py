"""The posts inside a JSON object: a platform's own forms, or a list under a name such as "data"."""

from collections.abc import Iterator
from typing import Any

from claimdesk.readers.formats import feeds
from claimdesk.readers.platforms import bluesky, mastodon, reddit, telegram, x
from claimdesk.readers.rows import Row, TextField, listed, named_fields

_DIALECTS = (bluesky.account_rows, bluesky.rows, mastodon.rows, reddit.rows, telegram.rows, feeds.json_rows, x.rows)
_LISTS = ("ancestors", "descendants", "statuses", "posts", "feed", "records", "tweets", "items", "results", "data")
_THREAD = ("thread", "parent", "post", "replies", "tweet")
MAX_DEPTH = 100


def unpack(value: dict[str, Any], text_field: TextField, depth: int = 0) -> Iterator[Row]:
    plain = "text" in value and x.MARKS.isdisjoint(value)
    # A field that the user named is taken, whatever platform the row is from.
    if not (plain if "text" in text_field else text_field.is_filled_in(value)):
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
    if text_field.is_filled_in(value):
        return None
    if names := [name for name in (*_LISTS, *_THREAD) if isinstance(value.get(name), dict | list)]:
        empty_answer = "id" not in value and not any(value[name] for name in names)
        return [] if empty_answer else [item for name in names for item in listed(value[name])] or None
    lists = [items for held in value.values() if isinstance(held, list) and (items := listed(held))]
    return lists[0] if len(lists) == 1 and text_field.is_filled_in(lists[0][0]) else None
