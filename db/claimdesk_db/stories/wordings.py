"""The ways in which a story is put, and the fact-checks of any of them."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, case, func, select

from claimdesk.records.matches import Relation
from claimdesk_db.desk import claims
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.matches import factcheck, match
from claimdesk_db.schema.stories import story_claim
from claimdesk_db.stories.listing import StoredStory
from claimdesk_db.stories.summaries import first_by

MAX_FACTCHECKS = 10


@dataclass(frozen=True, slots=True)
class Wording:
    """A claim, standing for its reposts too. `opposite` says that it denies the claim that stands for the story."""

    claim: StoredClaim
    appearances: int
    opposite: bool


def of(connection: Connection, stored: StoredStory, limit: int, offset: int = 0) -> list[Wording]:
    """The story's own first, then the reviewed ones, then the most repeated. A marked repeat follows the rest."""
    is_other, is_unreviewed = claim.c.id != stored.lead.id, claim.c.review_id.is_(None)
    appearances, is_repeat = func.sum(claim.c.appearances), func.bool_and(claim.c.repeat_of.is_not(None))
    order = (func.bool_and(is_other), is_repeat, func.bool_and(is_unreviewed), appearances.desc(), func.min(claim.c.id))
    query = (
        select(first_by(claim.c.id, is_other, is_unreviewed, claim.c.id), appearances)
        .join_from(story_claim, claim)
        .where(story_claim.c.story_id == stored.id)
        .group_by(func.coalesce(story_claim.c.repost_key, claim.c.key))
    )
    counts: dict[int, int] = dict(connection.execute(query.order_by(*order).offset(offset).limit(limit)).all())
    found = claims.some(connection, list(counts))
    return [Wording(one, counts[one.id], one.opposite != stored.lead.opposite) for one in found]


def factchecks(connection: Connection, stored: StoredStory) -> list[Row[Any]]:
    """Those that some wording matches, the decisive first. `relation` is to the claim that stands for the story."""
    turned = case({Relation.SAME: Relation.OPPOSITE, Relation.OPPOSITE: Relation.SAME}, value=match.c.relation)
    denies_lead = story_claim.c.opposite != stored.lead.opposite
    is_related = match.c.relation == Relation.RELATED
    relation = case((denies_lead & ~is_related, turned), else_=match.c.relation)
    columns = factcheck.c["claim", "title", "url", "rating", "publisher", "claimant", "date", "claim_id"]
    score = func.max(match.c.score)
    query = (
        select(*columns, score.label("score"), first_by(relation, is_related, match.c.score.desc()).label("relation"))
        .select_from(story_claim.join(match, match.c.claim_id == story_claim.c.claim_id).join(factcheck))
        .where(story_claim.c.story_id == stored.id)
        .group_by(factcheck.c.id)
    )
    return list(connection.execute(query.order_by(func.bool_and(is_related), score.desc()).limit(MAX_FACTCHECKS)))
