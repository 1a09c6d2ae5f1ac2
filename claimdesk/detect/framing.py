"""The statements inside a sentence: who makes each, and whether they assert, deny or question it."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from claimdesk.detect.reports import Report, is_clause, report_in, unquoted
from claimdesk.language.sentences import Span
from claimdesk.language.words import ADVERBS, AUXILIARIES, PREPOSITIONS, is_past, words
from claimdesk.records.claims import Stance

# Before its verb, a longer run of words is seldom just the subject.
MAX_SUBJECT_WORDS = 7

_WHAT = r"(?P<what>\S.*)"
_ASKED = r"(?P<what>[^?]+?)[?!.]*"
_VERY = r"(?:(?:just|an?|[a-z]+ly|complete|total|utter|pure|plain|flat[- ]out|outright|common|dangerous) ){0,3}"
_FALSE = (
    rf"{_VERY}(?:not (?:[a-z]+ly )?(?:true|correct|accurate|the case)|untrue|false|myth|lie|hoax|nonsense|rubbish|wrong"
    r"|incorrect|inaccurate|misleading|misconception|fake(?: news)?|baseless|unfounded|bogus|fabrication|fiction"
    r"|fantasy|garbage|debunked|disproved|disproven)"
)
_IT_IS = r"(?:it['’]?s|it is|it was|it would be)"
_TO_SAY = r"to (?:say|claim|suggest|pretend|argue|think|believe)"
_RUMOUR = (
    r"(?:(?:the|a|this|these|those|any) )?(?:[\w'’]+ ){0,2}?(?:claims?|rumou?rs?|reports?|idea|notion|story|stories"
    r"|suggestions?|theory|allegations?|assertion|posts?|messages?|myth)(?: [a-z]+ing| (?:on|in) [\w ]{1,25}?)? that"
)
_THAT = r"(?:that|if|whether)"
_ANYONE = r"(?:any|some)(?:one|body)"

_FRAMES = [
    (re.compile(pattern, re.DOTALL | re.IGNORECASE), stance)
    for stance, patterns in {
        Stance.DENIES: [
            rf"(?:no, )?{_IT_IS} {_FALSE} (?:(?:{_TO_SAY} )?that|{_TO_SAY}) {_WHAT}",
            rf"(?:no, )?{_IT_IS} (?:{_VERY}absurd|{_VERY}ridiculous) {_TO_SAY}(?: that)? {_WHAT}",
            rf"(?:no, )?it (?:isn|wasn)['’]?t (?:true|the case) that {_WHAT}",
            rf"there(?:['’]s| is| was) {_VERY}(?:no|zero) (?:\w+ )?(?:evidence|proof|truth)"
            rf"(?: (?:to (?:suggest|show|support)|showing|suggesting|whatsoever))?(?: (?:to|in|for))?"
            rf" (?:that|{_RUMOUR}) {_WHAT}",
            rf"(?:myth|false|hoax|debunked|fake(?: news)?|false claim|not true|wrong)(?: #?\d+)? ?: {_WHAT}",
            rf"{_RUMOUR} (?P<what>.+?),? (?:is|are|was|were|ha(?:s|ve) been) {_FALSE}\W*",
            rf"(?:don['’]t|do not) (?:believe|fall for|share) (?:that|{_RUMOUR}) {_WHAT}",
            rf"(?:please )?(?:stop|quit) (?:saying|claiming|pretending|telling people) that {_WHAT}",
            rf"(?:I|we) (?:don['’]t|do not) (?:believe|accept) that {_WHAT}",
        ],
        Stance.QUESTIONS: [
            rf"(?:is it|can it be|could it be) (?:\w+ly )?(?:true|correct|right|the case|a fact)(?: that)? {_ASKED}",
            rf"(?:can|could|will|has) (?:{_ANYONE}|you)(?: please)? (?:confirm|verif|check|fact[- ]?check|tell me)"
            rf"(?:y|ied|ed)?(?: {_THAT}|:)?(?: it['’]s true that| it is true that)? {_ASKED}",
            rf"(?:does |do )?(?:{_ANYONE}|you) know (?:if|whether)(?: it['’]s true that| it is true that)? {_ASKED}",
            rf"(?:I['’]m |I am )?(?:not sure|wondering|unsure) (?:if|whether) {_ASKED}",
            rf"{_IT_IS} (?:unclear|not clear|not known|uncertain) (?:if|whether) {_ASKED}",
            rf"(?:true or false|fact or fiction) ?[:?,] {_ASKED}",
            r"(?:I (?:just )?(?:heard|read|saw)(?: that)? )?(?P<what>[^?]+?)(?:,| [-–—])"
            r" (?:is (?:this|that|it) (?:true|right|real|correct)|true or false)\?+",
        ],
        Stance.QUOTES: [
            rf"(?:claim|rumou?r) ?: {_WHAT}",
            rf"(?:rumou?r has it|I (?:just )?(?:heard|read)|{_IT_IS} (?:claimed|said|rumou?red|alleged)) that {_WHAT}",
        ],
        Stance.ASSERTS: [
            rf"did you know(?: that)? {_ASKED}",
            rf"(?:{_IT_IS} (?:true|a fact)|the (?:fact|truth|reality) is,?) that {_WHAT}",
        ],
    }.items()
    for pattern in patterns
]
# Most sentences have no frame, and this says so quickly.
_CUE = re.compile(rf"\b(?:that|whether|if|know|{_TO_SAY})\b|[:?]", re.IGNORECASE)

_IN_FACT = r"(?:in fact|in reality|in truth|actually|the (?:truth|fact|reality) is(?: that)?),? "
_REBUTTAL = re.compile(
    rf"""(?<=\S)(?:,["”]?|["”]?[,;]|[ ]?[-–—]{{1,2}}|(?= but {_IN_FACT}| when {_IN_FACT}))"""
    rf"(?: (?:but|yet|when|whereas) (?P<marked>{_IN_FACT})| (?P<alone>{_IN_FACT})| (?:but|yet|however,) |(?<=;) )"
)
_CONTRARY = re.compile(
    rf"(?:contrary to|despite) {_RUMOUR} (?P<what>[^,]+(?:,\d[^,]*)*), (?P<truth>\S.*)", re.IGNORECASE
)
# After these, what follows "but" may as well be the source's own next words.
_NEUTRAL = re.compile(r"said|added|told|announced|reported|confirmed|admitted|warned|noted|according to")
_INTRANSITIVE = ADVERBS | words("up down gone grown falling rising growing high low higher lower sharply percent")
_STANDS_FOR_SUBJECT = re.compile(
    r"(?:it|they)(?= (?:ha(?:s|ve|d) (?!been)|(?:is|are|was|were) (?:up|down|\d)|[a-z]+ed |rose|fell))"
)


@dataclass(frozen=True, slots=True)
class Framed:
    """A statement's place, and the stance on it.

    The stance is the speaker's own unless it is `reported`. Then `source` has the words for whose it is, if the
    sentence says. `subject` is what a leading "it" stands for.
    """

    span: Span
    stance: Stance = Stance.ASSERTS
    reported: bool = False
    source: str | None = None
    direct: bool = False
    subject: str | None = None


def plainly(text: str, span: Span) -> Framed:
    """The sentence as its speaker's own statement."""
    asks = text[span[0] : span[1]].rstrip("!\"'”’)").endswith("?")
    return Framed(span, Stance.QUESTIONS if asks else Stance.ASSERTS)


