"""What detection finds in a document."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Stance(StrEnum):
    """What a document does with a claim that appears in it."""

    ASSERTS = "asserts"
    DENIES = "denies"
    QUESTIONS = "questions"


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement to verify, with when it was made and by whom. A claim without a `time` is made now.

    `language` is an ISO 639-1 code. Without one, it is told from the text.
    """

    text: str
    time: datetime | None = None
    claimant: str | None = None
    language: str | None = None


@dataclass(frozen=True, slots=True)
class DetectedClaim:
    """A checkable statement, cleaned, and its place in the document as character offsets.

    `as_written` is its wording before a pronoun was resolved. `quotation` is the place of the whole sentence
    that attributes it to `claimant`.
    """

    text: str
    start: int
    end: int
    factual: float
    checkworthy: float
    needs_context: bool
    stance: Stance = Stance.ASSERTS
    claimant: str | None = None
    as_written: str | None = None
    quotation: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Detection:
    """A document's claims. Text that is not English has none."""

    english: bool
    claims: tuple[DetectedClaim, ...]
