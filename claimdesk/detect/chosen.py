"""Claims that a person chose or worded. No model is needed, so the dashboard can make them."""

from claimdesk.detect.cleaning import clean
from claimdesk.language.context import needs_context
from claimdesk.language.sentences import Span
from claimdesk.records.claims import DetectedClaim
from claimdesk.text import claim_text


def chosen_claim(text: str, span: Span | None = None) -> DetectedClaim:
    """Make a claim of a passage of `text`, cleaned as the detector would. Without a span, `text` is its wording.

    A person wants it checked, so it has the highest scores.
    """
    wording = claim_text(clean(text[slice(*span)]) if span else text)
    start, end = span or (0, len(wording))
    return DetectedClaim(
        wording, start, end, factual=1, checkworthy=1, priority=1, needs_context=needs_context(wording)
    )
