"""The exports, as files."""

from flask import Blueprint, Response, abort, render_template
from flask.typing import ResponseReturnValue

from claimdesk_dashboard.context import desk, desk_url
from claimdesk_dashboard.exports.formats import FORMATS

pages = Blueprint("downloads", __name__)


@pages.get("/exports")
def index() -> ResponseReturnValue:
    return render_template("exports.html")


@pages.get("/exports/<name>")
def export(name: str) -> Response:
    format = FORMATS.get(name) or abort(404, f"The exports are: {', '.join(FORMATS)}.")
    content = format.write(desk().database, desk_url())
    saved_as = {"Content-Disposition": f"attachment; filename={format.file_name}"}
    return Response(content, mimetype=format.media_type, headers=saved_as)
