"""What is found for a claim outside the corpus."""

import datetime
from dataclasses import dataclass
from enum import StrEnum

from claimdesk.records.documents import FactCheck
from claimdesk.records.evidence import Candidate
from claimdesk.records.verdicts import Verdict


class ProviderName(StrEnum):
    WIKIPEDIA = "wikipedia"
    WEB = "web"
    FACTCHECKS = "factchecks"


class Standing(StrEnum):
    """What a desk makes of a site. Pages of a trusted one are evidence, and those of a blocked one are never shown."""

    TRUSTED = "trusted"
    LEAD = "lead"
    BLOCKED = "blocked"


@dataclass(frozen=True, slots=True)
class Lead:
    """A search's result, for a person to follow. It decides nothing, and `note` says why it is no evidence."""

    url: str
    title: str
    snippet: str = ""
    date: datetime.date | None = None
    note: str = ""


@dataclass(frozen=True, slots=True)
class Search:
    """What one provider found for a claim.

    `factchecks` are those that its trusted pages carry. One with an `error` has what was found before it failed.
    `retry_after` is the wait in seconds that the provider then asked for.
    """

    provider: ProviderName
    queries: tuple[str, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    leads: tuple[Lead, ...] = ()
    factchecks: tuple[FactCheck, ...] = ()
    error: str | None = None
    retry_after: float | None = None


@dataclass(frozen=True, slots=True)
class Opinion:
    """What a language model made of the evidence. `rationale` is its own prose, which nothing has checked."""

    verdict: Verdict
    rationale: str


@dataclass(frozen=True, slots=True)
class Research:
    """All that was found for a claim so far. `wording` is a language model's proposal for one that stands alone."""

    searches: tuple[Search, ...] = ()
    opinion: Opinion | None = None
    wording: str | None = None

    @property
    def failures(self) -> list[Search]:
        return [search for search in self.searches if search.error]
