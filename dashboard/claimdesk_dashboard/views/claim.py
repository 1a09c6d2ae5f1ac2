"""A claim's page, and what the actions on it share."""

from typing import Any

from apiflask import APIBlueprint
from flask import Blueprint, Response, abort, flash, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection, Row

from claimdesk.errors import BadInput, ClaimdeskError, CorpusMissing
from claimdesk.match.differences import differences, differing_words
from claimdesk.records.languages import ENGLISH
from claimdesk.records.matches import Relation
from claimdesk_dashboard.context import ID, as_id, desk, desk_url, me, stored_claim, transaction
from claimdesk_dashboard.errors import status_of
from claimdesk_dashboard.exports import claimreview
from claimdesk_dashboard.views import claim_form, research_card
from claimdesk_db.accounts import users
from claimdesk_db.desk import attribution, claims, drafts, history, newsroom
from claimdesk_db.desk.citations import Citation
from claimdesk_db.desk.claims import StoredClaim
from claimdesk_db.desk.triage import State
from claimdesk_db.ingest import matches
from claimdesk_db.refusals import ChangedMeanwhile, EditorsOnly
from claimdesk_db.reports import publications
from claimdesk_db.stories import listing, membership

APPEARANCES_SHOWN = 20
REPEATS_SHOWN = 50
WORDINGS_SHOWN = 6
CHARACTERS_AROUND_CLAIM = 500

pages = Blueprint("claim", __name__, url_prefix=f"/claims/{ID}")
pages.add_app_template_filter(claim_form.sealed)


@pages.get("")
def show(id: int) -> Response:
    with transaction() as connection:
        stored, events = _existing(connection, id), history.of(connection, id)
        evidence = claims.evidence_of(connection, [stored.verdict_id])[stored.verdict_id]
        alike = claims.some(connection, membership.siblings(connection, id, WORDINGS_SHOWN))
        shown = {
            "claim": stored,
            "story": listing.get(connection, stored.story_id),
            "form": claim_form.filled(connection, stored),
            "events": events[::-1],
            "reviews": claims.reviews(connection, [stored.review_id, *(e.details.get("review") for e in events)]),
            "note": history.note_on(events, stored.review_id) if stored.state == State.RETURNED else None,
            "original": stored.repeat_of and claims.get(connection, stored.repeat_of),
            "repeats": claims.repeats(connection, id, REPEATS_SHOWN),
            "alike": [(other, _differing_words(stored, other)) for other in alike],
            "factchecks": [(found, _differences(stored, found)) for found in matches.factchecks_for(connection, id)],
            "appearances": claims.appearances(connection, id, APPEARANCES_SHOWN, CHARACTERS_AROUND_CLAIM),
            "earliest": attribution.suggest(connection, id),
            "suggested": [(Citation.of(found, stored.corpus_version), found.frames) for found in evidence],
            "research": research_card.card(connection, stored),
            "providers": desk().settings.research,
            "people": [user for user in users.everyone(connection) if not user.revoked],
            **_publishing(connection, stored),
        }
    page = make_response(render_template("claim.html", **shown, **_search(request.values.get("search", "").strip())))
    page.cache_control.no_store = True  # or Back would bring back the fields as they were before the draft
    return page


@pages.get("/appearances")
def appearances(id: int) -> ResponseReturnValue:
    after = request.args.get("after", 0, as_id)
    with transaction() as connection:
        found = claims.appearances(connection, id, APPEARANCES_SHOWN, CHARACTERS_AROUND_CLAIM, after)
        more = len(found) == APPEARANCES_SHOWN
        return render_template("appearances.html", claim=stored_claim(connection, id), appearances=found, more=more)


@pages.post("/spare-drafts")
def drop_spare_draft(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        claim_form.keep(connection, id)
        drafts.drop(connection, me(), request.form.get("draft", 0, as_id))
        remains = claims.get(connection, id) or drafts.of(connection, me(), id)
    return back_to(id) if remains else redirect(url_for("queue.index"), 303)


def back_to(id: int, message: str | None = None, **address: Any) -> ResponseReturnValue:
    if message:
        flash(message, "done")
    return redirect(url_for("claim.show", id=id, **address), 303)


def buttons(name: str) -> APIBlueprint:
    """Make a blueprint for buttons of the page. Each keeps what was typed first, and a refusal shows the page again."""
    # APIFlask cannot describe the API beside a plain blueprint that has a `before_request`.
    blueprint = APIBlueprint(name, __name__, enable_openapi=False, url_prefix=f"/claims/{ID}")
    blueprint.before_request(_keep_what_was_typed)
    for refusal in (BadInput, ChangedMeanwhile, EditorsOnly):
        blueprint.register_error_handler(refusal, _with_the_refusal)
    return blueprint


def _keep_what_was_typed() -> None:
    id = (request.view_args or {})["id"]
    with transaction() as connection:
        claim_form.keep(connection, id)
    with transaction() as connection:
        _existing(connection, id)


def _with_the_refusal(refusal: ClaimdeskError) -> ResponseReturnValue:
    flash(str(refusal), "problem")
    return show((request.view_args or {})["id"]), status_of(refusal)


def _existing(connection: Connection, id: int) -> StoredClaim:
    """A claim is erased with its last post, perhaps while someone writes. Its address then shows their drafts."""
    stored = claims.get(connection, id)
    if stored is None and (own := drafts.of(connection, me(), id)):
        abort(make_response(render_template("erased.html", id=id, drafts=own), 404))
    return stored or abort(404, "There is no such claim.")


def _differing_words(stored: StoredClaim, other: StoredClaim) -> list[str]:
    """Between languages every word differs."""
    return differing_words(stored.text, other.text) if stored.language == other.language else []


def _differences(stored: StoredClaim, factcheck: Row[Any]) -> list[str]:
    if stored.language != ENGLISH:  # its fact-checks may be in any language
        return []
    compare = differing_words if factcheck.relation == Relation.RELATED else differences
    return compare(stored.text, factcheck.claim)


def _publishing(connection: Connection, stored: StoredClaim) -> dict[str, Any]:
    """The latest review as it is published, or as it would be."""
    own = newsroom.read(connection)
    if not stored.review_id:
        return {"newsroom": own}
    if stored.review_id == stored.published_id:
        (publication,) = publications.of(connection, [stored])
    else:
        publication = publications.preview(connection, stored, own.publisher)
    address = claimreview.address(publication, desk_url() if own.public_pages else None)
    return {"newsroom": own, "publication": publication, "address": address}


def _search(words: str) -> dict[str, object]:
    try:
        return {"words": words, "results": desk().corpus_search.search(words) if words else []}
    except CorpusMissing as problem:
        return {"words": words, "results": [], "search_problem": str(problem)}
