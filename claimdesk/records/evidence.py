"""What the desk trusts, and the sentences that are taken from it."""

import datetime
from dataclasses import dataclass, fields
from enum import StrEnum
from operator import attrgetter

from claimdesk.records.charts import Chart


class Bearing(StrEnum):
    """How a sentence of evidence bears on its claim."""

    FOR = "for"
    AGAINST = "against"
    CONTEXT = "context"


@dataclass(frozen=True, slots=True)
class Page:
    """One titled entry of the corpus, given as `text` or already split into `sentences`.

    `lead` counts the sentences of its introduction. `aliases` are its other names, such as redirects.
    `date` is the day on which it was last known to be true. `language` is an ISO 639-1 code, and English if absent.
    """

    title: str
    text: str = ""
    sentences: tuple[str, ...] = ()
    id: str | None = None
    url: str | None = None
    lead: int | None = None
    aliases: tuple[str, ...] = ()
    date: datetime.date | None = None
    language: str | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence with what is needed to cite it. `position` counts its page's sentences from 0."""

    title: str
    text: str
    url: str | None = None
    before: str = ""
    after: str = ""
    position: int = 0
    date: datetime.date | None = None
    provider: str | None = None


@dataclass(frozen=True, slots=True)
class Candidate:
    """A sentence that a retriever found for a claim, before anything has judged it.

    `likelihood` is the retriever's belief that it is the evidence, and `coverage` the share of the claim's words that
    it has. `page` tells apart pages of one title. `frames` are the FrameNet frames that it shares with the claim.
    """

    sentence: Sentence
    likelihood: float = 1
    coverage: float = 1
    page: str = ""
    frames: tuple[str, ...] = ()

    def same_page(self, other: "Candidate") -> bool:
        return (self.page, self.sentence.title) == (other.page, other.sentence.title)


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence(Sentence):
    """A sentence that is shown with a verdict. `score`, from 0 to 1, is how likely it is to be needed for one.

    Evidence from a table is its cells put into a sentence, with a `chart` of their series.
    """

    score: float
    bearing: Bearing
    frames: tuple[str, ...] = ()
    chart: Chart | None = None

    @classmethod
    def of(cls, candidate: Candidate, score: float, bearing: Bearing) -> "Evidence":
        return cls(*_cited(candidate.sentence), score=round(score, 4), bearing=bearing, frames=candidate.frames)


_cited = attrgetter(*(field.name for field in fields(Sentence)))
