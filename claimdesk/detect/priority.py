"""A claim's priority: the model's score for its sentence, adjusted for what its whole post says."""

import re
from collections.abc import Mapping

# Each sign that a post was made to be passed on doubles the odds that a desk will have to check it.
ALARM_ODDS = 2.0
# A long post whose every sentence reads as a rumour's counts as having so many signs.
RUMOUR_SIGNS = 3.0
# A few words prove little, so every document is taken to have this much plain text too.
PLAIN_CHARACTERS = 200
# A claim that does not say what it is about is harder to check.
CONTEXT_ODDS = 0.5
# A longer text is an article or a transcript, in which one such sign says nothing of the rest.
MAX_POST_CHARACTERS = 4000

_PLEA = r"(?:share|forward|spread|pass|repost|retweet)"
_ALARM = "breaking|urgent|alert|warning|shocking|exposed|beware|attention"
_SIGNS = [
    re.compile(rf"(?i)\b(?:{_PLEA} (?:this|it on|widely|the word|before)|(?:please|pls|plz) {_PLEA}|go viral)\b"),
    re.compile(rf"\b(?:{_ALARM.upper()})\b|(?i:\b(?:{_ALARM}) ?[:!])|[🚨⚠‼❗😱😡🤬👇]|!!|\?\?"),
    re.compile(r"\b[A-Z]{3,}(?:\W{1,3}[A-Z]{2,}\b){2}"),  # shouting
]


def alarm_signs(text: str) -> int:
    """How many of these a post has: a plea to share it, a cry of alarm, and shouting."""
    return sum(bool(sign.search(text)) for sign in _SIGNS) if len(text) <= MAX_POST_CHARACTERS else 0


def rumour_signs(rumours: Mapping[str, float]) -> float:
    """How many signs a document's wording is worth, from each sentence's `rumour` score. Longer ones count for more."""
    characters = sum(map(len, rumours)) + PLAIN_CHARACTERS
    return RUMOUR_SIGNS * sum(len(text) * score for text, score in rumours.items()) / characters


def interest_signs(checkworthy: float) -> float:
    """One sign for a claim that is surely of public interest, and minus one for a claim that surely is not."""
    return 2 * checkworthy - 1


def adjusted(priority: float, alarms: float, *, needs_context: bool) -> float:
    weighted: float = priority * ALARM_ODDS**alarms * (CONTEXT_ODDS if needs_context else 1)
    return round(weighted / (weighted + 1 - priority), 4)
