"""What comes in from a source."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


@dataclass(frozen=True, slots=True)
class Document:
    """One post, article or transcript.

    `platform` says whose numbering `id` follows. `written_time` keeps a time that could not be read.
    `cues` pairs offsets in the text with their seconds in a recording.
    """

    text: str
    id: str | None = None
    author: str | None = None
    time: datetime | None = None
    url: str | None = None
    platform: str | None = None
    written_time: str | None = None
    cues: tuple[tuple[int, float], ...] = ()


@dataclass(frozen=True, slots=True)
class Deletion:
    """A post that was deleted at its source."""

    platform: str
    id: str


class AccountStatus(StrEnum):
    """A hidden account was taken down, suspended or deactivated, and may come back."""

    ACTIVE = "active"
    HIDDEN = "hidden"
    DELETED = "deleted"


@dataclass(frozen=True, slots=True)
class AccountChange:
    """What became of an account, and so of all its posts. `account` is the platform's lasting id for it."""

    platform: str
    account: str
    status: AccountStatus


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
