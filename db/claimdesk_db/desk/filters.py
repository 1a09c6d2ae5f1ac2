"""What the queue can be narrowed by, and how an address says so."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Self, TypeVar

from claimdesk.records.claims import Topic
from claimdesk.records.verdicts import Label
from claimdesk.text import storable
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.triage import State
from claimdesk_db.stories.facets import Facet

Value = TypeVar("Value")

ARGUMENTS = ("q", "state", "verdict", "source", "within", "assignee", "topic", "claimant", "checked", "language")
MAX_SEARCH_CHARACTERS = 300
NOBODY = 0
WITHIN = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
CHECKED = {"before": True, "never": False}


@dataclass(frozen=True, slots=True)
class Filters:
    """A story passes a filter if one of its claims does. It is open or dismissed only as a whole."""

    words: str = ""
    label: Label | None = None
    state: State | None = None
    source: str | None = None
    within: timedelta | None = None
    assignee_id: int | None = None
    topic: Topic | None = None
    claimant: str = ""
    fact_checked: bool | None = None
    language: str | None = None

    @classmethod
    def from_arguments(cls, arguments: Mapping[str, str]) -> Self:
        """From the queue's address. A value that means nothing is passed over."""

        def read(name: str, kind: Callable[[str], Value]) -> Value | None:
            try:
                return kind(arguments.get(name, ""))
            except ValueError:
                return None

        return cls(
            words=arguments.get("q", "").strip()[:MAX_SEARCH_CHARACTERS],
            label=read("verdict", Label),
            state=None if arguments.get("state") == "all" else read("state", State) or State.OPEN,
            source=arguments.get("source") or None,
            within=WITHIN.get(arguments.get("within", "")),
            assignee_id=NOBODY if arguments.get("assignee") == "nobody" else read("assignee", int),
            topic=read("topic", Topic),
            claimant=arguments.get("claimant", "").strip()[:MAX_SEARCH_CHARACTERS],
            fact_checked=CHECKED.get(arguments.get("checked", "")),
            language=arguments.get("language") or None,
        )

    @property
    def claim_facets(self) -> list[str]:
        """Those that a claim needs to pass."""
        return self._shared_facets + ([Facet.STATE.of(self.state)] if self.state else [])

    @property
    def story_facets(self) -> list[str]:
        """Those that a story needs to pass."""
        lacks = {Facet.UNASSIGNED: self.assignee_id == NOBODY, Facet.UNCHECKED: self.fact_checked is False}
        return self._shared_facets + self._state_facets + [facet.value for facet in lacks if lacks[facet]]

    def has_state_of(self, stored: StoredClaim) -> bool:
        """A review stays published while its correction is under way, so such a claim has two states."""
        return self.state in (None, stored.state) or (self.state == State.PUBLISHED and stored.published_id is not None)

    def has_state(self, facets: list[str]) -> bool:
        """Whether a story with these facets is in the state that is asked for."""
        return set(self._state_facets).issubset(facets)

    @property
    def _state_facets(self) -> list[str]:
        facet = Facet.STORY_STATE if self.state in (State.OPEN, State.DISMISSED) else Facet.STATE
        return [facet.of(self.state)] if self.state else []

    @property
    def _shared_facets(self) -> list[str]:
        values = {
            Facet.LABEL: self.label,
            Facet.TOPIC: self.topic,
            Facet.LANGUAGE: self.language,
            Facet.SOURCE: self.source,
            Facet.ASSIGNEE: self.assignee_id,
        }
        named = [storable(facet.of(value)) for facet, value in values.items() if value]
        return named + ([Facet.CHECKED.value] if self.fact_checked else [])
