"""The statements inside a sentence: who makes each, and whether they assert, deny or question it."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from claimdesk.detect.clauses import is_clause
from claimdesk.detect.reports import Report, further_report, report_in, unquoted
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
    r"|fantasy|garbage|debunked|disproved|disproven|falsehood|fallacy|misinformation|disinformation|propaganda|bunk"
    r"|baloney|hogwash|bullshit|bs|made[- ]up|urban (?:myth|legend)|old wives['’] tale|conspiracy theory|mistaken)"
)
_IT_IS = r"(?:it['’]?s|it is|it was|it would be|it has been)"
_TO_SAY = r"to (?:say|claim|suggest|pretend|argue|think|believe)"
_RUMOUR = (
    r"(?:(?:the|a|this|these|those|any) )?(?:[\w'’]+ ){0,2}?(?:claims?|rumou?rs?|reports?|idea|notion|story|stories"
    r"|suggestions?|theory|allegations?|assertion|posts?|messages?|myth|belief|statement|videos?|headlines?|talk)"
    r"(?: [a-z]+ing| (?:on|in) [\w ]{1,25}?)? that"
)
_THAT = r"(?:that|if|whether)"
_ANYONE = r"(?:any|some)(?:one|body)"
_THOSE_WHO_SAY = r"(?:anyone|people|those) who (?:says?|claims?|tells? you)(?: that)?"
_IN_SAYING = rf"(?:{_TO_SAY}|when (?:he|she|they|it) (?:said|says?|claim(?:ed|s)?)|in (?:saying|claiming))"
_PROVES = (
    r"(?:is|are|was|were|ha(?:s|ve) (?:\w+ )?been(?: (?:proven|proved|shown to be|rated))?|turn(?:ed|s) out to be)"
)
_HAS_NO_BASIS = (
    r"(?:ha(?:s|ve) no (?:basis|foundation|merit)(?: in \w+)?|(?:is|are)n['’]t true|do(?:es)?(?: not|n['’]t) hold up)"
)

_FRAMES = [
    (re.compile(pattern, re.DOTALL | re.IGNORECASE), stance)
    for stance, patterns in {
        Stance.DENIES: [
            rf"(?:no, )?{_IT_IS} {_FALSE} (?:(?:{_TO_SAY} )?that|{_TO_SAY}) {_WHAT}",
            rf"(?:no, )?{_IT_IS} (?:{_VERY}absurd|{_VERY}ridiculous) {_TO_SAY}(?: that)? {_WHAT}",
            rf"(?:no, )?it (?:\w+ )?(?:isn|wasn)['’]?t (?:\w+ )?(?:true|correct|the case) that {_WHAT}",
            rf"[^,]{{2,60}}? (?:is|was|are|were) {_VERY}(?:wrong|mistaken|lying) {_IN_SAYING}(?: that)? {_WHAT}",
            rf"[^,]{{2,60}}? (?:lied|lies) {_IN_SAYING}(?: that)? {_WHAT}",
            rf"no (?:credible |scientific )?(?:evidence|data|study|proof) (?:shows|suggests|exists) that {_WHAT}",
            rf"(?P<what>[\"“][^\"“”]+[\"”]) (?:is|was) {_FALSE}\W*",
            rf"that (?P<what>.+?) is {_FALSE}\W*",
            rf"(?:\w+ ){{1,4}}(?:claiming|saying) (?:that )?(?P<what>.+?) {_PROVES} {_FALSE}\W*",
            rf"there(?:['’]s| is| was) {_VERY}(?:no|zero) (?:\w+ )?(?:evidence|proof|truth)"
            rf"(?: (?:to (?:suggest|show|support)|showing|suggesting|whatsoever))?(?: (?:to|in|for))?"
            rf" (?:that|{_RUMOUR}) {_WHAT}",
            rf"(?:myth|false|hoax|debunked|fake(?: news)?|false claim|not true|wrong)(?: #?\d+)? ?: {_WHAT}",
            rf"{_RUMOUR} (?P<what>.+?),? (?:{_PROVES} {_FALSE}|{_HAS_NO_BASIS})(?:, [^,]+ (?:said|says?))?\W*",
            rf"(?:please )?(?:ignore|(?:don['’]t|do not) (?:believe|fall for|share|be fooled by))"
            rf" (?:that(?= \S+ \S+ )|{_RUMOUR}|{_THOSE_WHO_SAY}) {_WHAT}",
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
            rf"(?:is there |there )?any (?:truth|evidence|proof|source)(?: (?:to|in|for|behind))?"
            rf" (?:that|{_RUMOUR}) {_ASKED}",
            rf"(?:please |pls )?(?:verify|confirm|fact[- ]?check)(?: (?:if|whether)|:) {_ASKED}",
            rf"(?:I wonder|I['’]d like to know|I want to know|{_ANYONE} know) (?:if|whether) {_ASKED}",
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
_CUE = re.compile(rf"\b(?:that|whether|if|know|when|who|saying|claiming|{_TO_SAY})\b|[:?]|^[\"“]", re.IGNORECASE)

_IN_FACT = r"(?:in fact|in reality|in truth|actually|the (?:truth|fact|reality) is(?: that)?),? "
_REBUTTAL = re.compile(
    rf"""(?<=\S)(?:,["”]?|["”]?[,;]|[ ]?[-–—]{{1,2}}|(?= but {_IN_FACT}| when {_IN_FACT}))"""
    rf"(?: (?:but|yet|when|whereas) (?P<marked>{_IN_FACT})| (?P<alone>{_IN_FACT})| (?:but|yet|however,) |(?<=;) )"
)
_CONTRARY = re.compile(
    rf"(?:contrary to|despite) {_RUMOUR} (?P<what>[^,]+(?:,\d[^,]*)*), (?P<truth>\S.*)", re.IGNORECASE
)
_CONCESSION = re.compile(r"(?:While|Although|Though) (?P<first>[^,]+(?:,\d[^,]*)*), (?P<truth>\S.*)")
# "Wrong" is left out, since it as often means "unjust".
_REJECTED = rf"(?:is|['’]s|was) ?(?!{_VERY}wrong){_FALSE}[.!]*"
_AFTERTHOUGHT = re.compile(rf"(?:,| [-–—]) which {_REJECTED}$")
_REPLIES = {
    Stance.DENIES: re.compile(rf"(?i)(?:that|this|it) ?{_REJECTED}|{_FALSE}[.!]*"),
    Stance.QUESTIONS: re.compile(
        rf"(?i)(?:(?:is (?:this|that|it) (?:really )?)?(?:true|real|correct)(?: or (?:false|fake|not))?"
        rf"|can {_ANYONE} (?:please )?(?:confirm|verify)(?: this| that)?)\?+"
    ),
}
# After these, what follows "but" may as well be the source's own next words.
_NEUTRAL = re.compile(r"said|added|told|announced|reported|confirmed|admitted|warned|noted|according to")
_INTRANSITIVE = ADVERBS | words("up down gone grown falling rising growing high low higher lower sharply percent")
_STANDS_FOR_SUBJECT = re.compile(
    r"(?:it|they)(?= (?:actually )?(?:ha(?:s|ve|d) (?!been)|(?:is|are|was|were) (?:up|down|\d)|[a-z]+ed |rose|fell))"
)


@dataclass(frozen=True, slots=True)
class Framed:
    """A statement's place, and the stance on it.

    The stance is the speaker's own unless it is `reported`. Then `source` has the words for whose it is, if the
    sentence says. `subject` is what a leading "it" stands for, and `gap` is a part of the span to leave out.
    """

    span: Span
    stance: Stance = Stance.ASSERTS
    reported: bool = False
    source: str | None = None
    direct: bool = False
    subject: str | None = None
    gap: Span | None = None


def plainly(text: str, span: Span) -> Framed:
    """The sentence as its speaker's own statement."""
    asks = text[span[0] : span[1]].rstrip("!\"'”’)").endswith("?")
    return Framed(span, Stance.QUESTIONS if asks else Stance.ASSERTS)


