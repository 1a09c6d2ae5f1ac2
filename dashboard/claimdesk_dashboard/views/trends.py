"""What is rising, and which fact-checked claims are being repeated."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from claimdesk_dashboard.context import transaction
from claimdesk_db.desk.filters import WITHIN
from claimdesk_db.stories import listing, repetitions, trends

REPEATED_SHOWN = 20

pages = Blueprint("trends", __name__)


@pages.get("/trends")
def index() -> ResponseReturnValue:
    span = request.args.get("within", "") if request.args.get("within") in WITHIN else "day"
    with transaction() as connection:
        repeated = trends.repeated(connection, WITHIN[span])[:REPEATED_SHOWN]
        stories = {stored.id: stored for stored in listing.some(connection, [one.story_id for one in repeated])}
        return render_template(
            "trends.html",
            rising=trends.rising(connection),
            repeated=[(one, stories[one.story_id]) for one in repeated if one.story_id in stories],
            most_counted=repetitions.MAX_READ,
            span=span,
            spans=WITHIN,
        )