def inner_statements(text: str, span: Span) -> list[Framed]:
    """The Y of "X said that Y", "It is not true that Y" and their kin, and then any rebuttal of it."""
    if contrary := _CONTRARY.fullmatch(text, *span):
        denied = Framed(contrary.span("what"), Stance.DENIES)
        return [denied, _answer(text, denied, Framed(contrary.span("truth")))]
    report = report_in(text, span)
    # "It is false that X said Y" denies the saying, and "It is false that Y, said X" is X's denial.
    if not (report and report.trailing) and (framed := _with_stance(text, Framed(span))):
        return _with_rebuttal(text, framed, report=None)
    if report is None:
        return []
    own = report.source is None or (report.source == "I" and not is_past(report.verb))
    framed = Framed(report.span, report.stance, not own, None if own else report.source, report.direct)
    if framed.stance is Stance.ASSERTS:
        framed = _with_stance(text, framed) or framed
    return _with_rebuttal(text, framed, report)


def _with_stance(text: str, framed: Framed) -> Framed | None:
    if not _CUE.search(text, *framed.span):
        return None
    for pattern, stance in _FRAMES:
        if (frame := pattern.fullmatch(text, *framed.span)) and not frame["what"].startswith(("this", "it?")):
            return replace(framed, span=unquoted(text, frame.span("what")), stance=stance)
    return None


def _with_rebuttal(text: str, framed: Framed, report: Report | None) -> list[Framed]:
    start, end = framed.span
    turn = _REBUTTAL.search(text, start, end)
    inside_quotation = framed.direct and not (turn and re.search('["”]', turn[0]))
    if (
        not turn
        or inside_quotation
        or not (is_clause(text[start : turn.start()]) and is_clause(text[turn.end() : end]))
    ):
        return [framed]
    first = replace(framed, span=unquoted(text, (start, turn.start())))
    answer = Framed((turn.end(), end))
    if report and framed.reported:
        if report.trailing:
            answer = replace(answer, reported=True, source=report.source)
        elif framed.stance is not Stance.ASSERTS or (_NEUTRAL.fullmatch(report.verb) and not turn.lastgroup):
            answer = replace(answer, reported=True)
    return [first, _answer(text, first, answer)]


def _answer(text: str, first: Framed, answer: Framed) -> Framed:
    """In "X says that crime fell, but it doubled", "it" is crime."""
    if not _STANDS_FOR_SUBJECT.match(text, *answer.span):
        return answer
    said = text[slice(*first.span)].split()
    verb = next((place for place, word in enumerate(said) if word in AUXILIARIES or is_past(word)), 0)
    # With an object, "it" may be that: "Quill cut the tax, but it has doubled".
    predicate = takewhile(lambda word: word not in PREPOSITIONS, said[verb + 1 :])
    has_object = any(
        word not in _INTRANSITIVE and not (word.endswith(("ed", "en")) or word[0].isdigit()) for word in predicate
    )
    is_clear = 0 < verb <= MAX_SUBJECT_WORDS and not has_object
    return replace(answer, subject=" ".join(said[:verb])) if is_clear else answer
