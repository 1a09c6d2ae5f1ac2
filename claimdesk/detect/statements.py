"""A document's sentences, each with the statements that it may hold and the quotation that it stands in."""

import re
from bisect import bisect_right
from dataclasses import dataclass

from claimdesk.detect.cleaning import clean, is_fragment, statement_spans
from claimdesk.detect.framing import Framed, inner_statements, plainly
from claimdesk.detect.reports import unquoted
from claimdesk.language.sentences import Span

# A quotation that runs on into the next paragraph is not closed.
_QUOTATION = re.compile(r"""(?<![^\s(:])["“](?=\S)[^"“”\n]*(?:["”]|$)""", re.MULTILINE)
# What follows a quotation on a picture or in a post: "… " - Ann Lee, mayor of Hull
_CREDIT = re.compile(
    r"""\.?\s{0,3}(?:--?|[–—~]) ?(?P<source>[A-Z@](?:[^\n"“”.!?]|(?<=\b[A-Z][a-z])\.|(?<=\b[A-Z])\.){1,80})\.?$""",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Statement:
    """`text` is what the model reads. It is `written`, but for the subject of a rebuttal."""

    text: str
    written: str
    framed: Framed


@dataclass(frozen=True, slots=True)
class Sentence:
    """`inner` has what it reports, denies or asks. `quotation` is the one that holds all of it, if any does.

    `credit` has the words after that quotation's dash.
    """

    span: Span
    text: str
    inner: tuple[Statement, ...]
    whole: Statement | None
    quotation: Span | None
    credit: str | None

    @property
    def statements(self) -> tuple[Statement, ...]:
        """Those that it reports, or else itself."""
        return self.inner or ((self.whole,) if self.whole else ())

    @property
    def source(self) -> str | None:
        """The words for whoever it reports."""
        return next(filter(None, (statement.framed.source for statement in self.inner)), None)


def sentences_of(text: str) -> list[Sentence]:
    quotations = [found.span() for found in _QUOTATION.finditer(text)]
    sentences, credited_to = [], 0
    for span in statement_spans(text):
        quotation = _open_at(quotations, span[0])
        if span[0] >= span[1] or (span[0] < credited_to and not quotation):
            continue
        if credit := quotation and _CREDIT.match(text, quotation[1]):
            span, credited_to = (span[0], min(span[1], credit.start())), credit.end()
        # Its full stop may stand outside the marks.
        if quotation and span[1] > quotation[1] + 1:
            quotation = None
        words = unquoted(text, span) if quotation else span
        inner = filter(None, (_statement(text, framed) for framed in inner_statements(text, words)))
        whole = _statement(text, plainly(text, words))
        wording = whole.text if whole else text[slice(*span)]
        sentences.append(Sentence(span, wording, tuple(inner), whole, quotation, credit["source"] if credit else None))
    return sentences


def _open_at(quotations: list[Span], offset: int) -> Span | None:
    place = bisect_right(quotations, offset, key=lambda quotation: quotation[0]) - 1
    return quotations[place] if place >= 0 and offset < quotations[place][1] else None


def _statement(text: str, framed: Framed) -> Statement | None:
    start, end = framed.span
    written = clean(f"{text[start : framed.gap[0]]} {text[framed.gap[1] : end]}" if framed.gap else text[start:end])
    if is_fragment(written):
        return None
    return Statement(
        f"{clean(framed.subject)} {written.partition(' ')[2]}" if framed.subject else written, written, framed
    )
