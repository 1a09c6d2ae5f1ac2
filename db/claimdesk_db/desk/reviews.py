"""People's decisions. A review is published when an editor approves it. A correction is a new review."""

from collections import Counter
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, func, insert, select, update

from claimdesk.errors import BadInput, ClaimdeskError
from claimdesk.records.documents import FactCheck
from claimdesk.text import is_web_address, storable
from claimdesk_db.accounts.users import User
from claimdesk_db.desk import citations, claims, history, newsroom
from claimdesk_db.desk.citations import Citation
from claimdesk_db.desk.history import Kind
from claimdesk_db.desk.triage import State
from claimdesk_db.ingest import factchecks, matches
from claimdesk_db.jobs import rechecks
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.reviews import review
from claimdesk_db.schema.verdicts import verdict

MAX_RATIONALE_CHARACTERS = 20_000
MAX_NOTE_CHARACTERS = 2000


class ChangedMeanwhile(ClaimdeskError):
    pass


class EditorsOnly(ClaimdeskError):
    pass


@dataclass(frozen=True, slots=True)
class Draft:
    """`url` is where the desk publishes it. `correction` tells readers what changed since it was published."""

    rating: str
    rationale: str = ""
    url: str | None = None
    correction: str | None = None


def add(
    connection: Connection,
    claim_id: int,
    user: User,
    draft: Draft,
    *,
    seen_review_id: int | None,
    seen_verdict_id: int | None,
) -> int:
    """Refuses if the claim's latest review is not the one that this reviewer saw. Returns the new one's id."""
    stored = _locked(connection, claim_id)
    if stored.review_id != seen_review_id:
        raise ChangedMeanwhile(
            "This claim was reviewed while you were writing. Read that review, then save yours again."
        )
    if stored.repeat_of:
        raise ChangedMeanwhile(
            f"This claim is now a repeat of claim {stored.repeat_of}. Review that one, or undo that."
        )
    ratings = newsroom.read(connection).ratings
    if draft.rating not in ratings:
        raise BadInput(f"Choose one of the desk's ratings: {', '.join(ratings)}.")
    if draft.url and not is_web_address(draft.url):
        raise BadInput("The article's address must begin with http:// or https://.")
    if stored.published_id and not (draft.correction or "").strip():
        raise BadInput("This claim's review is published. Say what the correction changes.")
    own = select(verdict.c.id, verdict.c.corpus_version).where(verdict.c.claim_id == claim_id)
    verdict_id, corpus = connection.execute(own.where(verdict.c.id == seen_verdict_id)).first() or (None, None)
    suggested = [Citation.of(found, corpus) for found in claims.evidence_of(connection, [verdict_id])[verdict_id]]
    written = {name: _tidy(text) for name, text in asdict(draft).items()}
    values = written | {
        "claim_id": claim_id,
        "user_id": user.id,
        "verdict_id": verdict_id,
        "rationale": written["rationale"] or "",
        "correction": written["correction"] if stored.published_id else None,
        "label": ratings[draft.rating],
        "evidence": list(map(asdict, citations.choices(connection, claim_id).relied_on(suggested))),
    }
    id: int = connection.execute(insert(review).values(values).returning(review.c.id)).scalar_one()
    connection.execute(update(claim).where(claim.c.id == claim_id).values(review_id=id, state=State.DRAFT))
    history.record(connection, [claim_id], user, Kind.REVIEWED, review=id)
    return id


def approve(connection: Connection, claim_id: int, user: User, review_id: int | None) -> None:
    """Publish the review that the editor read."""
    rechecks.queue(connection, matches.alike_ids(connection, claim_id))  # jobs are locked before claims
    stored = _awaiting(connection, claim_id, user, review_id)
    approved = connection.execute(select(review).where(review.c.id == review_id)).one()
    connection.execute(
        update(claim).where(claim.c.id == claim_id).values(published_id=review_id, state=State.PUBLISHED)
    )
    history.record(connection, [claim_id], user, Kind.APPROVED, review=review_id)
    publisher, today = newsroom.read(connection).publisher, datetime.now(UTC).date().isoformat()
    own = FactCheck(stored.text, url=approved.url, rating=approved.rating, publisher=publisher, date=today)
    factchecks.add_own(connection, claim_id, own)


def send_back(connection: Connection, claim_id: int, user: User, review_id: int | None, note: str) -> None:
    _awaiting(connection, claim_id, user, review_id)
    connection.execute(update(claim).where(claim.c.id == claim_id).values(state=State.RETURNED))
    history.record(connection, [claim_id], user, Kind.RETURNED, review=review_id, note=_tidy(note))


def agreement(connection: Connection) -> Counter[tuple[str, str | None]]:
    """How many latest reviews had each suggested verdict and each meaning of their rating."""
    latest = review.join(claim, (claim.c.id == review.c.claim_id) & (claim.c.review_id == review.c.id))
    pairs = select(verdict.c.label, review.c.label, func.count()).select_from(latest)
    query = pairs.join(verdict, verdict.c.id == review.c.verdict_id).group_by(verdict.c.label, review.c.label)
    return Counter({(suggested, meant): count for suggested, meant, count in connection.execute(query)})


def _awaiting(connection: Connection, claim_id: int, user: User, review_id: int | None) -> Row[Any]:
    if not user.is_editor:
        raise EditorsOnly("Only an editor can approve a review or send it back.")
    stored = _locked(connection, claim_id)
    if stored.review_id != review_id or stored.state not in (State.DRAFT, State.RETURNED):
        raise ChangedMeanwhile("That review no longer awaits approval. Read the claim as it is now.")
    return stored


def _locked(connection: Connection, claim_id: int) -> Row[Any]:
    query = select(*claim.c["text", "state", "review_id", "published_id", "repeat_of"]).where(claim.c.id == claim_id)
    if (stored := connection.execute(query.with_for_update(key_share=True)).first()) is None:
        raise BadInput(f"There is no claim {claim_id}.")
    return stored


def _tidy(text: str | None) -> str | None:
    return storable(text or "").replace("\r\n", "\n").strip() or None
