"""Posts from X's API v2: whole responses, and the flattened rows of tools such as twarc."""

from html import unescape
from typing import Any

from claimdesk.readers.rows import Row, dig, listed, post

MARKS = frozenset({"edit_history_tweet_ids", "referenced_tweets", "reply_settings", "note_tweet"})


def rows(value: dict[str, Any]) -> list[Row] | None:
    if dig(value, "meta", "result_count", of=int) == 0:
        return []
    tweets = listed(value.get("data")) or [value]
    known = "data" in value and dig(value, "includes", of=dict) is not None
    if not all(dig(t, "id") and isinstance(t.get("text"), str) and (known or MARKS & t.keys()) for t in tweets):
        return None
    included = {
        kind: {dig(item, "id"): item for item in listed(dig(value, "includes", kind, of=list))}
        for kind in ("users", "tweets")
    }
    return [_row(tweet, included["users"], included["tweets"]) for tweet in tweets]


def _row(tweet: dict[str, Any], users: dict[str, Any], tweets: dict[str, Any]) -> Row:
    def handle(of: Any) -> Any:
        return dig(of, "author", "username") or dig(users, dig(of, "author_id"), "username")

    text = _text(tweet)
    for reference in listed(tweet.get("referenced_tweets")):
        # A repost's own text is cut short.
        if dig(reference, "type") == "retweeted" and (whole := _text(tweets.get(dig(reference, "id"), reference))):
            text = f"{text.partition(': ')[0]}: {whole}" if text.startswith("RT @") else whole
    return post(
        "x",
        dig(tweet, "edit_history_tweet_ids", 0) or tweet["id"],  # each edit has an id of its own
        id=tweet["id"],
        text=text,
        author=handle(tweet) or dig(tweet, "author_id"),
        time=tweet.get("created_at"),
        url=f"https://x.com/{handle(tweet) or 'i'}/status/{tweet['id']}",
    )


def _text(tweet: Any) -> str:
    return unescape(dig(tweet, "note_tweet", "text") or dig(tweet, "text") or "")
