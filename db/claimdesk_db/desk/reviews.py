"""People's decisions. A saved review never changes: a revision or a correction is a new one."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from sqlalchemy import Connection, insert, select, update

from claimdesk.errors import BadInput
from claimdesk.text import is_web_address
from claimdesk_db.accounts.users import User
from claimdesk_db.alerts import events
from claimdesk_db.desk import claims, history, newsroom
from claimdesk_db.desk.citations import CITATIONS, Citation
from claimdesk_db.desk.claims import ClaimantKind, StoredClaim
from claimdesk_db.desk.drafts import Draft
from claimdesk_db.desk.history import BESIDE_THE_REVIEW, Kind
from claimdesk_db.desk.triage import State
from claimdesk_db.refusals import ChangedMeanwhile, EditorsOnly
from claimdesk_db.schema.claims import claim
from claimdesk_db.schema.reviews import review
from claimdesk_db.schema.verdicts import verdict

MAX_RATIONALE_CHARACTERS = 20_000
MAX_NOTE_CHARACTERS = 2000
MAX_LINKS = 100

_TYPED = ("rating", "rationale", "url", "correction", "claimant", "claimant_kind", "claim_date", "first_appearance")
# What a review says, apart from which claim, verdict and moment it belongs to.
_CONTENT = (*_TYPED, "links", "evidence", "rejected", "label", "user_id")


def add(
    connection: Connection,
    claim_id: int,
    user: User,
    draft: Draft,
    *,
    seen_review_id: int | None,
    seen_verdict_id: int | None,
    version: int | None = None,
) -> int:
    """Save a draft as the review that awaits approval, unless its writer missed a change. Return the review's id."""
    stored = claims.locked(connection, claim_id)
    ratings = newsroom.read(connection).ratings
    own = select(verdict.c.id, verdict.c.corpus_version).where(verdict.c.claim_id == claim_id)
    verdict_id, corpus = connection.execute(own.where(verdict.c.id == seen_verdict_id)).first() or (None, None)
    content = _checked(draft) | {
        "evidence": CITATIONS.dump_python(draft.citations(suggested(connection, verdict_id, corpus)), mode="json"),
        "rejected": list(draft.rejected),
        "label": ratings.get(draft.rating),
        "user_id": user.id,
    }
    if not stored.published_id:
        content["correction"] = None
    if stored.review_id and stored.state == State.DRAFT and content == _content(connection, stored.review_id):
        return stored.review_id  # as after a double click

    history.require_unchanged(connection, claim_id, version, BESIDE_THE_REVIEW)
    if stored.review_id != seen_review_id:
        raise ChangedMeanwhile("This claim was reviewed while you were writing. Read that review, then save again.")
    if stored.repeat_of:
        raise ChangedMeanwhile(f"This claim is now a repeat of claim {stored.repeat_of}. Review that one instead.")
    if draft.rating not in ratings:
        raise BadInput(f"Choose one of the desk's ratings: {', '.join(ratings)}.")
    if stored.published_id and not draft.correction:
        raise BadInput("This claim's review is published. Say what the correction changes.")
    id = _insert(connection, claim_id, content | {"verdict_id": verdict_id}, State.DRAFT)
    history.record(connection, [claim_id], user, Kind.REVIEWED, review=id)
    if stored.state != State.DRAFT:  # else the editors know already
        events.submitted(connection, claim_id, user, id)
    return id


def withdraw(
    connection: Connection, claim_id: int, user: User, review_id: int | None, version: int | None = None
) -> None:
    """Take back a review that is not approved. The published one, if there is one, is the latest again."""
    stored = claims.locked(connection, claim_id)
    if history.just_did(connection, claim_id, user, Kind.WITHDRAWN, review=review_id):
        return
    history.require_unchanged(connection, claim_id, version, BESIDE_THE_REVIEW)
    if not review_id or stored.review_id != review_id or stored.state not in (State.DRAFT, State.RETURNED):
        raise ChangedMeanwhile("That review is no longer under way. Read the claim as it is now.")
    if not user.is_editor and _content(connection, review_id)["user_id"] != user.id:
        raise EditorsOnly("Only its writer or an editor can withdraw a review.")
    before = {"review_id": stored.published_id, "state": State.PUBLISHED if stored.published_id else State.OPEN}
    connection.execute(update(claim).where(claim.c.id == claim_id).values(before))
    history.record(connection, [claim_id], user, Kind.WITHDRAWN, review=review_id)


