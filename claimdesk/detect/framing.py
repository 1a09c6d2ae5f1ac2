"""The statements inside a sentence: who makes each, and whether they assert, deny or question it."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from claimdesk.detect.reports import Report, further_report, report_in, unquoted
from claimdesk.detect.stances import AFTERTHOUGHT, RUMOUR, Taken, stance_before_clause, stance_in
from claimdesk.language.clauses import is_clause
from claimdesk.language.sentences import Span
from claimdesk.language.words import ADVERBS, AUXILIARIES, PREPOSITIONS, is_past, words
from claimdesk.records.claims import Stance

# Before its verb, a longer run of words is seldom just the subject.
MAX_SUBJECT_WORDS = 7

_IN_FACT = r"(?:in fact|in reality|in truth|actually|the (?:truth|fact|reality) is(?: that)?),? "
_HOWEVER = "but|yet|when|whereas|though|although|while"
_REBUTTAL = re.compile(
    rf"""(?<=\S)(?:,["”]?|["”]?[,;]|[ ]?[-–—]{{1,2}}|(?= (?:but|when) {_IN_FACT}))"""
    rf"(?: (?:{_HOWEVER}) (?P<marked>{_IN_FACT}|(?=(?:\w+ ){{1,4}}(?:actually|in fact) ))| (?P<alone>{_IN_FACT})"
    r"| (?:but|yet|however,|even though|whereas) |(?<=;) )"
)
_CONTRARY = re.compile(
    rf"(?:contrary to|despite) {RUMOUR} (?P<what>[^,]+(?:,\d[^,]*)*), (?P<truth>\S.*)", re.IGNORECASE
)
_CONCESSION = re.compile(r"(?:While|Although|Though) (?P<first>[^,]+(?:,\d[^,]*)*), (?P<truth>\S.*)")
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


def inner_statements(text: str, span: Span) -> list[Framed]:
    """The X of "Lee said that X", "It is not true that X" and their kin, and then any rebuttal of it."""
    if contrary := _CONTRARY.fullmatch(text, *span):
        denied = Framed(contrary.span("what"), Stance.DENIES)
        return [denied, _answer(text, denied, Framed(contrary.span("truth")))]
    if (concession := _CONCESSION.fullmatch(text, *span)) and (report := report_in(text, concession.span("first"))):
        conceded = _reported(text, report)
        return [conceded, _answer(text, conceded, Framed(concession.span("truth")))]
    afterthought = AFTERTHOUGHT.search(text, *span)
    if afterthought and (report := report_in(text, (span[0], afterthought.start()))):
        return [Framed(report.span, Stance.DENIES)] if report.stance is Stance.ASSERTS else []
    if further := further_report(text, span):
        first, added = further
        return [*(_statements(text, first) or [Framed(first)]), _reported(text, added)]
    return _statements(text, span)


def _statements(text: str, span: Span) -> list[Framed]:
    report = report_in(text, span)
    # "It is false that Lee said X" denies the saying, and "It is false that X, said Lee" is Lee's denial.
    if not (report and report.trailing) and (framed := _with_stance(text, Framed(span), report)):
        return _with_rebuttal(text, framed, report=None)
    if report is None:
        return []
    framed = _reported(text, report)
    return [framed] if report.gap else _with_rebuttal(text, framed, report)


def _reported(text: str, report: Report) -> Framed:
    own = report.source is None or (report.source == "I" and not is_past(report.verb))
    framed = Framed(report.span, report.stance, not own, None if own else report.source, report.direct, gap=report.gap)
    return (framed.stance is Stance.ASSERTS and not report.gap and _with_stance(text, framed)) or framed


def _with_stance(text: str, framed: Framed, report: Report | None = None) -> Framed | None:
    """The statement inside this one, if this one takes a stance on it. `report` is what else it can be read as."""
    if not (taken := stance_in(text, framed.span) or _loose_stance(text, framed.span, report)):
        return None
    inner = replace(framed, span=unquoted(text, taken.span), stance=taken.stance)
    # "Fact check: it is false that X" denies it.
    newly_asked = framed.stance is Stance.ASSERTS and taken.stance is Stance.QUESTIONS
    return (newly_asked and _with_stance(text, inner)) or inner


def _loose_stance(text: str, span: Span, report: Report | None) -> Taken | None:
    taken = stance_before_clause(text, span)
    # In "Lee said that there is no proof that X" and "Lee denied that X", the stance is Lee's.
    is_reported = taken and report and (report.span[0] < taken.span[0] or report.stance is not Stance.ASSERTS)
    return None if is_reported else taken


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
    """In "Lee says that crime fell, but it doubled", "it" is crime."""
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
