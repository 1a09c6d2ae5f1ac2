"""What passes between the steps of verification, and the steps that can be replaced."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from claimdesk.records.claims import Claim
from claimdesk.records.evidence import Bearing, Candidate, Evidence, Sentence
from claimdesk.records.verdicts import Label, Reason, Verdict

Probabilities = NDArray[np.float64]

# The order of probabilities. A label and the bearing that leads to it share a column.
LABELS, BEARINGS = tuple(Label), tuple(Bearing)
FOR, AGAINST, CONTEXT = range(3)
NO_BEARING = np.eye(3)[CONTEXT]


def cited_by(verdict: Verdict) -> list[Evidence]:
    """The evidence that bears on the claim in the verdict's own direction."""
    bearing = BEARINGS[LABELS.index(verdict.label)]
    return [evidence for evidence in verdict.evidence if evidence.bearing is bearing]


@dataclass(frozen=True, slots=True)
class Case:
    """A claim with the candidates that may decide it, best first. Without any it goes to no judge.

    Those `set_aside` are only shown. `reason` says why, if the best that was found is among them.
    `relevance` has the reranker's logit for each sentence that it has read.
    """

    claim: Claim
    candidates: tuple[Candidate, ...]
    set_aside: tuple[Candidate, ...] = ()
    reason: Reason | None = None
    relevance: Mapping[Sentence, float] = field(default_factory=dict)

    def sentences(self, indices: Sequence[int]) -> list[Sentence]:
        return [self.candidates[index].sentence for index in indices]

    def narrowed(self, indices: Sequence[int]) -> "Case":
        return Case(self.claim, tuple(replace(self.candidates[index], likelihood=1) for index in indices))


@dataclass(frozen=True, slots=True)
class Conflict:
    """Candidates from two pages, each of which decides the claim its own way."""

    supporting: int
    refuting: int
    probability: float


@dataclass(frozen=True, slots=True, eq=False)
class Judgement:
    """What a judge made of a case. Candidates are named by their index.

    `probabilities` has one for each Label. `bearings` has a row for each candidate and a column for each Bearing, and
    `scores` each candidate's probability of being evidence. `read` has the candidates that the probabilities rest on.
    `uncalibrated` is what the last model itself said. `working` shows any arithmetic. `reason` is for an UNSURE.
    """

    probabilities: Probabilities
    bearings: Probabilities
    scores: Probabilities
    read: tuple[int, ...] = ()
    uncalibrated: Probabilities | None = None
    conflict: Conflict | None = None
    supports_part: tuple[int, ...] = ()
    working: str | None = None
    reason: Reason | None = None

    @classmethod
    def by_sentence(cls, bearings: ArrayLike) -> "Judgement":
        """From each candidate's probabilities of being for, against and context. The most decisive one speaks."""
        rows = np.asarray(bearings, np.float64)
        utility = 1 - rows[:, CONTEXT]
        return cls(rows[utility.argmax()], rows, utility, read=tuple(range(len(rows))))

    @classmethod
    def unread(cls, case: Case) -> "Judgement":
        """What is known before any model has read the case."""
        likelihoods = np.array([candidate.likelihood for candidate in case.candidates], np.float64)
        return cls(NO_BEARING, np.tile(NO_BEARING, (len(likelihoods), 1)), likelihoods)

    @property
    def utility(self) -> Probabilities:
        """Each candidate's probability of bearing on the claim, either way."""
        return np.asarray(self.bearings[:, FOR] + self.bearings[:, AGAINST])

    def ranked(self) -> list[int]:
        return list(map(int, np.argsort(-self.scores, kind="stable")))

    def deciding(self, column: int) -> int:
        """The candidate that was read and does most for this label."""
        return max(self.read, key=lambda index: self.bearings[index, column] + 0.1 * self.utility[index])

    def resting_on(self, indices: Sequence[int], probabilities: Probabilities) -> "Judgement":
        """What some candidates, read apart from the others, gave."""
        bearings, scores = self.bearings.copy(), self.scores.copy()
        bearings[list(indices)], scores[list(indices)] = probabilities, scores.max()
        return Judgement(probabilities, bearings, scores, read=tuple(indices))


class Selector(Protocol):
    def select(self, claims: Sequence[Claim], candidates: Sequence[Sequence[Candidate]]) -> list[Case]:
        """A case for each claim."""


class Judge(Protocol):
    """Reads claims against their candidates. It may be called from several threads at once."""

    def judge(self, cases: Sequence[Case]) -> Sequence[Judgement]:
        """A judgement for each case. Every case has at least one candidate."""
