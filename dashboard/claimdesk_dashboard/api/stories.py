"""Stories out, and what people decide about them in."""

from typing import Any

from apiflask import APIBlueprint
from flask import abort
from sqlalchemy import Connection

from claimdesk_dashboard.api import models
from claimdesk_dashboard.api.claims import filters_of
from claimdesk_dashboard.context import ID, me, transaction
from claimdesk_db.desk import cursors, regrouping, triage
from claimdesk_db.reports import exports
from claimdesk_db.stories import listing, spread, wordings

routes = APIBlueprint("stories_api", __name__, tag="Stories", url_prefix="/api/v1/stories")

_CONFLICT = {409: "A story has been merged or erased, or a claim is not in it."}


@routes.get("")
@routes.input(models.Search, location="query")
@routes.output(models.StoryPage)
def list_stories(query_data: models.Search) -> dict[str, Any]:
    """Stories in the queue's order"""
    with transaction() as connection:
        filters = filters_of(connection, query_data)
        portion = cursors.stories(connection, me(), filters, query_data.after, query_data.limit)
        found = [stored for stored in listing.some(connection, portion.ids) if filters.has_state(stored.facets)]
        return {"stories": exports.story_records(connection, found), "next": portion.next}


@routes.get(f"/{ID}")
@routes.output(models.StoryInFull)
def read_story(id: int) -> dict[str, Any]:
    """A story, with its timeline, its authors and sources, and its fact-checks

    One that has been merged into another is answered by that one.
    """
    with transaction() as connection:
        return _in_full(connection, id)


@routes.post("/triage")
@routes.input(models.Triage)
@routes.output(models.Triaged)
def triage_stories(json_data: models.Triage) -> dict[str, Any]:
    """Dismiss, restore, take or release stories, with the claims that join them later"""
    with transaction() as connection:
        stories = triage.locked_stories(connection, json_data.ids)
        return {"changed": triage.act_on_stories(connection, json_data.action, stories, me())}


@routes.post(f"/{ID}/split")
@routes.input(models.Split)
@routes.output(models.StoryInFull, status_code=201)
@routes.doc(responses=_CONFLICT)
def split_story(id: int, json_data: models.Split) -> dict[str, Any]:
    """Move claims to a new story, and give that"""
    with transaction() as connection:
        return _in_full(connection, regrouping.split(connection, id, json_data.claims, me()))


@routes.post(f"/{ID}/merger")
@routes.input(models.Merger)
@routes.output(models.StoryInFull)
@routes.doc(responses=_CONFLICT)
def merge_stories(id: int, json_data: models.Merger) -> dict[str, Any]:
    """Merge other stories into this one"""
    with transaction() as connection:
        regrouping.merge(connection, id, dict.fromkeys([id, *json_data.stories]), me())
        return _in_full(connection, id)


def _in_full(connection: Connection, id: int) -> dict[str, Any]:
    stored = listing.follow(connection, id) or abort(404, "There is no such story.")
    seen = spread.of(connection, stored)
    return exports.story_records(connection, [stored])[0] | {
        "timeline": seen.timeline,
        "top_authors": dict(seen.authors),
        "top_sources": dict(seen.sources),
        "factchecks": wordings.factchecks(connection, stored),
    }
