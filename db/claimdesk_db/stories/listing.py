"""Stories as people read them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from datetime import datetime

from sqlalchemy import Connection, func, select

from claimdesk_db.bulk import one_of
from claimdesk_db.desk import claims
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.history import Kind
from claimdesk_db.schema.accounts import desk_user
from claimdesk_db.schema.reviews import event
from claimdesk_db.schema.stories import story, story_claim
from claimdesk_db.stories.facets import Facet


@dataclass(frozen=True, slots=True)
class StoredStory:
    """`lead` is the claim that stands for it. `priority` and `topic` are those of the claim that weighs most.

    `recent_authors` said it in the six hours before it last appeared, and `earlier_authors` in the six before those.
    `version` rises whenever a person acts on one of its claims.
    """

    id: int
    lead: StoredClaim
    state: str
    assignee_id: int | None
    assignee: str | None
    claims: int
    appearances: int
    authors: int
    recent_authors: int
    earlier_authors: int
    first_revision_id: int | None
    seen_at: datetime
    priority: float
    topic: str | None
    topic_weight: float
    watched: bool
    offered_again: bool
    facets: list[str]
    version: int

    @property
    def sources(self) -> list[str]:
        return self._values_of(Facet.SOURCE)

    @property
    def labels(self) -> list[str]:
        """What the machine suggests for its claims."""
        return self._values_of(Facet.LABEL)

    @property
    def fact_checked(self) -> bool:
        return Facet.CHECKED in self.facets

    def _values_of(self, facet: Facet) -> list[str]:
        return [one.removeprefix(facet) for one in self.facets if one.startswith(facet)]


_ROWS = select(
    *(story.c[field.name] for field in fields(StoredStory) if field.name in story.c),
    story.c.lead_id,
    desk_user.c.name.label("assignee"),
).outerjoin(desk_user, desk_user.c.id == story.c.assignee_id)


def some(connection: Connection, ids: Sequence[int]) -> list[StoredStory]:
    """Those that exist, in the order given."""
    rows = {row["lead_id"]: dict(row) for row in connection.execute(_ROWS.where(one_of(story.c.id, ids))).mappings()}
    found = {}
    for lead in claims.some(connection, list(rows)):
        row = rows[lead.id]
        del row["lead_id"]
        found[row["id"]] = StoredStory(lead=lead, **row)
    return [found[id] for id in ids if id in found]


def get(connection: Connection, id: int) -> StoredStory | None:
    return next(iter(some(connection, [id])), None)


def follow(connection: Connection, id: int) -> StoredStory | None:
    """That story or, if it has been merged into another, the one that now has the claim which began it.

    One that began with a split is followed through the record of its merger.
    """
    itself = select(story.c.id).where(story.c.id == id).scalar_subquery()
    successor = select(story_claim.c.story_id).where(story_claim.c.claim_id == id).scalar_subquery()
    merger = (event.c.kind == Kind.MERGED) & event.c.details.contains({"other": id})
    merged = select(story_claim.c.story_id).join(event, event.c.claim_id == story_claim.c.claim_id).where(merger)
    found = connection.scalar(select(func.coalesce(itself, successor, merged.limit(1).scalar_subquery())))
    return get(connection, found) if found else None
