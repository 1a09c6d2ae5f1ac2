"""Claims out, and reviews in."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from apiflask import APIBlueprint
from sqlalchemy import Connection

from claimdesk_dashboard.api import models
from claimdesk_dashboard.context import ID, me, stored_claim, transaction, wake
from claimdesk_db.accounts import users
from claimdesk_db.desk import approvals, claims, cursors, reviews, triage
from claimdesk_db.desk.drafts import Draft
from claimdesk_db.desk.filters import Filters
from claimdesk_db.ingest import matches
from claimdesk_db.jobs.queues import Stage
from claimdesk_db.reports import changes, exports
from claimdesk_db.stories import membership

routes = APIBlueprint("claims_api", __name__, tag="Claims", url_prefix="/api/v1/claims")

_CONFLICT = {409: "The claim's latest review is another than the one named, or has been decided on."}


@routes.get("")
@routes.input(models.Search, location="query")
@routes.output(models.Page)
def list_claims(query_data: models.Search) -> dict[str, Any]:
    """Claims, story by story in the queue's order"""
    with transaction() as connection:
        filters = filters_of(connection, query_data)
        portion = cursors.claims(connection, me(), filters, query_data.after, query_data.limit)
        found = [stored for stored in claims.some(connection, portion.ids) if filters.has_state_of(stored)]
        return {"claims": exports.records(connection, found), "next": portion.next}


@routes.get("/changes")
@routes.input(models.Since, location="query")
@routes.output(models.Changes)
def list_changes(query_data: models.Since) -> dict[str, Any]:
    """Every claim that is new, changed or erased since a cursor

    None is missed, and one that changes again comes again.
    """
    with transaction() as connection:
        found = changes.since(connection, query_data.cursor, query_data.limit)
        records = exports.records(connection, claims.some(connection, found.changed))
    return {"claims": records, "erased": found.erased, "cursor": found.cursor, "more": found.more}


@routes.get(f"/{ID}")
@routes.output(models.ClaimInFull)
def read_claim(id: int) -> dict[str, Any]:
    """A claim, with its earlier fact-checks and the other claims of its story"""
    with transaction() as connection:
        alike = membership.siblings(connection, id, models.MAX_ALIKE, agreeing=True)
        return _record(connection, id) | {"factchecks": matches.factchecks_for(connection, id), "alike": alike}


@routes.post(f"/{ID}/reviews")
@routes.input(models.NewReview)
@routes.output(models.Claim, status_code=201)
@routes.doc(responses=_CONFLICT)
def review_claim(id: int, json_data: models.NewReview) -> dict[str, Any]:
    """Review a claim, or correct its review

    It cites what the review before it cited, and the machine's evidence for and against that was not rejected.
    """
    typed = Draft.from_content(json_data.model_dump(mode="json", exclude={"replaces"}, exclude_none=True))
    with transaction() as connection:
        stored = stored_claim(connection, id)
        earlier = reviews.as_draft(connection, stored)
        draft = replace(typed, added=earlier.added, rejected=earlier.rejected)
        reviews.add(connection, id, me(), draft, seen_review_id=json_data.replaces, seen_verdict_id=stored.verdict_id)
        return _record(connection, id)


@routes.post(f"/{ID}/approval")
@routes.input(models.NamedReview)
@routes.output(models.Claim)
@routes.doc(responses={403: "The token is not an editor's.", **_CONFLICT})
def approve_review(id: int, json_data: models.NamedReview) -> dict[str, Any]:
    """Approve a review, which publishes it"""
    with transaction() as connection:
        approvals.approve(connection, stored_claim(connection, id).id, me(), json_data.review)
        record = _record(connection, id)
    wake(*Stage)
    return record


@routes.post(f"/{ID}/withdrawal")
@routes.input(models.NamedReview)
@routes.output(models.Claim)
@routes.doc(responses={403: "The token is neither the writer's nor an editor's.", **_CONFLICT})
def withdraw_review(id: int, json_data: models.NamedReview) -> dict[str, Any]:
    """Withdraw a review or a correction that is not approved"""
    with transaction() as connection:
        reviews.withdraw(connection, stored_claim(connection, id).id, me(), json_data.review)
        return _record(connection, id)


@routes.post("/triage")
@routes.input(models.Triage)
@routes.output(models.Triaged)
def triage_claims(json_data: models.Triage) -> dict[str, Any]:
    """Dismiss, restore, take or release claims, without the rest of their stories"""
    with transaction() as connection:
        return {"changed": triage.ACTIONS[json_data.action](connection, json_data.ids, me())}


def filters_of(connection: Connection, wanted: models.Search) -> Filters:
    return Filters(
        words=wanted.q,
        label=wanted.verdict,
        state=wanted.state,
        source=wanted.source,
        within=timedelta(hours=wanted.hours) if wanted.hours else None,
        assignee_id=users.by_name(connection, wanted.assignee).id if wanted.assignee else None,
        topic=wanted.topic,
        language=wanted.language,
    )


def _record(connection: Connection, id: int) -> dict[str, Any]:
    return exports.records(connection, [stored_claim(connection, id)])[0]
