"""For editors: the weight of each topic in the queue, and the speakers to watch."""

import json
from collections.abc import Mapping, Sequence

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from claimdesk.errors import BadInput
from claimdesk.records.claims import Topic
from claimdesk_dashboard.context import transaction
from claimdesk_db.ingest import emphasis

pages = Blueprint("emphasis", __name__, url_prefix="/settings/ranking")


@pages.get("")
def index(outdated: bool = False) -> str:
    with transaction() as connection:
        weights, speakers = _saved(connection)
    return render_template(
        "queue/emphasis.html",
        weights=weights,
        speakers=speakers,
        seen=_basis(weights, speakers),
        outdated=outdated,
        max_weight=emphasis.MAX_WEIGHT,
    )


@pages.post("")
def save() -> ResponseReturnValue:
    try:
        with transaction() as connection:
            emphasis.lock(connection)
            if unchanged := request.form.get("seen") == _basis(*_saved(connection)):
                emphasis.watch(connection, request.form.get("speakers", "").splitlines())
                emphasis.weigh_topics(connection, {topic: _typed_weight(topic) for topic in Topic})
    except BadInput as problem:
        flash(str(problem), "problem")
        return index(), 422
    if not unchanged:
        flash("Someone has changed the ranking since you opened it. Compare it with yours, and save again.", "problem")
        return index(outdated=True), 409
    flash("The ranking is saved, and the queue follows it.", "done")
    return redirect(url_for("emphasis.index"), 303)


def _saved(connection: Connection) -> tuple[dict[Topic, float], list[str]]:
    return emphasis.topic_weights(connection), emphasis.watched_speakers(connection)


def _basis(weights: Mapping[Topic, float], speakers: Sequence[str]) -> str:
    return json.dumps([weights, speakers])


def _typed_weight(topic: Topic) -> float:
    if (weight := request.form.get(topic, type=float)) is None:
        raise BadInput(f"Give {topic} a weight from 0 to {emphasis.MAX_WEIGHT:g}.")
    return weight
