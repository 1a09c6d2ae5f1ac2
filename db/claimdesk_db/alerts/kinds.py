"""The kinds of alert, and how each is worded wherever it arrives."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Row, select

from claimdesk_db.schema.alerts import alert
from claimdesk_db.schema.claims import claim


class Kind(StrEnum):
    """The values are the `type` of a webhook."""

    MATCHED = "watch.matched"
    OVERFLOWED = "watch.overflowed"
    RISING = "story.rising"
    REPEATED = "story.repeated"
    ASSIGNED = "claim.assigned"
    SUBMITTED = "review.submitted"
    RETURNED = "review.returned"
    PUBLISHED = "review.published"
    STOPPED = "source.stopped"
    TESTED = "channel.tested"

    @property
    def chosen_as(self) -> "Kind":
        """Whoever wants a watch's matches also hears that it had too many."""
        return Kind.MATCHED if self is Kind.OVERFLOWED else self


# What people may choose to get.
CHOICES = {
    Kind.MATCHED: "A story matches a watch",
    Kind.RISING: "A story is rising fast",
    Kind.REPEATED: "A claim that the desk rated false is repeated",
    Kind.ASSIGNED: "A colleague assigns a claim",
    Kind.SUBMITTED: "A review awaits approval",
    Kind.RETURNED: "A review is sent back",
    Kind.PUBLISHED: "A review is published",
    Kind.STOPPED: "A source has stopped",
}
FOR_EDITORS = frozenset({Kind.SUBMITTED, Kind.STOPPED})

# The headline, and the page that it leads to. Both are filled in from the alert's details.
_WORDING = {
    Kind.MATCHED: ("New for the watch “{watch}”", "/stories/{story_id}"),
    Kind.OVERFLOWED: ("The watch “{watch}” matches over {limit} stories an hour. Open it for the rest", "/?{query}"),
    Kind.RISING: ("Rising fast, with {recent_authors:,} authors lately", "/stories/{story_id}"),
    Kind.REPEATED: ("Repeated after the desk rated it {rating}", "/stories/{story_id}"),
    Kind.ASSIGNED: ("{by} assigned a claim to {to}", "/claims/{claim_id}"),
    Kind.SUBMITTED: ("A review by {by} awaits approval", "/claims/{claim_id}"),
    Kind.RETURNED: ("{by} sent back a review by {to}", "/claims/{claim_id}"),
    Kind.PUBLISHED: ("Published with the rating {rating}", "/claims/{claim_id}"),
    Kind.STOPPED: ("The source {source} has stopped", "/overview"),
    Kind.TESTED: ("A test from {by}. This channel works", "/alerts"),
}

ALERTS = select(*alert.c["id", "kind", "claim_id", "details", "created_at"], claim.c.text).outerjoin_from(alert, claim)


@dataclass(frozen=True, slots=True)
class Alert:
    id: int
    kind: Kind
    claim_id: int | None
    claim: str | None
    details: dict[str, Any]
    created_at: datetime

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> "Alert":
        """From a row of `ALERTS`."""
        return cls(row.id, Kind(row.kind), row.claim_id, row.text, row.details, row.created_at)

    @property
    def headline(self) -> str:
        return _WORDING[self.kind][0].format(**self.details)

    @property
    def path(self) -> str:
        return _WORDING[self.kind][1].format(claim_id=self.claim_id, **self.details)

    @property
    def remark(self) -> str | None:
        """An editor's note, what a correction changes, or a source's problem."""
        return self.details.get("note") or self.details.get("correction") or self.details.get("problem")
