"""A published review's page, for anyone to read. There are none until an editor turns them on."""

from flask import Blueprint, abort, render_template
from flask.typing import ResponseReturnValue

from claimdesk_dashboard.context import ID, desk_url, transaction
from claimdesk_dashboard.exports import claimreview
from claimdesk_db.desk import claims, newsroom
from claimdesk_db.reports import publications

pages = Blueprint("public", __name__)


@pages.get(f"/reviews/{ID}")
def review(id: int) -> ResponseReturnValue:
    with transaction() as connection:
        public = claims.some(connection, [id]) if newsroom.read(connection).public_pages else []
        (published,) = publications.of(connection, public) or abort(404, "There is no such review.")
    return render_template("public.html", published=published, json_ld=claimreview.json_ld(published, desk_url()))
