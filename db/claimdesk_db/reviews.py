"""People's decisions. A correction is a new review; none is ever changed."""

from typing import Any

from sqlalchemy import Connection, Row, insert, select, update

from claimdesk.errors import ClaimdeskError
from claimdesk.text import storable
from claimdesk_db.tables import claim, desk_user, review, verdict

RATINGS = ("True", "Mostly true", "Misleading", "False", "Unverifiable")


class ReviewedMeanwhile(ClaimdeskError):
    pass


def add(
    connection: Connection,
    claim_id: int,
    user_id: int,
    rating: str,
    rationale: str,
    *,
    seen_review_id: int | None,
    seen_verdict_id: int | None,
) -> None:
    """Refuses if the claim's latest review is not the one that this reviewer saw."""
    latest = select(claim.c.review_id).where(claim.c.id == claim_id).with_for_update(key_share=True)
    if connection.scalar(latest) != seen_review_id:
        raise ReviewedMeanwhile(
            "This claim was reviewed while you were writing. Read that review, then save yours again."
        )
    seen = select(verdict.c.id).where(verdict.c.id == seen_verdict_id, verdict.c.claim_id == claim_id).scalar_subquery()
    values = {
        "claim_id": claim_id,
        "user_id": user_id,
        "verdict_id": seen,
        "rating": rating,
        "rationale": storable(rationale),
    }
    id = connection.scalar(insert(review).values(values).returning(review.c.id))
    connection.execute(update(claim).where(claim.c.id == claim_id).values(review_id=id))


def history(connection: Connection, claim_id: int) -> list[Row[Any]]:
    """The latest first."""
    query = select(*review.c["rating", "rationale", "created_at"], desk_user.c.name).join_from(review, desk_user)
    return list(connection.execute(query.where(review.c.claim_id == claim_id).order_by(review.c.id.desc())))
