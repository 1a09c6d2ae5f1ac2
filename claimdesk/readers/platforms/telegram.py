"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from typing import Any

from claimdesk.readers.rows import Row, dig, listed, post

_HAVE_LINKS = ("public_channel", "private_channel", "public_supergroup", "private_supergroup")


def rows(value: dict[str, Any]) -> list[Row] | None:
    if _is_chat(value):
        chats = [value]
    else:
        chats = [chat for kind in ("chats", "left_chats") for chat in listed(dig(value, kind, "list", of=list))]
        if not any(map(_is_chat, chats)):
            return None
    messages = ((chat, message) for chat in chats for message in listed(chat.get("messages")))
    return [_row(chat, message) for chat, message in messages if message.get("type") == "message" and _text(message)]


def _is_chat(value: dict[str, Any]) -> bool:
    kinds = {dig(message, "type") for message in listed(dig(value, "messages", of=list))}
    return "id" in value and "type" in value and not kinds.isdisjoint({"message", "service"})


def _row(chat: dict[str, Any], message: dict[str, Any]) -> Row:
    place = f"{chat.get('id')}/{message.get('id')}"
    time = message.get("date_unixtime") or message.get("date")  # the second is local time, and all that old ones have
    return post(
        "telegram",
        f"{place} {time}",  # outside channels, each member's export has its own numbering
        id=message.get("id"),
        text=_text(message),
        author=message.get("from") or message.get("from_id") or chat.get("name"),
        time=time,
        url=f"https://t.me/c/{place}" if dig(chat, "type") in _HAVE_LINKS else None,
    )


def _text(message: dict[str, Any]) -> str:
    """A string, or a list of strings and of objects for the parts that are links or in bold."""
    parts = dig(message, "text", of=list) or [message.get("text")]
    return "".join(dig(part) or dig(part, "text") or "" for part in parts).strip()
