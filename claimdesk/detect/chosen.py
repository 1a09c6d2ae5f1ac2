"""Claims that a person chose or worded. No model is needed, so the dashboard can make them."""

from dataclasses import replace

from claimdesk.detect.cleaning import clean
from claimdesk.detect.transcript import Transcript
from claimdesk.language.context import needs_context
from claimdesk.language.sentences import Span
from claimdesk.records.claims import DetectedClaim, Stance
from claimdesk.records.documents import Document
from claimdesk.text import claim_text


def chosen_claim(given: Document | str, span: Span | None = None) -> DetectedClaim:
    """Make a claim of a passage of a document, with its speaker and cue. Without a span, the text is its wording.

    A person wants it checked, so it has the highest scores.
    """
    document = Document(given) if isinstance(given, str) else given
    if span is None:
        return _worded(document.text)
    transcript = Transcript(document)
    start, end = transcript.within(span)
    passage = transcript.text[start:end]
    start += len(passage) - len(passage.lstrip())
    turn = transcript.turn_at(start)
    return replace(
        _worded(clean(passage)),
        start=span[0],
        end=span[1],
        stance=Stance.QUOTES if turn.quoted else Stance.ASSERTS,
        claimant=turn.speaker,
        cue_seconds=transcript.cue_at(start),
    )


def _worded(wording: str) -> DetectedClaim:
    text = claim_text(wording)
    return DetectedClaim(text, 0, len(text), factual=1, checkworthy=1, priority=1, needs_context=needs_context(text))
