"""The queue of claims, and each claim's page with its review form."""

from contextlib import suppress

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from flask_wtf import FlaskForm
from sqlalchemy import Connection
from wtforms import HiddenField, RadioField, TextAreaField
from wtforms.validators import InputRequired, Length

from claimdesk.records import Label
from claimdesk.text import MAX_DOCUMENT_CHARACTERS
from claimdesk_dashboard.context import transaction, wake
from claimdesk_db import claims, documents, results, reviews, status, workers
from claimdesk_db.jobs import Stage

PAGE_SIZE = 50
MAX_APPEARANCES_SHOWN = 20
CHARACTERS_AROUND_CLAIM = 700
MAX_RATIONALE_CHARACTERS = 20_000
MAX_SEARCH_CHARACTERS = 300
MAX_ID = 2**63 - 1

pages = Blueprint("desk", __name__)


class ReviewForm(FlaskForm):
    rating = RadioField("Rating", [InputRequired("Choose a rating.")], choices=reviews.RATINGS)
    rationale = TextAreaField("Rationale", [Length(max=MAX_RATIONALE_CHARACTERS)])
    seen_review = HiddenField()
    seen_verdict = HiddenField()


def _id(written: str | None) -> int | None:
    with suppress(ValueError):
        number = int(written or "")
        return number if 0 < number <= MAX_ID else None
    return None


@pages.get("/")
def queue() -> ResponseReturnValue:
    filters = claims.Filters(
        words=request.args.get("q", "").strip()[:MAX_SEARCH_CHARACTERS],
        label=request.args.get("verdict", type=Label),
        reviewed={"yes": True, "no": False}.get(request.args.get("reviewed", "")),
    )
    with transaction() as connection:
        found = claims.ranked(connection, filters, _id(request.args.get("after")), PAGE_SIZE + 1)
        backlog = status.backlog(connection)
        problems = sorted({worker.problem for worker in workers.alive(connection) if worker.problem})
    kept = {name: request.args[name] for name in ("q", "verdict", "reviewed") if request.args.get(name)}
    return render_template(
        "queue.html",
        claims=found[:PAGE_SIZE],
        filters=filters,
        kept=kept,
        labels=list(Label),
        has_more=len(found) > PAGE_SIZE,
        backlog=backlog,
        problems=problems,
    )


@pages.route(f"/claims/<int(max={MAX_ID}):id>", methods=["GET", "POST"])
def claim(id: int) -> ResponseReturnValue:
    form = ReviewForm()
    if not form.validate_on_submit():
        return _claim_page(id, form), 422 if form.errors else 200
    seen = {"seen_review_id": _id(form.seen_review.data), "seen_verdict_id": _id(form.seen_verdict.data)}
    rationale = (form.rationale.data or "").replace("\r\n", "\n").strip()
    try:
        with transaction() as connection:
            _stored(connection, id)
            reviews.add(connection, id, current_user.user.id, form.rating.data, rationale, **seen)
    except reviews.ReviewedMeanwhile as conflict:
        flash(str(conflict), "problem")
        return _claim_page(id, form), 409
    flash("Your review is saved.", "done")
    return redirect(url_for("desk.claim", id=id), 303)


@pages.post(
    f"/claims/<int(max={MAX_ID}):id>/quotation/<int(max={MAX_ID}):revision>/<int(max={MAX_DOCUMENT_CHARACTERS}):start>"
)
def check_quotation(id: int, revision: int, start: int) -> ResponseReturnValue:
    with transaction() as connection:
        quotation = results.store_quotation(connection, id, revision, start) or abort(
            404, "There is no such quotation."
        )
    wake(Stage.VERIFICATION)
    return redirect(url_for("desk.claim", id=quotation), 303)


def _stored(connection: Connection, id: int) -> claims.StoredClaim:
    return claims.get(connection, id) or abort(404, "There is no such claim.")


def _claim_page(id: int, form: ReviewForm) -> str:
    with transaction() as connection:
        stored = _stored(connection, id)
        evidence = claims.evidence_for(connection, [stored])[id]
        appearances = claims.appearances(connection, id, MAX_APPEARANCES_SHOWN, CHARACTERS_AROUND_CLAIM)
        history = reviews.history(connection, id)
    form.seen_review.data, form.seen_verdict.data = stored.review_id, stored.verdict_id
    return render_template(
        "claim.html", claim=stored, evidence=evidence, appearances=appearances, history=history, form=form
    )


@pages.get(f"/documents/<int(max={MAX_ID}):id>/<int:start>-<int:end>")
def document(id: int, start: int, end: int) -> ResponseReturnValue:
    with transaction() as connection:
        (stored,) = documents.texts(connection, [id]) or abort(404, "There is no such document.")
    return render_template("document.html", text=stored.text, start=start, end=max(start, end))
