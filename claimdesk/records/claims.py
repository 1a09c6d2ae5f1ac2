"""What detection finds in a document."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


class Stance(StrEnum):
    """What an appearance's claimant does with the claim. To quote it is to repeat another's words, unendorsed."""

    ASSERTS = "asserts"
    DENIES = "denies"
    QUESTIONS = "questions"
    QUOTES = "quotes"


class Topic(StrEnum):
    HEALTH = "health"
    ELECTIONS = "elections"
    CONFLICT = "conflict"
    CRIME = "crime"
    MIGRATION = "migration"
    POLITICS = "politics"
    ECONOMY = "economy"
    ENVIRONMENT = "environment"
    SCIENCE = "science"
    SOCIETY = "society"
    BUSINESS = "business"
    SPORT = "sport"
    ENTERTAINMENT = "entertainment"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Origin:
    """A document that a claim was taken from, and so no evidence for it. `context` is its text around the claim."""

    url: str | None = None
    context: str = ""


@dataclass(frozen=True, slots=True)
class Claim:
    """A statement to verify, with when it was made and by whom. A claim without a `time` is made now.

    `language` is an ISO 639-1 code. Without one, it is told from the text.
    """

    text: str
    time: datetime | None = None
    claimant: str | None = None
    language: str | None = None
    origins: tuple[Origin, ...] = ()


@dataclass(frozen=True, slots=True)
class DetectedClaim:
    """A checkable statement, cleaned, and its place in the document as character offsets.

    `as_written` is its wording before names and dates were resolved. Where the document reports the claim,
    `quotation` is the place of the whole sentence that does so. `cue_seconds` is its place in a recording.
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
    priority: float = 0.5
    topic: Topic | None = None
    cue_seconds: float | None = None


@dataclass(frozen=True, slots=True)
class Detection:
    """A document's claims. `language` is an ISO 639-1 code. Text in one that is off is `skipped`, and has none."""

    english: bool
    claims: tuple[DetectedClaim, ...]
    language: str = "en"
    skipped: bool = False
