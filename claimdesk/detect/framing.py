"""Who makes a statement, and whether they assert, deny or question it."""

import re
from dataclasses import dataclass

from claimdesk.language.sentences import Span
from claimdesk.records.claims import Stance

_SAYS = r"(?:said|says|claimed|claims|stated|insisted|insists|argued|argues|alleged|alleges|warned|warns|added)"
_NOT_A_NAME = (
    r"(?i:not|never|no|nobody|none|if|whether|who|that|which|when|and|but|is|are|was|were|i|we|you|\w+n['’]t)\b"
)
_WHO = rf"(?P<who>(?:(?!{_NOT_A_NAME})[\w@][\w.'’&-]*+ ){{0,6}}?(?!{_NOT_A_NAME})[\w@][\w.'’&-]*?)"
_WHAT = r"(?P<what>\S.*)"
_IT_IS = r"it(?:['’]s| is| was)"

_FRAMES = [
    (re.compile(pattern, re.DOTALL), stance)
    for pattern, stance in [
        (rf"(?i:(?:no, )?{_IT_IS} (?:not true|untrue|false|a (?:myth|lie|hoax)) that) {_WHAT}", Stance.DENIES),
        (rf"(?i:there(?:['’]s| is) no (?:evidence|proof) that) {_WHAT}", Stance.DENIES),
        (rf"(?i:myth|false|hoax|debunked|fake news|false claim) ?: {_WHAT}", Stance.DENIES),
        (
            r"(?i:(?:the )?(?:claims?|rumou?rs?|reports?) that) (?P<what>.+) (?:is|are) (?:false|untrue|not true)\W*",
            Stance.DENIES,
        ),
        (rf"{_WHO} (?:has |have )?(?:denied|denies|deny) that {_WHAT}", Stance.DENIES),
        (r"(?i:is it (?:really )?true that|i wonder (?:if|whether)) (?P<what>[^?]+)\?*", Stance.QUESTIONS),
        (r"(?i:did you know(?: that)?) (?P<what>[^?]+)\?*", Stance.ASSERTS),
        (rf"(?i:according to) {_WHO}, {_WHAT}", Stance.ASSERTS),
        (rf"{_WHO} (?:has |have |had |also )?{_SAYS}(?: that|:) {_WHAT}", Stance.ASSERTS),
        (rf"{_WHO} (?:has |have |had |also )?(?:said|says) (?!(?:to|in|on|at|of|as|so)\b){_WHAT}", Stance.ASSERTS),
        (rf"(?P<what>.+),[\"”]? (?:according to|said|says) {_WHO}\.?", Stance.ASSERTS),
        (rf"(?P<what>.+),[\"”]? {_WHO} {_SAYS}\.?", Stance.ASSERTS),
    ]
]
# Most sentences have no frame, and this says so quickly.
_CUE = re.compile(rf"\b(?:{_SAYS}|that|according|wonder|know)\b|:", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Framed:
    span: Span
    stance: Stance
    claimant: str | None = None


def plainly(text: str, span: Span) -> Framed:
    """The sentence as its author's own statement."""
    asks = text[span[0] : span[1]].rstrip("!\"'”’)").endswith("?")
    return Framed(span, Stance.QUESTIONS if asks else Stance.ASSERTS)


def inner_statement(text: str, span: Span) -> Framed | None:
    """The Y of "X said that Y", "It is not true that Y" and their kin."""
    if not _CUE.search(text, *span):
        return None
    for pattern, stance in _FRAMES:
        if frame := pattern.fullmatch(text, *span):
            if "who" in pattern.groupindex and plainly(text, span).stance is Stance.QUESTIONS:
                return None
            return Framed(_unquoted(text, frame.span("what")), stance, frame.groupdict().get("who"))
    return None


def _unquoted(text: str, span: Span) -> Span:
    start, end = span
    quotes = sum(map(text[start:end].count, '"“”'))
    opens, closes = text[start] in '"“', text[end - 1] in '"”'
    return (start + opens, max(start + opens, end - closes)) if quotes == opens + closes else span
