"""Reported speech: "X said that Y", "Y, said X" and their kin."""

import re
from dataclasses import dataclass

from claimdesk.detect.claimants import PUBLICATIONS
from claimdesk.detect.clauses import is_clause, is_noun_phrase, named_subject, opens_clause, opens_subject
from claimdesk.detect.saying import (
    DENYING,
    DOUBTING,
    NOT_SAYING,
    ONLY_SAYING,
    PARTICIPLES,
    SAYING,
    TELLING,
    VERB_OF_SAYING,
)
from claimdesk.language.names import is_organisation, is_person, names_in
from claimdesk.language.sentences import Span
from claimdesk.language.words import AUXILIARIES, PREPOSITIONS, WEEKDAYS, any_of, is_past, is_verb
from claimdesk.records.claims import Stance

# As in "Ann Lee, 34, a nurse from Leeds, said".
MAX_DESCRIPTIONS = 3

_FALSELY = r"falsely|wrongly|incorrectly|baselessly|misleadingly|mistakenly|erroneously|inaccurately"
_BEFORE_VERB = re.compile(
    r"(?: (?:ha(?:s|ve|d)|also|later|then|once|now|again|still|often|always|long|just|[a-z]+ly)){1,3}$"
    r"| (?:(?:is|was|has been) (?:quoted|reported|on record) as|keeps?|(?:went on|goes on|continues|likes) to"
    r"|took to \w+ to|is (?:said|reported) to have)$"
)
_OPENS_LEAD_IN = rf"{any_of(PREPOSITIONS)}|[a-z]+ing (?:to|at|in|on|from|after)|asked|last|earlier|later|yesterday"
_LEAD_IN = re.compile(rf"(?i:{_OPENS_LEAD_IN})\b[^,]{{0,80}}, ")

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
_DOUBTED = re.compile(r" that (?=\S)| (?=[A-Z]\S* \S+ \S)")
_UNFOUNDED = re.compile(r",? without (?:any |offering )?(?:evidence|proof),?(?: that)? (?=\S)")
_WHETHER = re.compile(r" (?:whether|if) (?=\S)")
_CITING = r"[Aa]ccording to|[Ii]n the (?:words|view) of|[Pp]er(?= (?:the )?[A-Z@])"
_ACCORDING_TO = re.compile(rf"(?:{_CITING}) (?P<source>[^,]+(?:, (?:an?|the|who) [^,]+(?=, \S+ \S))?), (?=\S)")

_AS_PUT = re.compile(r"As (?P<source>[A-Z][^,]{1,60}?) (?:puts? it|said|says|noted|notes|pointed out), (?=\S)")
_FINDING = re.compile(
    rf"(?P<source>[^,]{{0,60}}\b(?:{PUBLICATIONS})\b[^,]{{0,60}}?) (?:finds?|found|shows?|showed) that (?=\S)"
)
_QUOTING = re.compile(r"""(?P<clause>[^"“”:]{5,100}): (?=["“][^"“”]+["”]?\.?$)""")
_OTHER_VERB = re.compile(r" ([a-z]+ed)(?: [a-z]+ly)? that (?=\S)")

_BREAK = re.compile(r"""(?:,(?P<closed>["”’'])?|(?<=[?!])(?P<exclaimed>["”])|(?P<before_comma>["”]),| [-–—]) """)
_VERB_FIRST = re.compile(rf"(?:(?P<citing>{_CITING})|(?P<verb>[a-z]+)) (?P<source>.+)")
# "Egypt, said Lee, imports wheat", with or without quotation marks. Lee may be described after a comma.
_INTERRUPTION = re.compile(
    r"""(?=(?P<gap>(?:,["”]?|["”],) (?P<tail>[^,"“”]{4,80}(?:, (?:an?|the) [^,"“”]{1,60})?), ["“]?)[a-z\d])"""
)
# As in "by some estimates" and "looking at forecasts".
_OPENS_ASIDE = re.compile(rf"(?:{any_of(PREPOSITIONS)}|[a-z]+ing) ")
# "Lee attacked the plan, saying that Y".
_FURTHER = re.compile(rf", (?P<verb>{PARTICIPLES})\b")


@dataclass(frozen=True, slots=True)
class Report:
    """What is reported, and the words for who says it.

    It is `direct` in quotation marks, and `trailing` in "Y, said X". Where the reporter calls it false, as in
    "X falsely claims that Y", the denial is the reporter's and has no source. `gap` is the place of an attribution
    in the middle of what is reported.
    """

    span: Span
    source: str | None
    verb: str
    stance: Stance
    direct: bool
    trailing: bool
    gap: Span | None = None


