"""What is known about one claim as it goes down the cascade."""

from dataclasses import dataclass, field

import numpy as np

from claimdesk.records import Sentence
from claimdesk.verify.reader import AGAINST, CONTEXT, FOR, Probabilities, Reading
from claimdesk.verify.shortlist import Candidate

# The later models read the best sentence, and the next ones that may well be evidence too.
MAX_CITED = 3
MIN_CITED_SCORE = 0.12


@dataclass
class Inquiry:
    """`scores` has each candidate's probability of being evidence, and `verdict` each Label's of being right."""

    claim: str
    candidates: list[Candidate]
    readings: list[Probabilities] = field(default_factory=list)
    verdict: Probabilities = field(init=False)
    conflict: "Conflict | None" = None

    def __post_init__(self) -> None:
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

    def record(self, indices: list[int], reading: Reading) -> None:
        self.readings.append(reading.verdict)
        if reading.bearings is not None:
            self.bearings[indices] = reading.bearings


@dataclass(frozen=True, slots=True)
class Conflict:
    """Candidates from two pages, each of which decides the claim its own way."""

    supporting: int
    refuting: int
    probability: float
