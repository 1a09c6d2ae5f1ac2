"""What is known about one claim as it goes down the cascade."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from claimdesk.evidence.corpus.shortlist import Candidate
from claimdesk.records.evidence import Sentence
from claimdesk.verify.reader import AGAINST, CONTEXT, FOR, Probabilities, Reading

# The later models read the best sentence, and the next ones that may well be evidence too.
MAX_CITED = 3
MIN_CITED_SCORE = 0.12


class Link(NamedTuple):
    """How a page is named in one of the best sentences, and what its opening adds."""

    source: float = 0
    capitalised: float = 0
    several_words: float = 0
    rarity: float = 0
    in_claim: float = 0
    completes: float = 0
    related: float = 0


@dataclass
class Inquiry:
    """`scores` has each candidate's probability of being evidence, and `verdict` each Label's of being right.

    `read`, `links` and `supports_part` name candidates by their index. `read` has those that the last model saw.
    """

    claim: str
    candidates: list[Candidate]
    readings: list[Probabilities] = field(default_factory=list)
    verdict: Probabilities = field(default_factory=lambda: np.eye(3)[CONTEXT])
    read: list[int] = field(default_factory=list)
    conflict: "Conflict | None" = None
    supports_part: list[int] = field(default_factory=list)
    links: dict[int, Link] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.begin_with(self.candidates)

    def begin_with(self, candidates: list[Candidate]) -> None:
        self.candidates = candidates
        self.scores = np.array([candidate.likelihood for candidate in self.candidates], np.float64)
        self.bearings = np.tile(np.eye(3)[CONTEXT], (len(self.candidates), 1))

    @property
    def utility(self) -> Probabilities:
        return np.asarray(self.bearings[:, FOR] + self.bearings[:, AGAINST])

    def ranked(self) -> list[int]:
        return list(map(int, np.argsort(-self.scores, kind="stable")))

    def cited(self) -> list[int]:
        best, *others = self.ranked()[:MAX_CITED]
        return sorted([best, *(index for index in others if self.scores[index] >= MIN_CITED_SCORE)])

    def sentences(self, indices: list[int]) -> list[Sentence]:
        return [self.candidates[index].sentence for index in indices]

    def add(self, candidate: Candidate) -> int:
        self.candidates.append(candidate)
        self.scores = np.append(self.scores, candidate.likelihood)
        self.bearings = np.vstack([self.bearings, np.eye(3)[CONTEXT]])
        return len(self.candidates) - 1

    def record(self, indices: list[int], reading: Reading) -> None:
        self.read = indices
        self.readings.append(reading.verdict)
        if reading.bearings is not None:
            self.bearings[indices] = reading.bearings


@dataclass(frozen=True, slots=True)
class Conflict:
    """Candidates from two pages, each of which decides the claim its own way."""

    supporting: int
    refuting: int
    probability: float