def report_in(text: str, span: Span) -> Report | None:
    start, end = span
    sentence = text[start:end]
    if sentence.endswith("?"):
        return None
    if not (found := _trailing(sentence) or _leading(sentence)):
        return _interrupted(text, span)
    (first, last), source, verb, stance = found
    direct = sentence[first] in '"“‘' or sentence[last : last + 2].lstrip(",")[:1] in ('"', "”")
    return Report(unquoted(text, (start + first, start + last)), source, verb, stance, direct, trailing=first == 0)


def further_report(text: str, span: Span) -> tuple[Span, Report] | None:
    """In "Lee attacked the plan, saying that Y", the place of the first clause, and Lee's report of Y."""
    if not (further := _FURTHER.search(text, *span)):
        return None
    first = (span[0], further.start())
    skipped = _clause_after(text[further.end() : span[1]], further["verb"], 0)
    earlier = report_in(text, first)
    source = earlier.source if earlier else named_subject(text[slice(*first)])
    if skipped is None or source is None:
        return None
    start = further.end() + skipped
    said = unquoted(text, (start, span[1]))
    return first, Report(said, source, further["verb"], Stance.ASSERTS, direct=said[0] > start, trailing=False)


def _interrupted(text: str, span: Span) -> Report | None:
    for found in _INTERRUPTION.finditer(text, *span):
        gap, tail = found.span("gap"), found["tail"]
        quoted = found["gap"][-1] in '"“'
        is_balanced = quoted == bool(re.search('["”]', found["gap"][:2]))
        if not is_balanced or not (attribution := _attribution(tail, quoted=quoted)):
            continue
        source, verb = attribution
        # "The plan, announced Monday, is costly" reports nobody.
        is_sure = quoted or verb in ONLY_SAYING | {"according to"} or tail.endswith(verb) or is_person(source)
        before, after = text[span[0] : gap[0]], text[gap[1] : span[1]]
        if is_sure and not _OPENS_ASIDE.match(source) and is_clause(f"{before} {after}"):
            end = gap[1] + len(after.rstrip('."”')) if quoted else span[1]
            return Report((span[0] + quoted, end), source, verb, Stance.ASSERTS, quoted, trailing=True, gap=gap)
    return None


def unquoted(text: str, span: Span) -> Span:
    """The span without the quotation marks at its ends, unless they pair with others inside it."""
    start, end = span
    words = text[start:end]
    closing = re.search(r"""["”]\.?$|(?<=[.!?])’$""", words[-2:])
    opens, closes = words[:1] in ('"', "“", "‘"), len(closing[0]) if closing else 0
    inside = words[opens : len(words) - closes]
    return span if re.search('["“”]', inside) or not inside else (start + opens, end - closes)


_Found = tuple[Span, str | None, str, Stance]


def _leading(sentence: str) -> _Found | None:
    if according := _ACCORDING_TO.match(sentence) or _AS_PUT.match(sentence):
        return (according.end(), len(sentence)), according["source"], "according to", Stance.ASSERTS
    if (rejection := _REJECTING.search(sentence)) and (source := _source(sentence[: rejection.start()])):
        return (rejection.end(), len(sentence)), source, "denied", Stance.DENIES
    for found in VERB_OF_SAYING.finditer(sentence):
        before, verb = sentence[: found.start()], found[1]
        if not (source := _source(before)) or (start := _clause_after(sentence, verb, found.end())) is None:
            continue
        if re.search(rf"\b(?:{_FALSELY})\b|{_UNFOUNDED.pattern}", sentence[: start + 1]):
            return (start, len(sentence)), None, verb, Stance.DENIES
        return (start, len(sentence)), source, verb, _stance(verb)
    return _loosely_leading(sentence)