def carry_over(connection: Connection, old: StoredClaim, new: StoredClaim) -> int | None:
    """Copy a review that is under way to its claim's new wording. Return the latest review that the wording has."""
    if not old.review_id:
        return new.review_id
    content = _content(connection, old.review_id)
    if new.review_id and (new.state, _content(connection, new.review_id)) == (old.state, content):
        return new.review_id  # the wording is an earlier one, and the review came from there
    return _insert(connection, new.id, content, State(old.state))


def as_draft(connection: Connection, stored: StoredClaim) -> Draft:
    """Begin a revision from the claim's latest review, with the same evidence cited and rejected."""
    if not stored.review_id:
        return Draft()
    content = _content(connection, stored.review_id)
    if stored.review_id == stored.published_id:
        content["correction"] = None
    offered = {(one.key, one.bearing) for one in Draft().citations(suggested_for(connection, stored))}
    cited = CITATIONS.validate_python(content["evidence"])
    return Draft(
        **{name: str(content[name] or "") for name in _TYPED},
        links=tuple(content["links"]),
        added=tuple(one for one in cited if (one.key, one.bearing) not in offered),
        rejected=tuple(content["rejected"]),
        revises=stored.review_id,
    )


def suggested_for(connection: Connection, stored: StoredClaim) -> list[Citation]:
    return suggested(connection, stored.verdict_id, stored.corpus_version)


def suggested(connection: Connection, verdict_id: int | None, corpus_version: str | None) -> list[Citation]:
    return [Citation.of(found, corpus_version) for found in claims.evidence_of(connection, [verdict_id])[verdict_id]]


def _checked(draft: Draft) -> dict[str, Any]:
    """The typed fields as they are stored."""
    addresses = [address for address in (draft.url, draft.first_appearance, *draft.links) if address]
    _require_short("The rationale", [draft.rationale], MAX_RATIONALE_CHARACTERS)
    _require_short("A correction's note", [draft.correction], MAX_NOTE_CHARACTERS)
    _require_short("A claimant's name or an address", [draft.claimant, *addresses], MAX_NOTE_CHARACTERS)
    if wrong := next((address for address in addresses if not is_web_address(address)), None):
        raise BadInput(f"An address must begin with http:// or https://, and have no spaces: {wrong}")
    if len(draft.links) > MAX_LINKS:
        raise BadInput(f"A review can publish {MAX_LINKS} links to appearances.")
    if draft.claimant and draft.claimant_kind not in tuple(ClaimantKind):
        raise BadInput("Say whether the claimant is a person or an organisation.")
    try:
        day = date.fromisoformat(draft.claim_date) if draft.claim_date else None
    except ValueError:
        raise BadInput("Write the claim's date as year, month and day, such as 2026-03-31.") from None
    return {name: getattr(draft, name) or None for name in _TYPED} | {
        "rationale": draft.rationale,
        "claimant_kind": draft.claimant_kind if draft.claimant else None,
        "claim_date": day,
        "links": list(dict.fromkeys(draft.links)),
    }


def _require_short(what: str, texts: Sequence[str], limit: int) -> None:
    if (longest := max(map(len, texts))) > limit:
        raise BadInput(f"{what} may have {limit:,} characters, and has {longest:,}.")


def _content(connection: Connection, review_id: int) -> dict[str, Any]:
    return connection.execute(select(*review.c[_CONTENT]).where(review.c.id == review_id)).one()._asdict()


def _insert(connection: Connection, claim_id: int, values: dict[str, Any], state: State) -> int:
    id: int = connection.execute(insert(review).values(claim_id=claim_id, **values).returning(review.c.id)).scalar_one()
    connection.execute(update(claim).where(claim.c.id == claim_id).values(review_id=id, state=state))
    return id
