"""Posts from X's API v2 (whole responses, or rows flattened by tools such as twarc) and from its archives.

The API says "tweet" in its older names and "post" in its newer ones.
"""

from html import unescape
from typing import Any

from claimdesk.readers.rows import Row, dig, listed, post

MARKS = frozenset({"edit_history_tweet_ids", "referenced_tweets", "note_tweet", "reply_settings"})
MARKS |= {"edit_history_post_ids", "referenced_posts", "note_post"}


def rows(value: dict[str, Any]) -> list[Row] | None:
    if dig(value, "meta", "result_count", of=int) == 0:
        return []
    if dig(value, "tweet", "id_str") and dig(value, "tweet", "full_text"):
        return [_row(_from_archive(value["tweet"]), {}, {})]
    tweets = listed(value.get("data")) or [value]
    known = "data" in value and dig(value, "includes", of=dict) is not None
    if not all(dig(t, "id") and isinstance(t.get("text"), str) and (known or MARKS & t.keys()) for t in tweets):
        return None
    included = {
        kind: {dig(item, "id"): item for item in listed(dig(value, "includes", kind, of=list))}
        for kind in ("users", "tweets", "posts")
    }
    referenced = included["tweets"] | included["posts"]
    return [_row(tweet, included["users"], referenced) for tweet in tweets]


def _from_archive(tweet: dict[str, Any]) -> dict[str, Any]:
    edits = dig(tweet, "edit_info", "edit", "editControlInitial", of=dict) or dig(
        tweet, "edit_info", "initial", of=dict
    )
    return {
        "id": tweet["id_str"],
        "text": tweet["full_text"],
        "created_at": tweet.get("created_at"),
        "edit_history_post_ids": dig(edits, "editTweetIds", of=list),
    }


def _row(tweet: dict[str, Any], users: dict[str, Any], tweets: dict[str, Any]) -> Row:
    def handle(of: Any) -> Any:
        return dig(of, "author", "username") or dig(users, dig(of, "author_id"), "username")

    text = _text(tweet)
    for reference in listed(tweet.get("referenced_posts") or tweet.get("referenced_tweets")):
        # A repost's own text is cut short.
        reposted = dig(reference, "type") in ("retweeted", "reposted")
        if reposted and (whole := _text(tweets.get(dig(reference, "id"), reference))):
            text = f"{text.partition(': ')[0]}: {whole}" if text.startswith("RT @") else whole
    first_id = dig(tweet, "edit_history_post_ids", 0) or dig(tweet, "edit_history_tweet_ids", 0)
    return post(
        "x",
        first_id or tweet["id"],  # each edit has an id of its own
        id=tweet["id"],
        text=text,
        author=handle(tweet) or dig(tweet, "author_id"),
        time=tweet.get("created_at"),
        url=f"https://x.com/{handle(tweet) or 'i'}/status/{tweet['id']}",
    )


def _text(tweet: Any) -> str:
    return unescape(dig(tweet, "note_post", "text") or dig(tweet, "note_tweet", "text") or dig(tweet, "text") or "")
