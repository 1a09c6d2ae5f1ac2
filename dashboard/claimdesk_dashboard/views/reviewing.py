"""A review, from its draft to an editor's decision."""

from dataclasses import replace

from flask import abort, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from claimdesk.errors import BadInput
from claimdesk.records.evidence import Bearing
from claimdesk.text import is_web_address
from claimdesk_dashboard.context import as_id, me, transaction, wake
from claimdesk_dashboard.views import claim_form
from claimdesk_dashboard.views.claim import back_to, buttons
from claimdesk_dashboard.views.claim_form import origin, seen_version, typed
from claimdesk_db.desk import approvals, attribution, drafts, reviews
from claimdesk_db.desk.citations import Citation
from claimdesk_db.desk.drafts import Draft, Part
from claimdesk_db.desk.reviews import MAX_NOTE_CHARACTERS
from claimdesk_db.jobs.queues import Stage

pages = buttons("reviewing")


@pages.post("/draft")
def keep(id: int) -> ResponseReturnValue:
    """Nothing is left to do, since every button keeps the draft. The page's script calls this as the person types."""
    return "", 204


@pages.post("/search")
def search(id: int) -> ResponseReturnValue:
    return _back_to_evidence(id)


@pages.post("/discard")
def discard(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        drafts.discard(connection, origin(id, Part.REVIEW))
    return back_to(id, "Your draft is discarded.")


@pages.post("/evidence")
def choose_evidence(id: int) -> ResponseReturnValue:
    """The button is `cite` with a bearing and a sealed citation, or else `reject` or `readmit` with a key."""
    draft = claim_form.review()
    if "cite" in request.form:
        bearing, _, citation = typed("cite").partition(":")
        draft = draft.citing(replace(claim_form.unsealed(citation), bearing=_bearing(bearing)))
    elif "reject" in request.form:
        draft = draft.rejecting(typed("reject"))
    else:
        draft = draft.readmitting(typed("readmit"))
    with transaction() as connection:
        _keep(connection, id, draft)
    return _back_to_evidence(id, "own-evidence" if "cite" in request.form else "machine")


@pages.post("/links")
def add_link(id: int) -> ResponseReturnValue:
    url, title, quote = map(typed, ("link", "title", "quote"))
    if not is_web_address(url):
        raise BadInput("A link must begin with http:// or https://.")
    if max(map(len, (url, title, quote))) > MAX_NOTE_CHARACTERS:
        raise BadInput(f"A link, its title and its quotation may each have {MAX_NOTE_CHARACTERS:,} characters.")
    citation = Citation(title or url.split("/")[2], quote, url, bearing=_bearing(typed("bearing")))
    with transaction() as connection:
        _keep(connection, id, claim_form.review().citing(citation))
        drafts.discard(connection, origin(id, Part.LINK))
    return _back_to_evidence(id)


@pages.post("/attribution")
def use_earliest(id: int) -> ResponseReturnValue:
    """Fill the empty fields from the earliest assertion. The person sees them before they save."""
    draft = claim_form.review()
    with transaction() as connection:
        earliest = attribution.suggest(connection, id)
        draft = replace(
            draft,
            claimant=draft.claimant or earliest.claimant or "",
            claim_date=draft.claim_date or str(earliest.claim_date or ""),
            first_appearance=draft.first_appearance or earliest.first_appearance or "",
        )
        _keep(connection, id, draft)
    return back_to(id, _anchor="attribution")


@pages.post("/review")
def save(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        drafts.discard(connection, origin(id, Part.REVIEW))
        reviews.add(
            connection,
            id,
            me(),
            claim_form.review(),
            seen_review_id=_seen_review(),
            seen_verdict_id=request.form.get("seen_verdict", type=as_id),
            version=seen_version(),
        )
    return back_to(id, "Your review is saved. It awaits an editor's approval.")


@pages.post("/withdrawal")
def withdraw(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        reviews.withdraw(connection, id, me(), _seen_review(), seen_version())
    return back_to(id, "It is withdrawn. Its text stays in the history.")


@pages.post("/approval")
def approve(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        approvals.approve(connection, id, me(), _seen_review(), seen_version(), typed("seen_publisher"))
    wake(*Stage)
    return back_to(id, "The review is published.")


@pages.post("/return")
def send_back(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        drafts.discard(connection, origin(id, Part.NOTE))
        approvals.send_back(connection, id, me(), _seen_review(), typed("note"), seen_version())
    return back_to(id, "The review is sent back.")


def _keep(connection: Connection, id: int, draft: Draft) -> None:
    drafts.keep(connection, origin(id, Part.REVIEW), draft.as_content())


def _back_to_evidence(id: int, anchor: str = "own-evidence") -> ResponseReturnValue:
    return back_to(id, search=typed("search")[:MAX_NOTE_CHARACTERS] or None, _anchor=anchor)


def _seen_review() -> int | None:
    return request.form.get("seen_review", type=as_id)


def _bearing(written: str) -> Bearing:
    return Bearing(written) if written in tuple(Bearing) else abort(400, "Evidence is for, against or context.")
