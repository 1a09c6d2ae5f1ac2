"""A failure as a page for a person, or as JSON for a program."""

from apiflask import APIFlask
from flask import render_template
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.http import HTTP_STATUS_CODES

from claimdesk.errors import ClaimdeskError, ServiceMissing, Unavailable
from claimdesk_dashboard import unsent
from claimdesk_dashboard.access import is_for_program
from claimdesk_db.refusals import ChangedMeanwhile, EditorsOnly

_STATUS = {EditorsOnly: 403, ChangedMeanwhile: 409, Unavailable: 503}
_WORDING = {
    CSRFError: "Nothing was done, because this form belongs to an earlier sign-in.",
    RequestEntityTooLarge: "The request is over the limit of 10 MB. Send it in parts.",
    ServiceMissing: "The desk cannot reach its database. Try again in a moment.",
}


def install(app: APIFlask) -> None:
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(ClaimdeskError, lambda error: _answer(error, status_of(error), str(error), {}))


def status_of(error: ClaimdeskError) -> int:
    return next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 422)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    return _answer(error, error.code or 500, error.description or "", headers)


def _answer(error: Exception, status: int, message: str, headers: dict[str, str]) -> ResponseReturnValue:
    message = next((wording for kind, wording in _WORDING.items() if isinstance(error, kind)), message)
    if is_for_program():
        return {"message": message, "detail": {}}, status, headers
    page = render_template(
        "error.html",
        heading=HTTP_STATUS_CODES[status],
        message=message,
        unsent=unsent.of_request(),
        worth_resending=isinstance(error, CSRFError | Unavailable),
    )
    return page, status, headers
