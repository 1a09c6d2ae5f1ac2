"""Reported speech: "X said that Y", "Y, said X" and their kin."""

import re
from dataclasses import dataclass
from itertools import pairwise

from claimdesk.language.names import is_person
from claimdesk.language.sentences import Span
from claimdesk.language.words import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    PREPOSITIONS,
    WEEKDAYS,
    WORD,
    any_of,
    is_past,
    is_verb,
    third_person,
    words,
)
from claimdesk.records.claims import Stance

MAX_SOURCE_WORDS = 14
# As in "Ann Lee, 34, a nurse from Leeds, said".
MAX_DESCRIPTIONS = 3
# Where no "that" opens a clause, its verb comes within so many words.
MAX_SUBJECT_WORDS = 12


def _forms(verbs: str, irregular: str = "") -> frozenset[str]:
    def past(verb: str) -> str:
        return f"{verb[:-1]}ied" if third_person(verb).endswith("ies") else f"{verb.removesuffix('e')}ed"

    return words(irregular).union(*({verb, third_person(verb), past(verb)} for verb in verbs.split()))


# These seldom take a plain object, so whatever follows them is a clause.
_ONLY_SAYING = _forms("insist argue allege contend assert believe reckon tweet", "say says said")
_TELLING = _forms("inform assure remind", "tell tells told")
_DENYING = _forms("deny dispute refute")
_DOUBTING = _forms("doubt question wonder ask")
_SAYING = _ONLY_SAYING | _TELLING | _DENYING | _DOUBTING
_SAYING |= _forms(
    """claim state warn add announce declare report confirm concede acknowledge maintain suggest explain note stress
    emphasise emphasize reveal disclose testify boast complain estimate predict conclude reply respond remark observe
    recall repeat reiterate caution charge counter protest lament proclaim post indicate mention comment affirm shout
    grumble mutter whisper retort exclaim joke fume""",
    "admit admits admitted write writes wrote brag brags bragged swear swears swore",
)
_VERB = re.compile(rf" ({any_of(_SAYING)}|point(?:s|ed)? out)\b(?![-'’])")
_FALSELY = r"falsely|wrongly|incorrectly|baselessly|misleadingly|mistakenly|erroneously|inaccurately"
_BEFORE_VERB = re.compile(
    r"(?: (?:ha(?:s|ve|d)|also|later|then|once|now|again|still|often|always|long|just|[a-z]+ly)){1,3}$"
)
_OPENS_LEAD_IN = rf"{any_of(PREPOSITIONS)}|[a-z]+ing (?:to|at|in|on|from|after)|asked|last|earlier|later|yesterday"
_LEAD_IN = re.compile(rf"(?i:{_OPENS_LEAD_IN})\b[^,]{{0,80}}, ")
_NOT_IN_SOURCE = (AUXILIARIES | CONJUNCTIONS) - {"and"} | words(
    "not never no nobody none neither who whoever which what why how to there anyone you please let"
)
_SURE_VERBS = AUXILIARIES | words("rose fell grew shrank took gave went came began became died")
# After these, "claims" and "reports" are nouns.
_BEFORE_NOUN = DETERMINERS | PREPOSITIONS | words("false fake baseless viral unfounded new recent many media and")

_WHEN = rf"(?:(?:on |last )?(?:{'|'.join(WEEKDAYS)})|yesterday|today|(?:last|this) (?:night|week|month|year|morning))"
_OPENS_ADJUNCT = re.compile(rf" (?:{any_of(PREPOSITIONS)}|{_WHEN}|earlier|later|again|[a-z]+ly|reporters)\b")
_UP_TO_CLAUSE = re.compile(r"""(?P<between>(?: [^\s"“]+){0,12}?)(?:,? that,? |: |, (?=["“‘]))(?=\S)""")
_LISTENER = r"(?: (?:the )?(?:[A-Z][\w'’-]* ){0,3}[A-Z][\w'’-]*| (?:the |a )?[a-z]+)"
_BARE = re.compile(rf"(?: {_WHEN})? (?=\S)")
_BARE_AFTER_LISTENER = re.compile(rf"{_LISTENER}(?: {_WHEN})? (?=[a-z\d\"“])")
_RUMOUR = r"(?:(?:the |a |any )?(?:[a-z]+ )?(?:claims?|reports?|rumou?rs?|suggestions?|allegations?|idea|accusations?))"
_REJECTING = re.compile(
    rf" (?:den(?:y|ies|ied)|(?:reject|dismiss|debunk|rubbish)(?:e?s|ed)?|(?:refute|dispute)[sd]?) {_RUMOUR} that (?=\S)"
)
_WHETHER = re.compile(r" (?:whether|if) (?=\S)")
_ACCORDING_TO = re.compile(r"(?i:according to) (?P<source>[^,]+(?:, (?:an?|the|who) [^,]+(?=, \S+ \S))?), (?=\S)")

