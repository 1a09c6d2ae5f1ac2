"""A sentence without the furniture of a post: links, mentions, hashtags, emoji, bullets and alarms."""

import re
from collections.abc import Iterator

from claimdesk.language.context import ONLY_MENTIONED
from claimdesk.language.sentences import Span, sentence_spans
from claimdesk.language.wording import EMOJI
from claimdesk.language.words import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    IRREGULAR_PASTS,
    PREPOSITIONS,
    THIRD_PERSON_VERBS,
    WORD,
    any_of,
    is_verb,
    words,
)
from claimdesk.text import MAX_CLAIM_CHARACTERS, canonical

MAX_HEADING_WORDS = 4

_LINK = r"(?:https?://|www\.|pic\.twitter\.com/)\S+"
_ALARMS = (
    "breaking|just in|update|exclusive|icymi|alert|urgent|watch|reminder|fact|new|warning|psa|news|newsflash|tip|notice"
    "|note|caution|fyi|bottom line|important|attention|announcement|advisory|revealed|developing"
)
# As in "Fun fact" and "Public health notice". "Fake news" is a stance.
_ALARM = r"(?i:(?!fake|false|hoax|myth)(?:[a-z]+\ ){0,2}?(?:" + _ALARMS.replace(" ", r"\ ") + "))"
# A mention before a verb is the subject, and stays. Before "is it" or "did you" it is someone being asked.
_TAKES_AN_OBJECT = (
    r"(?!(?:thank|thi|ye|it|that|he|she|what|look|sound|seem|gues|plu|alway)s)[a-z]+s(?= (?:an?|the|\d+)\b)"
)
_VERB = rf"(?:{any_of(AUXILIARIES, IRREGULAR_PASTS, THIRD_PERSON_VERBS)}|[a-z]+ed|{_TAKES_AN_OBJECT})(?:n['’]t)?\b"
_PREDICATE = rf"(?:(?:and|&amp;|&) @\w+ )?(?:just |now |never |also )?{_VERB}(?! (?:it|you|u|this|that|there|anyone) )"
_ADDRESSEE = rf"@\w+(?:[:,](?=\s)|(?=\s)(?!\s+{_PREDICATE}))"
# Words that only tie a sentence to the one before.
_FILLERS = (
    "so|well|now|look|listen|however|meanwhile|also|in fact|by the way|you know|i mean|yes|yeah|no|okay|ok|frankly"
    "|of course|first of all|number one|believe me|let me tell you|honestly|actually|remember|folks|um|uh"
    r"|(?:mr\.?|madam) (?:deputy )?(?:speaker|president|chair(?:man|woman)?)"
)
_CONNECTIVE = rf"(?:(?:And|But|Yet),?|(?i:{_FILLERS}),|(?:You know|In fact|In reality)(?= [A-Z]))(?= (?!so\b))"
# As in "NAIROBI, Kenya (AP) — ". Before a second dash it is a subject with an aside.
_DATELINE = r"[A-Z]{4,}(?: [A-Z]+){0,2}(?:, [\w. ]{2,20}?){0,2}(?: \(\w+\))? (?:--?|[–—]) (?=[A-Z\d])(?!.* [-–—] )"

_LEADING = re.compile(
    rf"""(?>(?:\s|{EMOJI}|{_LINK}|[RQ]T\s+@\w+:?|\.?(?-x:{_ADDRESSEE})|(?-x:{_CONNECTIVE}|{_DATELINE})
         |\#?{_ALARM}\s?(?:[:|]|[-–—]\s)|\#?BREAKING\b|(?:Table|Figure|Chart)\s\d+:
         |[•·▪►→]|[-–—*>](?=\s+\D)|\d{{1,2}}[.)/](?=\s))*)""",
    re.VERBOSE,
)
_TRAILING_WORD = re.compile(rf"{_LINK}|(?:{EMOJI})+|[#@][^\W\d]\w*")
_INSIDE = re.compile(rf"{_LINK}|{EMOJI}")
# Colour codes, soft hyphens, zero-width spaces and marks of direction.
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_I_QUOTE = re.compile(r",? and I quote(?: here)?(?=[:,])")
_HASH = re.compile(r"(?<!\w)#(?=[^\W\d])")
_ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">"}
_ENTITY = re.compile("|".join(_ENTITIES))
# After these words a hashtag or mention is part of the sentence.
_NEEDS_MORE = PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | (DETERMINERS - words("this that these those her"))
_NEEDS_MORE |= words(
    """say says said wrote claims warns reports tweets cause causes caused cure cures prevent prevents stop stops kill
    kills spreads contain contains bans banned funds funded owns beat overtaken overtook defeated elected sanctioned
    invaded attacked bombed joined visited blamed sued"""
)
# Posts use a link or an emoji as a full stop. A flag is more often part of a name.
_STOP = re.compile(rf"(?<=[a-z0-9:]) ?(?:{_LINK}|(?![\U0001f1e6-\U0001f1ff])(?>{EMOJI}+)) ++(?=[A-Z])")
_INTERRUPTED = re.compile(r"^(?:\.\.\.|…|--) ?(?:that|which|and|or|to|of|because)\b|^[^,]{0,60}--$")
_EMPTY_REMARK = re.compile(rf"(?:\S+ ){{1,4}}{ONLY_MENTIONED}")


def statement_spans(text: str) -> Iterator[Span]:
    """Each sentence's span, narrowed to its statement."""
    for start, end in sentence_spans(text):
        if not (sentence := text[start:end]).isascii() or "://" in sentence:
            for stop in _STOP.finditer(text, start, end):
                yield trimmed(text, start, stop.start())
                start = stop.end()
        yield trimmed(text, start, end)


def trimmed(text: str, start: int, end: int) -> Span:
    start = _LEADING.match(text, start, end).end()  # type: ignore[union-attr]
    kept = text[start:end].rstrip()
    while (ending := kept.rsplit(maxsplit=2)) and _TRAILING_WORD.fullmatch(last := ending[-1]):
        if last[0] in "#@" and len(ending) > 1 and ending[-2].lower() in _NEEDS_MORE:
            break
        kept = kept.removesuffix(last).rstrip()
    return start, start + len(kept)


def clean(statement: str) -> str:
    statement = _I_QUOTE.sub("", _INVISIBLE.sub("", statement))
    statement = _ENTITY.sub(lambda entity: _ENTITIES[entity[0]], _HASH.sub("", _INSIDE.sub(" ", statement)))
    cleaned = canonical(statement)
    # NFC writes a few rare characters as two or three. A statement that would outgrow a claim loses their marks.
    return (
        cleaned
        if len(cleaned) <= MAX_CLAIM_CHARACTERS
        else canonical("".join(canonical(c)[:1] or c for c in statement))
    )


def is_fragment(statement: str) -> bool:
    """Whether it is a heading, a few loose words, an empty remark or half of an interrupted sentence."""
    if _INTERRUPTED.search(statement) or _EMPTY_REMARK.match(statement):
        return True
    found = WORD.findall(statement.lower())
    if len(found) < 2 or (len(found) == 2 and not is_verb(found[1])):
        return True
    unfinished = (
        len(found) <= MAX_HEADING_WORDS and not re.search(r"[^.][.!]$", statement) and not re.search(r"\d", statement)
    )
    # An unknown verb may end in "s", or follow a plural.
    may_have_verb = any(word.endswith("s") for word in found[found[1] in PREPOSITIONS : -1])
    return unfinished and not may_have_verb and not any(map(is_verb, found[1:]))
