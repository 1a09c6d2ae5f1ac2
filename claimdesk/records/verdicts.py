"""What verification makes of a claim."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from claimdesk.records.claims import DetectedClaim
from claimdesk.records.evidence import Evidence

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
    ONLY_ALLEGED = "only alleged"
    OUTDATED_EVIDENCE = "outdated evidence"
    OTHER_PERIOD = "other period"
    OTHER_MEASURE = "other measure"
    OTHER_PLACE = "other place"
    CLOSE = "close"
    UNSUPPORTED_LANGUAGE = "unsupported language"
    NEEDS_CONTEXT = "needs context"


@dataclass(frozen=True, slots=True)
class Verdict:
    """The machine's suggestion.

    `confidence` is the probability that `label` is right. `working` is the arithmetic that it rests on, if any.
    """

    label: Label
    confidence: float
    reason: Reason | None
    evidence: tuple[Evidence, ...]
    model_version: str = ""
    corpus_version: str | None = None
    working: str | None = None


@dataclass(frozen=True, slots=True)
class CheckedClaim:
    claim: DetectedClaim
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class CheckedDocument:
    english: bool
    claims: tuple[CheckedClaim, ...]
    language: str = "en"
