"""A claim's page, and its review."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf import FlaskForm
from wtforms import RadioField, TextAreaField, URLField
from wtforms.validators import InputRequired, Length

from claimdesk.errors import BadInput, CorpusMissing
from claimdesk.match.differences import differences
from claimdesk_dashboard.context import ID, as_id, desk, me, stored_claim, transaction, wake
from claimdesk_dashboard.errors import status_of
from claimdesk_db.accounts import users
from claimdesk_db.desk import claims, history, newsroom, reviews
from claimdesk_db.desk.citations import Choices, Citation
from claimdesk_db.desk.reviews import MAX_NOTE_CHARACTERS, MAX_RATIONALE_CHARACTERS, ChangedMeanwhile, Draft
from claimdesk_db.ingest import matches
from claimdesk_db.jobs.queues import Stage

APPEARANCES_SHOWN = 20
REPEATS_SHOWN = 50
CHARACTERS_AROUND_CLAIM = 500

pages = Blueprint("claim", __name__, url_prefix=f"/claims/{ID}")


class ReviewForm(FlaskForm):
    rating = RadioField("Rating", [InputRequired("Choose a rating.")], validate_choice=False)
    rationale = TextAreaField("Rationale", [Length(max=MAX_RATIONALE_CHARACTERS)])
    url = URLField("Article's address (optional)", [Length(max=MAX_NOTE_CHARACTERS)])
    correction = TextAreaField("What the correction changes", [Length(max=MAX_NOTE_CHARACTERS)])


def back_to(id: int, message: str | None = None, anchor: str | None = None) -> ResponseReturnValue:
    if message:
        flash(message, "done")
    return redirect(url_for("claim.show", id=id, _anchor=anchor), 303)


@pages.route("", methods=["GET", "POST"])
def show(id: int) -> ResponseReturnValue:
    form = ReviewForm()
    if not form.validate_on_submit():
        return page(id, form), 422 if form.errors else 200
    draft = Draft(form.rating.data, form.rationale.data or "", (form.url.data or "").strip(), form.correction.data)
    seen_review, seen_verdict = (request.form.get(name, type=as_id) for name in ("seen_review", "seen_verdict"))
    try:
        with transaction() as connection:
            reviews.add(connection, id, me(), draft, seen_review_id=seen_review, seen_verdict_id=seen_verdict)
    except (BadInput, ChangedMeanwhile) as problem:
        flash(str(problem), "problem")
        return page(id, form), status_of(problem)
    return back_to(id, "Your review is saved. It awaits an editor's approval.")


@pages.post("/approval")
def decide(id: int) -> ResponseReturnValue:
    review_id, note = request.form.get("review", type=as_id), request.form.get("note", "")[:MAX_NOTE_CHARACTERS]
    try:
        with transaction() as connection:
            if approved := request.form.get("decision") == "approve":
                reviews.approve(connection, id, me(), review_id)
            else:
                reviews.send_back(connection, id, me(), review_id, note)
    except ChangedMeanwhile as problem:
        flash(str(problem), "problem")
        return page(id), status_of(problem)
    wake(Stage.VERIFICATION)
    return back_to(id, "The review is published." if approved else "The review is sent back.")


@pages.get("/appearances")
def appearances(id: int) -> ResponseReturnValue:
    after = request.args.get("after", 0, as_id)
    with transaction() as connection:
        found = claims.appearances(connection, id, APPEARANCES_SHOWN, CHARACTERS_AROUND_CLAIM, after)
        more = len(found) == APPEARANCES_SHOWN
        return render_template("appearances.html", claim=stored_claim(connection, id), appearances=found, more=more)


def page(id: int, form: ReviewForm | None = None) -> str:
    """What was just sent stays in its fields."""
    with transaction() as connection:
        stored, events = stored_claim(connection, id), history.of(connection, id)
        written = claims.reviews(connection, (event.details.get("review") for event in events))
        if form is None or not form.is_submitted():
            form = ReviewForm(formdata=None, obj=written.get(stored.review_id))
            form.correction.data = None if stored.review_id == stored.published_id else form.correction.data
        form.rating.choices = list(newsroom.read(connection).ratings)
        evidence = claims.evidence_of(connection, [stored.verdict_id])[stored.verdict_id]
        return render_template(
            "claim.html",
            claim=stored,
            form=form,
            events=events[::-1],
            reviews=written,
            original=stored.repeat_of and claims.get(connection, stored.repeat_of),
            repeats=claims.repeats(connection, id, REPEATS_SHOWN),
            alike=[(other, differences(stored.text, other.text)) for other in matches.alike(connection, id)],
            factchecks=[(f, differences(stored.text, f.claim)) for f in matches.factchecks_for(connection, id)],
            appearances=claims.appearances(connection, id, APPEARANCES_SHOWN, CHARACTERS_AROUND_CLAIM),
            suggested=[(Citation.of(found, stored.corpus_version), found.frames) for found in evidence],
            choices=Choices.replay(events),
            people=[user for user in users.everyone(connection) if not user.revoked],
            **_search(request.args.get("search", "").strip()),
        )


def _search(words: str) -> dict[str, object]:
    try:
        return {"words": words, "results": desk().corpus_search.search(words) if words else []}
    except CorpusMissing as problem:
        return {"words": words, "results": [], "search_problem": str(problem)}
