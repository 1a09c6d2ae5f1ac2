"""An editor's decision on a review. Approval is the only thing that changes what is published."""

from datetime import UTC, datetime

from sqlalchemy import Connection, update

from claimdesk.errors import BadInput
from claimdesk.records.documents import FactCheck
from claimdesk_db.accounts.users import User
from claimdesk_db.alerts import events
from claimdesk_db.desk import claims, drafts, history, newsroom, reviews
from claimdesk_db.desk.claims import Review, StoredClaim
from claimdesk_db.desk.history import BESIDE_THE_REVIEW, Kind
from claimdesk_db.desk.reviews import MAX_NOTE_CHARACTERS
from claimdesk_db.desk.triage import State
from claimdesk_db.ingest import factchecks
from claimdesk_db.jobs import queues
from claimdesk_db.jobs.queues import Priority, Stage
from claimdesk_db.refusals import ChangedMeanwhile, EditorsOnly
from claimdesk_db.schema.claims import claim
from claimdesk_db.stories import membership

# So many other wordings of a story are compared with its new fact-check at once. The rest are when they appear again.
MAX_MATCHED_AGAIN = 1000


def approve(
    connection: Connection,
    claim_id: int,
    user: User,
    review_id: int | None,
    version: int | None = None,
    seen_publisher: str | None = None,
) -> None:
    """Publish the review that the editor read, under the publisher's name that they saw."""
    alike = dict.fromkeys(membership.siblings(connection, claim_id, MAX_MATCHED_AGAIN), 1)
    queues.add(connection, Stage.MATCHING, alike, Priority.RECHECK)  # jobs are locked before claims
    stored = _locked_for(connection, claim_id, user)
    if history.just_did(connection, claim_id, user, Kind.APPROVED, review=review_id):
        return
    _require_awaiting(connection, stored, review_id, version)
    publisher = newsroom.read(connection).publisher
    if seen_publisher not in (None, publisher):
        raise ChangedMeanwhile(f"The desk now publishes as {publisher}. Read the preview again before you approve.")
    review = claims.reviews(connection, [review_id])[review_id]
    _require_nothing_unsaved(connection, stored, review, user)

    published = {"published_id": review_id, "state": State.PUBLISHED}
    connection.execute(update(claim).where(claim.c.id == claim_id).values(published))
    history.record(connection, [claim_id], user, Kind.APPROVED, review=review_id, publisher=publisher)
    today = datetime.now(UTC).date().isoformat()
    own = FactCheck(
        stored.text, url=review.url, rating=review.rating, publisher=publisher, claimant=review.claimant, date=today
    )
    factchecks.add_own(connection, claim_id, own)
    events.published(connection, claim_id, user, review, publisher)


def send_back(
    connection: Connection, claim_id: int, user: User, review_id: int | None, note: str, version: int | None = None
) -> None:
    stored = _locked_for(connection, claim_id, user)
    if history.just_did(connection, claim_id, user, Kind.RETURNED, review=review_id, note=note):
        return
    _require_awaiting(connection, stored, review_id, version)
    if len(note) > MAX_NOTE_CHARACTERS:
        raise BadInput(f"A note may have {MAX_NOTE_CHARACTERS:,} characters, and this has {len(note):,}.")
    connection.execute(update(claim).where(claim.c.id == claim_id).values(state=State.RETURNED))
    history.record(connection, [claim_id], user, Kind.RETURNED, review=review_id, note=note)
    events.returned(connection, claim_id, user, claims.reviews(connection, [review_id])[review_id], note)


def _locked_for(connection: Connection, claim_id: int, user: User) -> StoredClaim:
    if not user.is_editor:
        raise EditorsOnly("Only an editor can approve a review or send it back.")
    return claims.locked(connection, claim_id)


def _require_awaiting(connection: Connection, stored: StoredClaim, review_id: int | None, version: int | None) -> None:
    history.require_unchanged(connection, stored.id, version, BESIDE_THE_REVIEW)
    if stored.review_id != review_id or stored.state != State.DRAFT:
        raise ChangedMeanwhile("That review no longer awaits approval. Read the claim as it is now.")


def _require_nothing_unsaved(connection: Connection, stored: StoredClaim, review: Review, editor: User) -> None:
    """The editor's own changes would seem published when they are not. Anyone's doubt of a citation must be met."""
    cited = {citation.key for citation in review.evidence}
    for name, draft in drafts.revising(connection, stored.id, review.id):
        if name == editor.name and draft != reviews.as_draft(connection, stored):
            raise ChangedMeanwhile("You have changed this review without saving. Save or discard that, then approve.")
        if cited.intersection(draft.rejected):
            raise ChangedMeanwhile(
                f"{name} has rejected evidence that this review cites, and has yet to save that. "
                "Wait for them, send the review back, or revise it yourself."
            )
