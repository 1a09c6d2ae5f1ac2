"""A claim of two parts that is not settled as a whole. Each part is read alone, to show the one that holds."""

import re
from collections.abc import Sequence

from claimdesk.inference.model import Model
from claimdesk.language.terms import terms
from claimdesk.verify.inquiry import Inquiry
from claimdesk.verify.layout import Case
from claimdesk.verify.reader import FOR, read_each
from claimdesk.verify.rules import DECIDING_UTILITY, decided

SUPPORTED = 0.85
# Less than this is one name of a pair, as in "Tom and Jerry", and states nothing.
MIN_WORDS, MIN_TERMS = 4, 2

_JOINS_PARTS = re.compile(r",? (?:and|but|while|whereas|as well as) |; ")


def find_supported_parts(inquiries: Sequence[Inquiry], model: Model) -> None:
    for inquiry, readings in zip(inquiries, read_each(model, list(map(_parts, inquiries))), strict=True):
        held = [r.bearings for r in readings if r.verdict[FOR] >= SUPPORTED and r.bearings is not None]
        inquiry.supports_part = [inquiry.cited()[bearings[:, FOR].argmax()] for bearings in held]


def _parts(inquiry: Inquiry) -> list[Case]:
    parts = _JOINS_PARTS.split(inquiry.claim)
    if len(parts) < 2 or decided(inquiry) or inquiry.utility.max() < DECIDING_UTILITY:
        return []
    cited = inquiry.sentences(inquiry.cited())
    return [(part, cited) for part in parts if len(part.split()) >= MIN_WORDS and len(terms(part)) >= MIN_TERMS]
