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


@dataclass(frozen=True, slots=True)
class Statement:
    """`text` is what the model reads. It is `written`, but for the subject of a rebuttal."""

    text: str
    written: str
    framed: Framed


@dataclass(frozen=True, slots=True)
class Sentence:
    """`inner` has what it reports, denies or asks. `quotation` is the one that holds all of it, if any does."""

    span: Span
    text: str
    inner: tuple[Statement, ...]
    whole: Statement | None
    quotation: Span | None

    @property
    def source(self) -> str | None:
        """The words for whoever it reports."""
        return self.inner[0].framed.source if self.inner else None


def sentences_of(text: str) -> list[Sentence]:
    quotations = [found.span() for found in _QUOTATION.finditer(text)]
    sentences = []
    for span in statement_spans(text):
        if span[0] >= span[1]:
            continue
        quotation = _holding(quotations, span)
        words = unquoted(text, span) if quotation else span
        inner = filter(None, (_statement(text, framed) for framed in inner_statements(text, words)))
        whole = _statement(text, plainly(text, words))
        sentences.append(Sentence(span, whole.text if whole else text[slice(*span)], tuple(inner), whole, quotation))
    return sentences


def _holding(quotations: list[Span], span: Span) -> Span | None:
    place = bisect_right(quotations, span[0], key=lambda quotation: quotation[0]) - 1
    # Its full stop may stand outside the marks.
    return quotations[place] if place >= 0 and span[1] <= quotations[place][1] + 1 else None


def _statement(text: str, framed: Framed) -> Statement | None:
    written = clean(text[slice(*framed.span)])
    if is_fragment(written):
        return None
    return Statement(
        f"{clean(framed.subject)} {written.partition(' ')[2]}" if framed.subject else written, written, framed
    )