def _loosely_leading(sentence: str) -> _Found | None:
    """With no known verb of saying: "Lee wheezed that Y", "A study found that Y", or a quotation after a colon."""
    if (other := _OTHER_VERB.search(sentence)) and other[1] not in NOT_SAYING | SAYING:
        source, rest = _source(sentence[: other.start()]), sentence[other.end() :]
        if source and _ends_in_name(source) and (opens_subject(rest) or opens_clause(rest, surely=True)):
            return (other.end(), len(sentence)), source, other[1], Stance.ASSERTS
    if (finding := _FINDING.match(sentence)) and is_noun_phrase(finding["source"]):
        return (finding.end(), len(sentence)), finding["source"], "reported", Stance.ASSERTS
    if (opening := _QUOTING.match(sentence)) and is_person(source := named_subject(opening["clause"]) or ""):
        return (opening.end(), len(sentence)), source, "said", Stance.ASSERTS
    return None


def _ends_in_name(source: str) -> bool:
    head = source.partition(",")[0]
    return any(head.endswith(name) and (is_person(name) or is_organisation(name)) for _, name in names_in(head))


def _stance(verb: str) -> Stance:
    return Stance.DENIES if verb in DENYING else Stance.QUESTIONS if verb in DOUBTING else Stance.ASSERTS


def _source(before: str) -> str | None:
    """The subject of the verb that follows these words, if they are no more than that."""
    if lead_in := _LEAD_IN.match(before):
        before = before[lead_in.end() :]
    source = re.sub(r" [-–—](?= |$)", ",", _BEFORE_VERB.sub("", before))
    head, comma, description = source.partition(",")
    set_off = description.endswith(",") or (is_person(head) and re.match(" (?:an?|the) ", description))
    if comma and not (set_off and description.count(",") <= MAX_DESCRIPTIONS + 1):
        return None
    return source.rstrip(",") if is_noun_phrase(head) else None


def _clause_after(sentence: str, verb: str, position: int) -> int | None:
    """Where the clause that this verb reports begins."""
    if verb in DOUBTING:
        opening = _WHETHER.match(sentence, position) or (
            verb.startswith("doubt") and _DOUBTED.match(sentence, position)
        )
        return opening.end() if opening else None
    if unfounded := _UNFOUNDED.match(sentence, position):
        return unfounded.end()
    if opening := _UP_TO_CLAUSE.match(sentence, position):
        between, rest = opening["between"], sentence[opening.end() :]
        aside = verb in TELLING or verb.startswith("warn") or not between or _OPENS_ADJUNCT.match(between)
        has_verb = any(word in AUXILIARIES or is_past(word) for word in between.split())
        is_relative = is_verb(first := rest.split()[0]) and (first in AUXILIARIES or bool(between))
        is_other_that = "," in between or between.rpartition(" ")[2] in PREPOSITIONS
        # Right after the verb, "that Nevada" opens a clause even if that clause's verb is unknown.
        is_sure = not between and opening[0].endswith("that ") and opens_subject(rest)
        if aside and not (has_verb or is_relative or is_other_that) and (is_sure or is_clause(rest)):
            return opening.end()
    bare = (_BARE_AFTER_LISTENER if verb in TELLING else _BARE).match(sentence, position)
    surely = verb not in ONLY_SAYING | TELLING | {"saying"}
    return bare.end() if bare and opens_clause(sentence[bare.end() :], surely=surely) else None


def _trailing(sentence: str) -> _Found | None:
    for pause in _BREAK.finditer(sentence):
        said, tail = sentence[: pause.start()], sentence[pause.end() :].rstrip(".")
        quoted = pause.lastgroup is not None
        if not (quoted or VERB_OF_SAYING.search(f" {tail}") or re.match(_CITING, tail)) or re.search('["“]', tail):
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
        return verb in SAYING - DENYING - DOUBTING or (quoted and is_past(verb))

    if (found := _VERB_FIRST.fullmatch(tail)) and found["citing"]:
        return found["source"], "according to"
    if found and says(found["verb"]):
        head = re.split(",| who ", found["source"])[0]
        if quoted or (is_noun_phrase(head) and " that " not in head and not re.match(_WHEN, head)):
            return found["source"], found["verb"]
    name, _, last = tail.rpartition(" ")
    if quoted and last.islower() and last.endswith("s") and name.istitle() and is_person(name):
        return name, last
    for verb in re.finditer(r" ([a-z]+)\b", tail):
        if says(verb[1]) and (source := _source(tail[: verb.start()])):
            rest = tail[verb.end() :]
            aside = not rest or verb[1] in TELLING or _OPENS_ADJUNCT.match(rest)
            is_whole = quoted or (aside and not re.search(r",| that ", rest) and not is_clause(f"it {rest}"))
            return (source, verb[1]) if is_whole and not tail.startswith(("and ", "but ")) else None
    return None