def stance_of_reply(sentence: str) -> Stance | None:
    """The stance that a sentence such as "That's a lie" or "Is this true?" takes on the one before it."""
    return next((stance for stance, reply in _REPLIES.items() if reply.fullmatch(sentence)), None)


def inner_statements(text: str, span: Span) -> list[Framed]:
    """The Y of "X said that Y", "It is not true that Y" and their kin, and then any rebuttal of it."""
    if contrary := _CONTRARY.fullmatch(text, *span):
        denied = Framed(contrary.span("what"), Stance.DENIES)
        return [denied, _answer(text, denied, Framed(contrary.span("truth")))]
    if (concession := _CONCESSION.fullmatch(text, *span)) and (report := report_in(text, concession.span("first"))):
        conceded = _reported(text, report)
        return [conceded, _answer(text, conceded, Framed(concession.span("truth")))]
    if (afterthought := _AFTERTHOUGHT.search(text, *span)) and (
        report := report_in(text, (span[0], afterthought.start()))
    ):
        return [Framed(report.span, Stance.DENIES)] if report.stance is Stance.ASSERTS else []
    if further := further_report(text, span):
        first, added = further
        return [*(_statements(text, first) or [Framed(first)]), _reported(text, added)]
    return _statements(text, span)


def _statements(text: str, span: Span) -> list[Framed]:
    report = report_in(text, span)
    # "It is false that X said Y" denies the saying, and "It is false that Y, said X" is X's denial.
    if not (report and report.trailing) and (framed := _with_stance(text, Framed(span))):
        return _with_rebuttal(text, framed, report=None)
    if report is None:
        return []
    framed = _reported(text, report)
    return [framed] if report.gap else _with_rebuttal(text, framed, report)


def _reported(text: str, report: Report) -> Framed:
    own = report.source is None or (report.source == "I" and not is_past(report.verb))
    framed = Framed(report.span, report.stance, not own, None if own else report.source, report.direct, gap=report.gap)
    return (framed.stance is Stance.ASSERTS and not report.gap and _with_stance(text, framed)) or framed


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