_AS_PUT = re.compile(r"As (?P<source>[A-Z][^,]{1,60}?) (?:puts? it|said|says|noted|notes|pointed out), (?=\S)")
# Any other verb between a person and "that" is one of saying, unless it is one of these.
_OTHER_VERB = re.compile(r" ([a-z]+ed) that (?=\S)")
_NOT_SAYING = words(
    """ensured realised realized discovered learned hoped feared worried wished dreamed imagined pretended decided
    demanded ordered proposed requested recommended urged required expected assumed proved showed promised vowed"""
)

_BREAK = re.compile(r"""(?:,(?P<closed>["”’'])?|(?<=[?!])(?P<exclaimed>["”])|(?P<before_comma>["”]),| [-–—]) """)
_VERB_FIRST = re.compile(r"(?P<verb>according to|[a-z]+) (?P<source>.+)")
_RELATIVE_CLAUSE = re.compile(r", (?:who|which|whose)\b[^,]*")


@dataclass(frozen=True, slots=True)
class Report:
    """What is reported, and the words for who says it.

    It is `direct` in quotation marks, and `trailing` in "Y, said X". Where the reporter calls it false, as in
    "X falsely claims that Y", the denial is the reporter's and has no source.
    """

    span: Span
    source: str | None
    verb: str
    stance: Stance
    direct: bool
    trailing: bool


def report_in(text: str, span: Span) -> Report | None:
    start, end = span
    sentence = text[start:end]
    if sentence.endswith("?") or not (found := _trailing(sentence) or _leading(sentence)):
        return None
    (first, last), source, verb, stance = found
    direct = sentence[first] in '"“‘' or sentence[last : last + 2].lstrip(",")[:1] in ('"', "”")
    return Report(unquoted(text, (start + first, start + last)), source, verb, stance, direct, trailing=first == 0)


def unquoted(text: str, span: Span) -> Span:
    """The span without the quotation marks at its ends, unless they pair with others inside it."""
    start, end = span
    words = text[start:end]
    closing = re.search(r"""["”]\.?$|(?<=[.!?])’$""", words[-2:])
    opens, closes = words[:1] in ('"', "“", "‘"), len(closing[0]) if closing else 0
    inside = words[opens : len(words) - closes]
    return span if re.search('["“”]', inside) or not inside else (start + opens, end - closes)


def is_clause(passage: str) -> bool:
    """Whether it has a verb, and a subject before that."""
    first, *others = WORD.findall(_RELATIVE_CLAUSE.sub("", passage).lower()) or [""]
    return first not in AUXILIARIES and (any(map(is_verb, others)) or (not first.isalpha() and is_verb(first)))


_Found = tuple[Span, str | None, str, Stance]


def _leading(sentence: str) -> _Found | None:
    if according := _ACCORDING_TO.match(sentence) or _AS_PUT.match(sentence):
        return (according.end(), len(sentence)), according["source"], "according to", Stance.ASSERTS
    if (rejection := _REJECTING.search(sentence)) and (source := _source(sentence[: rejection.start()])):
        return (rejection.end(), len(sentence)), source, "denied", Stance.DENIES
    for found in _VERB.finditer(sentence):
        before, verb = sentence[: found.start()], found[1]
        if not (source := _source(before)) or (start := _clause_after(sentence, verb, found.end())) is None:
            continue
        if re.search(rf"\b(?:{_FALSELY})\b|without evidence", sentence[:start]):
            return (start, len(sentence)), None, verb, Stance.DENIES
        return (start, len(sentence)), source, verb, _stance(verb)
    if (other := _OTHER_VERB.search(sentence)) and other[1] not in _NOT_SAYING | _SAYING:
        source, rest = sentence[: other.start()], sentence[other.end() :]
        if source.istitle() and is_person(source) and _opens_clause(rest, surely=True):
            return (other.end(), len(sentence)), source, other[1], Stance.ASSERTS
    return None


def _stance(verb: str) -> Stance:
    return Stance.DENIES if verb in _DENYING else Stance.QUESTIONS if verb in _DOUBTING else Stance.ASSERTS


def _source(before: str) -> str | None:
    """The subject of the verb that follows these words, if they are no more than that."""
    if lead_in := _LEAD_IN.match(before):
        before = before[lead_in.end() :]
    source = re.sub(r" [-–—](?= |$)", ",", _BEFORE_VERB.sub("", before))
    head, comma, description = source.partition(",")
    set_off = description.endswith(",") or (is_person(head) and re.match(" (?:an?|the) ", description))
    if comma and not (set_off and description.count(",") <= MAX_DESCRIPTIONS + 1):
        return None
    return source.rstrip(",") if _is_noun_phrase(head) else None


