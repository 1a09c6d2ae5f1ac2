"""Bluesky posts: events of either Jetstream protocol, and the views that its API returns."""

from typing import Any

from claimdesk.readers.rows import Row, dig, post
from claimdesk.records.documents import AccountChange, AccountStatus
from claimdesk.text import storable

PLATFORM = "bluesky"
POSTS = "app.bsky.feed.post"

_KINDS = frozenset({"kind", "commit", "collection", "account", "identity", "sync"})
# Other statuses, such as "throttled", say nothing about the account's posts.
_INACTIVE = {"deleted": AccountStatus.DELETED} | dict.fromkeys(
    ("takendown", "suspended", "deactivated"), AccountStatus.HIDDEN
)


def event_of(message: dict[str, Any]) -> dict[str, Any] | None:
    """In the flat form of the second protocol."""
    if "time_us" in message and dig(message, "did") and not _KINDS.isdisjoint(message):
        return message | (dig(message, "commit", of=dict) or {})
    event = dig(message, "payload", of=dict) or message
    is_event = "seq" in event and dig(event, "did") and not _KINDS.isdisjoint(event)
    return event if is_event or (dig(event, "$type") or "").startswith("network.bsky.jetstream") else None


def account_change(event: dict[str, Any]) -> AccountChange | None:
    active, did = dig(event, "account", "active", of=bool), dig(event, "did")
    status = AccountStatus.ACTIVE if active else _INACTIVE.get(dig(event, "account", "status"))
    return AccountChange(PLATFORM, storable(did), status) if status and did else None


def account_rows(value: dict[str, Any]) -> list[Row] | None:
    event = event_of(value)
    change = account_change(event) if event else None
    return [Row(None, {}, PLATFORM, account=change)] if change else None


def rows(value: dict[str, Any]) -> list[Row] | None:
    if (event := event_of(value)) is not None:
        if event.get("collection") != POSTS or not (dig(event, "did") and dig(event, "rkey")):
            return []
        return [_row(event["did"], event["rkey"], event.get("record"), deleted=event.get("operation") == "delete")]
    match (dig(value, "uri") or "").split("/"):
        case ["at:", "", did, collection, key] if collection == POSTS and value.keys().isdisjoint({"text", "content"}):
            record = value.get("record") or value.get("value")
            return [_row(did, key, record, handle=dig(value, "author", "handle"))] if record else []
    return None


def _row(did: str, key: str, record: Any, handle: str | None = None, deleted: bool = False) -> Row:
    uri = f"at://{did}/{POSTS}/{key}"
    fields = {"text": dig(record, "text"), "time": dig(record, "createdAt"), "author": handle or did}
    return post(PLATFORM, uri, deleted, id=uri, url=f"https://bsky.app/profile/{did}/post/{key}", **fields)
