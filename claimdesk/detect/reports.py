"""Reported speech: what a sentence says that someone said, wherever it names them."""

import re
from dataclasses import dataclass

from claimdesk.detect.saying import ONLY_SAYING, PARTICIPLES
from claimdesk.detect.source_first import clause_after, with_source_first
from claimdesk.detect.source_last import source_and_verb, with_source_last
from claimdesk.detect.sources import without_lead_in
from claimdesk.language.clauses import is_clause, named_subject
from claimdesk.language.names import is_person
from claimdesk.language.sentences import Span
from claimdesk.language.words import PREPOSITIONS, any_of
from claimdesk.records.claims import Stance

_CLOSES = re.compile('["”]')
# "Egypt, said Lee, imports wheat", with or without quotation marks. Lee may be described after a comma.
_INTERRUPTION = re.compile(
    r"""(?=(?P<gap>(?:,["”]?|["”],) (?P<tail>[^,"“”]{4,80}(?:, (?:an?|the) [^,"“”]{1,60})?), ["“]?)[a-z\d])"""
)
# As in "by some estimates" and "looking at forecasts".
_OPENS_ASIDE = re.compile(rf"(?:{any_of(PREPOSITIONS)}|[a-z]+ing) ")
# "Lee attacked the plan, saying that X" and "Lee attacked the plan and said that X".
_FURTHER = re.compile(
    rf"(?=[ ,])(?:(?:,|(?<=statement)|(?<=letter)|(?<=video)|(?<=post)|(?<=tweet)| by) (?P<verb>{PARTICIPLES})\b"
    r"|,? (?:and|but) (?:also |then |later )?"
    r"(?P<past>said|claimed|added|insisted|argued|warned|alleged|maintained|stated|asserted|declared|noted)\b)"
)


@dataclass(frozen=True, slots=True)
class Report:
    """What is reported, and the words for who says it.

    It is `direct` in quotation marks, and `trailing` in "X, said Lee". `gap` is the place of an attribution in the
    middle of what is reported. The other fields are those of `Attributed`.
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
    if not (found := with_source_last(sentence) or with_source_first(sentence)):
        return _interrupted(text, span)
    first, last = found.span
    direct = sentence[first] in "\"“‘'" or (first == 0 and bool(_CLOSES.search(sentence, last - 1, last + 2)))
    said = unquoted(text, (start + first, start + last))
    return Report(said, found.source, found.verb, found.stance, direct, trailing=first == 0)


def further_report(text: str, span: Span) -> tuple[Span, Report] | None:
    """In "Lee attacked the plan, saying that X", the place of the first clause, and Lee's report of X."""
    if not (further := _FURTHER.search(text, *span)):
        return None
    first, verb = (span[0], further.start()), further["verb"] or further["past"]
    skipped = clause_after(text[further.end() : span[1]], verb, 0)
    earlier = report_in(text, first)
    source = earlier.source if earlier else named_subject(without_lead_in(text[slice(*first)]))
    if skipped is None or source is None:
        return None
    start = further.end() + skipped
    said = unquoted(text, (start, span[1]))
    return first, Report(said, source, verb, Stance.ASSERTS, direct=said[0] > start, trailing=False)


def _interrupted(text: str, span: Span) -> Report | None:
    for found in _INTERRUPTION.finditer(text, *span):
        gap, tail = found.span("gap"), found["tail"]
        quoted = found["gap"][-1] in '"“'
        is_balanced = quoted == bool(_CLOSES.search(found["gap"][:2]))
        if not is_balanced or not (attribution := source_and_verb(tail, quoted=quoted)):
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
    passage = text[start:end]
    opens = passage.startswith(('"', "“", "‘", "'"))
    # A single mark at the end may be an apostrophe.
    closing = re.search(r"""["”]\.?$|(?<=[.!?])['’]$""", passage[-2:])
    if passage.startswith(("‘", "'")):
        closing = closing or re.search(r"['’]\.?$", passage[-2:])
        opens = bool(closing) or not re.search(r"\S['’](?!\w)", passage)
    closes = len(closing[0]) if closing else 0
    inside = passage[opens : len(passage) - closes]
    return span if re.search('["“”]', inside) or not inside else (start + opens, end - closes)
