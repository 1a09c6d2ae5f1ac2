"""What is found for a claim outside the corpus."""

import datetime
from dataclasses import dataclass, replace
from enum import StrEnum

from claimdesk.records.documents import FactCheck
from claimdesk.records.evidence import Candidate
from claimdesk.records.verdicts import Verdict


class ProviderName(StrEnum):
    WIKIPEDIA = "wikipedia"
    WEB = "web"
    FACTCHECKS = "factchecks"

    @property
    def shown(self) -> str:
        return {"wikipedia": "Wikipedia", "web": "Web search", "factchecks": "Google's fact-check search"}[self]


class Standing(StrEnum):
    """What a desk makes of a site. Pages of a trusted one are evidence, and those of a blocked one are never shown."""

    TRUSTED = "trusted"
    LEAD = "lead"
    BLOCKED = "blocked"


@dataclass(frozen=True, slots=True)
class Lead:
    """A search's result, for a person to follow. It decides nothing.

    `note` says why it is no evidence. A fact-check has a `rating`, and the claim that it rates as its `snippet`.
    """

    url: str
    title: str
    snippet: str = ""
    date: datetime.date | None = None
    note: str = ""
    rating: str = ""


@dataclass(frozen=True, slots=True)
class Failure:
    """Why a service gave no answer. `retry_after` is the least wait in seconds, or None if waiting will not help."""

    service: str
    cause: str
    retry_after: float | None = None

    def __str__(self) -> str:
        return f"{self.service} failed. {self.cause}"


@dataclass(frozen=True, slots=True)
class Search:
    """What one provider found for a claim.

    `factchecks` are those that its trusted pages carry. One with a `failure` has what was found before that.
    """

    provider: ProviderName
    queries: tuple[str, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    leads: tuple[Lead, ...] = ()
    factchecks: tuple[FactCheck, ...] = ()
    failure: Failure | None = None


@dataclass(frozen=True, slots=True)
class Opinion:
    """What a language model made of the evidence. `rationale` is its own prose, which nothing has checked."""

    verdict: Verdict
    rationale: str


@dataclass(frozen=True, slots=True)
class Research:
    """All that was found for a claim so far. The `pending` providers are yet to answer.

    `wording` is a language model's proposal for one that stands alone.
    """

    searches: tuple[Search, ...] = ()
    pending: tuple[ProviderName, ...] = ()
    opinion: Opinion | None = None
    wording: str | None = None
    llm_failure: Failure | None = None

    @property
    def failures(self) -> list[Failure]:
        return list(filter(None, [*(search.failure for search in self.searches), self.llm_failure]))

    def with_search(self, search: Search) -> "Research":
        """A search replaces its provider's last one. If it failed, it takes no evidence away."""
        searches = {one.provider: one for one in self.searches}
        if search.failure and not search.candidates and (last := searches.get(search.provider)):
            search = replace(search, candidates=last.candidates)
        searches[search.provider] = search
        pending = tuple(name for name in self.pending if name != search.provider)
        return replace(
            self, searches=tuple(searches[name] for name in ProviderName if name in searches), pending=pending
        )
