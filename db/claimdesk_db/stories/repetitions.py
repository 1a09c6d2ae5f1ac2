"""Published fact-checks whose claims are being made again, and by whom."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select, true, union

from claimdesk.records.claims import Stance
from claimdesk.records.documents import FactCheck
from claimdesk.records.matches import Relation
from claimdesk_db.bulk import one_of
from claimdesk_db.desk.history import Kind
from claimdesk_db.ingest import factchecks
from claimdesk_db.ingest.documents import is_current
from claimdesk_db.schema.claims import appearance
from claimdesk_db.schema.documents import revision
from claimdesk_db.schema.matches import factcheck, match
from claimdesk_db.schema.reviews import event
from claimdesk_db.schema.stories import story_claim
from claimdesk_db.stories.summaries import SAID_AT

# Only the latest appearances of a viral claim are read.
MAX_READ = 500


@dataclass(frozen=True, slots=True)
class Repetition:
    """A fact-checked claim that a story makes again. `reviewed_id` is that claim, if this desk checked it.

    `count` stops at MAX_READ. `authors` are those who have a name, the most active first.
    """

    story_id: int
    reviewed_id: int | None
    factcheck: FactCheck
    count: int
    authors: list[str]


def in_stories(connection: Connection, story_ids: Collection[int], since: datetime | None = None) -> list[Repetition]:
    """Only assertions count, and for the desk's own fact-checks only those since publication. The commonest first."""
    if not story_ids:
        return []
    member, reviewed = story_claim, story_claim.alias()
    members = select(factcheck.c.id, factcheck.c.claim_id.label("reviewed_id"), *member.c["story_id", "claim_id"])
    members = members.where(one_of(member.c.story_id, story_ids))
    matched = member.join(match, match.c.claim_id == member.c.claim_id).join(factcheck)
    agreeing = (reviewed.c.story_id == member.c.story_id) & (reviewed.c.opposite == member.c.opposite)
    alongside = factcheck.join(reviewed, reviewed.c.claim_id == factcheck.c.claim_id).join(member, agreeing)
    pairs = union(
        members.select_from(matched).where(match.c.relation == Relation.SAME), members.select_from(alongside)
    ).subquery()

    approvals = select(func.min(event.c.created_at)).where(event.c.kind == Kind.APPROVED)
    published_at = approvals.where(event.c.claim_id == pairs.c.reviewed_id).scalar_subquery()
    after = func.coalesce(func.greatest(published_at, since), func.to_timestamp(0))
    assertions = select(appearance.c.revision_id).where(
        appearance.c.claim_id == pairs.c.claim_id, appearance.c.stance == Stance.ASSERTS
    )
    latest = assertions.order_by(appearance.c.revision_id.desc()).limit(MAX_READ).lateral()
    key = pairs.c["id", "story_id", "reviewed_id"]
    query = (
        select(*key, revision.c.author, func.count().label("times"))
        .select_from(pairs.join(latest, true()).join(revision, revision.c.id == latest.c.revision_id))
        .where(after < SAID_AT, is_current)
        .group_by(*key, revision.c.author)
    )
    said: dict[tuple[int, int, int | None], Counter[str | None]] = defaultdict(Counter)
    for row in connection.execute(query):
        said[row.id, row.story_id, row.reviewed_id][row.author] = row.times
    checked = factchecks.by_id(connection, (id for id, _, _ in said))
    found = [
        Repetition(story_id, reviewed_id, checked[id], min(by.total(), MAX_READ), [a for a, _ in by.most_common() if a])
        for (id, story_id, reviewed_id), by in said.items()
    ]
    return sorted(found, key=lambda one: (-one.count, one.story_id))
