"""A sentence without the furniture of a post: links, mentions, hashtags, emoji, bullets and alarms."""

import re
from collections.abc import Iterator

from claimdesk.language.sentences import Span, sentence_spans
from claimdesk.text import MAX_CLAIM_CHARACTERS, canonical

_LINK = r"(?:https?://|www\.|pic\.twitter\.com/)\S+"
_EMOJI = "[\U0001f000-\U0001faff\u2600-\u27bf\u2b00-\u2bff\u23e9-\u23fa\u203c\ufe0f\u200d\u20e3\U000e0020-\U000e007f]"
_ALARM = r"(?i:breaking(?: news)?|just in|update|exclusive|icymi|alert|urgent|watch|reminder|fun fact|fact|new)"
# A lone mention before a verb is the subject, and stays.
_ADDRESSEE = r"@\w+:?(?=\s)(?!\s+(?:is|was|has|had|says|said|[a-z]+ed)\b)"

_LEADING = re.compile(
    rf"""(?>(?:\s|{_EMOJI}|{_LINK}|RT\s+@\w+:?|\.?{_ADDRESSEE}|\#?{_ALARM}\s?(?:[:|]|[-–—]\s)|\#?BREAKING\b
         |[•·▪►→]|[-–—*>](?=\s+\D)|\d{{1,2}}[.)/](?=\s))*)""",
    re.VERBOSE,
)
_TRAILING_WORD = re.compile(rf"{_LINK}|(?:{_EMOJI})+|[#@][^\W\d]\w*")
_INSIDE = re.compile(rf"{_LINK}|{_EMOJI}")
# Colour codes, soft hyphens, zero-width spaces and marks of direction.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_HASH = re.compile(r"(?<!\w)#(?=[^\W\d])")
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ENTITY = re.compile("|".join(_ENTITIES))
# After these words a hashtag or mention is part of the sentence.
_NEEDS_MORE = frozenset("a an the of in on at to for from by with and or is are was were than cause causes".split())
# Posts use a link or an emoji as a full stop. A flag is more often part of a name.
_STOP = re.compile(rf"(?<=[a-z0-9:]) ?(?:{_LINK}|(?![\U0001f1e6-\U0001f1ff])(?>{_EMOJI}+)) ++(?=[A-Z])")


def statement_spans(text: str) -> Iterator[Span]:
    """Each sentence's span, narrowed to its statement."""
    for start, end in sentence_spans(text):
        if not (sentence := text[start:end]).isascii() or "://" in sentence:
            for stop in _STOP.finditer(text, start, end):
                yield _trimmed(text, start, stop.start())
                start = stop.end()
        yield _trimmed(text, start, end)


def _trimmed(text: str, start: int, end: int) -> Span:
    start = _LEADING.match(text, start, end).end()  # type: ignore[union-attr]
    kept = text[start:end].rstrip()
    while (words := kept.rsplit(maxsplit=2)) and _TRAILING_WORD.fullmatch(last := words[-1]):
        if last[0] in "#@" and len(words) > 1 and words[-2].lower() in _NEEDS_MORE:
            break
        kept = kept.removesuffix(last).rstrip()
    return start, start + len(kept)


def clean(statement: str) -> str:
    statement = _INVISIBLE.sub("", statement)
    statement = _ENTITY.sub(lambda entity: _ENTITIES[entity[0]], _HASH.sub("", _INSIDE.sub(" ", statement)))
    cleaned = canonical(statement)
    # NFC writes a few rare characters as two or three. A statement that would outgrow a claim loses their marks.
    return (
        cleaned
        if len(cleaned) <= MAX_CLAIM_CHARACTERS
        else canonical("".join(canonical(c)[:1] or c for c in statement))
    )
