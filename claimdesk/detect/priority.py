"""A claim's priority: the model's score for its sentence, adjusted for what its whole post says."""

import re
from collections.abc import Mapping

# What multiplies the odds that a desk will check a claim. These were chosen on the detection dev sets.
# Each sign that its post was made to be passed on:
ALARM_ODDS = 2.5
# Each tenth of the rest of its document that reads as a rumour's, beyond the share that plain news has:
RUMOUR_ODDS, USUAL_RUMOURED_SHARE = 2.6, 0.12
# A figure in it, which can be looked up:
FIGURE_ODDS = 1.4
# A need for context, which the checker must then find:
CONTEXT_ODDS = 0.8

# A few words prove little, so every document is taken to have this much plain text too.
PLAIN_CHARACTERS = 100
# A longer text is an article or a transcript, in which one such sign says nothing of the rest.
MAX_POST_CHARACTERS = 4000

_FIGURE = re.compile(r"\d|\b(?:percent|[mb]illion|trillion|half|thirds?|twice)\b")
_PLEA = r"(?:share|forward|spread|pass|repost|retweet)"
_ALARM = "breaking|urgent|alert|warning|shocking|exposed|beware|attention"
_SIGNS = [
    re.compile(rf"(?i)\b(?:{_PLEA} (?:this|it on|widely|the word|before)|(?:please|pls|plz) {_PLEA}|go viral)\b"),
    re.compile(rf"\b(?:{_ALARM.upper()})\b|(?i:\b(?:{_ALARM}) ?[:!])|[🚨⚠‼❗😱😡🤬👇]|!!|\?\?"),
    re.compile(r"\b[A-Z]{3,}(?:\W{1,3}[A-Z]{2,}\b){2}"),  # shouting
]


class Surroundings:
    """What a document adds to the priority of each claim in it. `rumours` has its statements' `rumour` scores."""

    def __init__(self, text: str, rumours: Mapping[str, float]) -> None:
        self._alarms = sum(bool(sign.search(text)) for sign in _SIGNS) if len(text) <= MAX_POST_CHARACTERS else 0
        self._rumours = rumours
        self._characters = sum(map(len, rumours))
        self._rumoured_characters = sum(len(statement) * score for statement, score in rumours.items())

    def priority(self, statement: str, score: float, *, needs_context: bool) -> float:
        """The priority of a statement to which the model gave `score`."""
        rumoured_tenths = 10 * max(self._rumoured_share_beside(statement) - USUAL_RUMOURED_SHARE, 0)
        odds = ALARM_ODDS**self._alarms * RUMOUR_ODDS**rumoured_tenths
        if _FIGURE.search(statement):
            odds *= FIGURE_ODDS
        if needs_context:
            odds *= CONTEXT_ODDS
        weighted: float = score * odds
        return round(weighted / (weighted + 1 - score), 4)

    def _rumoured_share_beside(self, statement: str) -> float:
        """How much of the other text reads as a rumour's. The statement's own wording is in its score already."""
        own = len(statement) if statement in self._rumours else 0
        rumoured = self._rumoured_characters - own * self._rumours.get(statement, 0)
        return rumoured / (self._characters - own + PLAIN_CHARACTERS)
