"""What passes between the stages."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

EngineName = Literal["fast", "balanced", "accurate", "surface"]


class Label(StrEnum):
    SUPPORTED = "SUPPORTED"
    REFUTED = "REFUTED"
    UNSURE = "UNSURE"


class Reason(StrEnum):
    """Why a verdict is UNSURE."""

    NO_EVIDENCE = "no evidence"
    WEAK_EVIDENCE = "weak evidence"
    CONFLICTING_EVIDENCE = "conflicting evidence"
    PARTLY_SUPPORTED = "partly supported"
    NEEDS_CONTEXT = "needs context"


class Bearing(StrEnum):
    """How a sentence of evidence bears on its claim."""

    FOR = "for"
    AGAINST = "against"
    CONTEXT = "context"


class Stance(StrEnum):
    """What a document does with a claim that appears in it."""

    ASSERTS = "asserts"
    DENIES = "denies"
    QUESTIONS = "questions"


@dataclass(frozen=True, slots=True)
class Document:
    """One post, article or transcript.

    `platform` says whose numbering `id` follows. `written_time` keeps a time that could not be read.
    """

    text: str
    id: str | None = None
    author: str | None = None
    time: datetime | None = None
    url: str | None = None
    platform: str | None = None
    written_time: str | None = None


@dataclass(frozen=True, slots=True)
class Deletion:
    """A post that was deleted at its source."""

    platform: str
    id: str


@dataclass(frozen=True, slots=True)
class FactCheck:
    """A review that a desk has published. `date` is an ISO date, or as written where it could not be read."""

    claim: str
    id: str | None = None
    title: str | None = None
    url: str | None = None
    rating: str | None = None
    publisher: str | None = None
    claimant: str | None = None
    date: str | None = None


@dataclass(frozen=True, slots=True)
class Page:
    """One titled entry of the corpus, given as `text` or already split into `sentences`.

    `lead` counts the sentences of its introduction. `aliases` are its other names, such as redirects.
    """

    title: str
    text: str = ""
    sentences: tuple[str, ...] = ()
    id: str | None = None
    url: str | None = None
    lead: int | None = None
    aliases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Sentence:
    """A corpus sentence with what is needed to cite it. `position` counts its page's sentences from 0."""

    title: str
    text: str
    url: str | None = None
    before: str = ""
    after: str = ""
    position: int = 0


@dataclass(frozen=True, slots=True)
class Evidence:
    """`score`, from 0 to 1, is how likely the sentence is to be needed as evidence for or against its claim.

    `frames` are the FrameNet frames that it shares with the claim. Only the `surface` engine gives them.
    """

    title: str
    text: str
    url: str | None
    score: float
    bearing: Bearing
    before: str
    after: str
    position: int
    frames: tuple[str, ...] = ()

    @classmethod
    def of(cls, sentence: Sentence, score: float, bearing: Bearing, frames: Iterable[str] = ()) -> "Evidence":
        s = sentence
        return cls(s.title, s.text, s.url, round(score, 4), bearing, s.before, s.after, s.position, tuple(frames))


@dataclass(frozen=True, slots=True)
class Verdict:
    """The machine's suggestion. `confidence` is the probability that `label` is right."""

    label: Label
    confidence: float
    reason: Reason | None
    evidence: tuple[Evidence, ...]
    model_version: str
    corpus_version: str | None


@dataclass(frozen=True, slots=True)
class Claim:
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
    claims: tuple[Claim, ...]


@dataclass(frozen=True, slots=True)
class CheckedClaim:
    claim: Claim
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class CheckedDocument:
    english: bool
    claims: tuple[CheckedClaim, ...]