def _is_noun_phrase(phrase: str) -> bool:
    parts = phrase.split()
    if not 0 < len(parts) <= MAX_SOURCE_WORDS or re.search(r"""["“”:;]|['’]s$|n['’]t\b""", phrase):
        return False
    first = parts[0] if parts[0].isupper() or parts[0] in ("Will", "May") else parts[0].lower()
    has_verb = any(is_past(word) and before.lower() not in _BEFORE_NOUN for before, word in pairwise(parts))
    return not has_verb and _NOT_IN_SOURCE.isdisjoint([first, *parts[1:]]) and parts[-1].lower() not in _BEFORE_NOUN


def _clause_after(sentence: str, verb: str, position: int) -> int | None:
    """Where the clause that this verb reports begins."""
    if verb in _DOUBTING:
        opening = _WHETHER.match(sentence, position) or (
            verb.startswith("doubt") and _UP_TO_CLAUSE.match(sentence, position)
        )
        return opening.end() if opening else None
    if opening := _UP_TO_CLAUSE.match(sentence, position):
        between, rest = opening["between"], sentence[opening.end() :]
        aside = verb in _TELLING or verb.startswith("warn") or not between or _OPENS_ADJUNCT.match(between)
        has_verb = any(word in AUXILIARIES or is_past(word) for word in between.split())
        is_relative = is_verb(first := rest.split()[0]) and (first in AUXILIARIES or bool(between))
        is_other_that = "," in between or between.rpartition(" ")[2] in PREPOSITIONS
        if aside and not (has_verb or is_relative or is_other_that) and is_clause(rest):
            return opening.end()
    bare = (_BARE_AFTER_LISTENER if verb in _TELLING else _BARE).match(sentence, position)
    return (
        bare.end()
        if bare and _opens_clause(sentence[bare.end() :], surely=verb not in _ONLY_SAYING | _TELLING)
        else None
    )


def _opens_clause(rest: str, *, surely: bool) -> bool:
    """Whether a subject and its verb come next. Few words are `surely` a verb, and no noun or participle."""
    first, *others = WORD.findall(rest)[: MAX_SUBJECT_WORDS + 1] or [""]
    if first in PREPOSITIONS | CONJUNCTIONS | AUXILIARIES | {"what", "how", "why"}:
        return False
    if is_verb(first.lower()) and not first.isalpha():
        return True
    for word in others:
        if word in _SURE_VERBS or (is_verb(word) and not surely):
            return True
        if word in CONJUNCTIONS - {"and"} or (surely and word in words("to that which who he she it they and")):
            return False
    return False


def _trailing(sentence: str) -> _Found | None:
    for pause in _BREAK.finditer(sentence):
        said, tail = sentence[: pause.start()], sentence[pause.end() :].rstrip(".")
        quoted = pause.lastgroup is not None
        if not (quoted or _VERB.search(f" {tail}") or tail.startswith("according to")) or re.search('["“]', tail):
            continue
        if (attribution := _attribution(tail, quoted=quoted)) and (quoted or is_clause(said)):
            source, verb = attribution
            end = pause.end("before_comma") - 1 if pause["before_comma"] else pause.start()
            if re.search(rf"\b(?:{_FALSELY})\b", tail):
                return (0, end), None, verb, Stance.DENIES
            return (0, end), source, verb, Stance.ASSERTS
    return None


def _attribution(tail: str, *, quoted: bool) -> tuple[str, str] | None:
    """The source and the verb of "said X" or "X said". After a quotation, any verb is one of saying."""

    def says(verb: str) -> bool:
        return verb in _SAYING - _DENYING - _DOUBTING or (quoted and is_past(verb))

    if (found := _VERB_FIRST.fullmatch(tail)) and (says(found["verb"]) or found["verb"] == "according to"):
        head = re.split(",| who ", found["source"])[0]
        if quoted or found["verb"] == "according to" or (_is_noun_phrase(head) and " that " not in head):
            return found["source"], found["verb"]
    for verb in re.finditer(r" ([a-z]+)\b", tail):
        if says(verb[1]) and (source := _source(tail[: verb.start()])):
            rest = tail[verb.end() :]
            aside = not rest or verb[1] in _TELLING or _OPENS_ADJUNCT.match(rest)
            is_whole = quoted or (aside and not re.search(r",| that ", rest) and not is_clause(f"it {rest}"))
            return (source, verb[1]) if is_whole and not tail.startswith(("and ", "but ")) else None
    return None
