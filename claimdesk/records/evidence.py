"""What the desk trusts, and the sentences that are taken from it."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum


class Bearing(StrEnum):
    """How a sentence of evidence bears on its claim."""

    FOR = "for"
    AGAINST = "against"
    CONTEXT = "context"


@dataclass(frozen=True, slots=True)
class Page:
    """One titled entry of the corpus, given as `text` or already split into `sentences`.

    `lead` counts the sentences of its introduction. `aliases` are its other names, such as redirects.
    `date` is the day on which it was last known to be true.
    """

    title: str
    text: str = ""
    sentences: tuple[str, ...] = ()
    id: str | None = None
    url: str | None = None
    lead: int | None = None
    aliases: tuple[str, ...] = ()
    date: datetime.date | None = None


@dataclass(frozen=True, slots=True)
class Sentence:
    """A corpus sentence with what is needed to cite it. `position` counts its page's sentences from 0."""

    title: str
    text: str
    url: str | None = None
    before: str = ""
    after: str = ""
    position: int = 0
    date: datetime.date | None = None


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
