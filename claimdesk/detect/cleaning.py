"""A sentence without the furniture of a post: links, mentions, hashtags, emoji, bullets and alarms."""

import re

from claimdesk.detect.sentences import Span
from claimdesk.text import canonical

_LINK = r"(?:https?://|www\.|pic\.twitter\.com/)\S+"
_EMOJI = "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u23e9-\u23fa\u203c\ufe0f\u200d\u20e3\U000e0020-\U000e007f]"
_ALARM = r"(?i:breaking(?: news)?|just in|update|exclusive|icymi|alert|urgent|watch|reminder|fun fact|fact|new)"
# A lone mention before a verb is the subject, and stays.
_ADDRESSEE = r"@\w+:?(?=\s)(?!\s+(?:is|was|has|had|says|said|[a-z]+ed)\b)"

_LEADING = re.compile(
    rf"""(?:\s|{_EMOJI}|{_LINK}|RT\s+@\w+:?|\.?{_ADDRESSEE}|\#?{_ALARM}\s?(?:[:|]|[-–—]\s)|\#?BREAKING\b
         |[•·▪►→]|[-–—*>](?=\s+\D)|\d{{1,2}}[.)/](?=\s))*+""",
    re.VERBOSE,
)
_TRAILING_WORD = re.compile(rf"{_LINK}|(?:{_EMOJI})+|[#@][^\W\d]\w*")
_INSIDE = re.compile(rf"{_LINK}|{_EMOJI}")
_HASH = re.compile(r"(?<!\w)#(?=[^\W\d])")
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ENTITY = re.compile("|".join(_ENTITIES))
# After these words a hashtag or mention is part of the sentence.
_NEEDS_MORE = frozenset("a an the of in on at to for from by with and or is are was were than cause causes".split())


def trim(text: str, span: Span) -> Span:
    """Narrow a sentence's span to its statement."""
    start, end = span
    start = _LEADING.match(text, start, end).end()  # type: ignore[union-attr]
    words = list(re.finditer(r"\S+", text[start:end]))
    while words and _TRAILING_WORD.fullmatch(last := words[-1][0]):
        if last[0] in "#@" and len(words) > 1 and words[-2][0].lower() in _NEEDS_MORE:
            break
        words.pop()
    return start, start + (words[-1].end() if words else 0)


def clean(statement: str) -> str:
    statement = _HASH.sub("", _INSIDE.sub(" ", statement))
    return canonical(_ENTITY.sub(lambda entity: _ENTITIES[entity[0]], statement))
