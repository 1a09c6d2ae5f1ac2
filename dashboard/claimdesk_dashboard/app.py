"""The Flask application."""

import hashlib
from datetime import timedelta

from flask import Flask, Response, render_template
from flask_wtf import CSRFProtect
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from claimdesk.errors import ServiceMissing
from claimdesk.settings import Settings, load_settings
from claimdesk_dashboard import accounts, desk, display
from claimdesk_dashboard.context import DATABASE, WAKER, transaction
from claimdesk_db import deployment
from claimdesk_db.database import Database
from claimdesk_db.services import Services
from claimdesk_db.wakeups import Waker

MAX_REQUEST_BYTES = 1_000_000
SESSION_LIFETIME = timedelta(days=14)
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or load_settings()
    services = Services.find(settings)
    database = Database(services.database_url)
    with database.transaction() as connection:
        secret = deployment.session_secret(connection)
    app = Flask(__name__)
    app.extensions.update({DATABASE: database, WAKER: Waker(services.redis_url)})
    app.config.update(
        SECRET_KEY=secret,
        # Browsers share cookies between ports, so two desks on one host need two names.
        SESSION_COOKIE_NAME=f"claimdesk-{hashlib.sha256(secret.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=(settings.public_url or "").startswith("https:"),
        PERMANENT_SESSION_LIFETIME=SESSION_LIFETIME,
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        # A review may take longer to write than the default hour.
        WTF_CSRF_TIME_LIMIT=None,
        # A proxy may rewrite the host that this check compares. The token does the protecting.
        WTF_CSRF_SSL_STRICT=False,
    )
    accounts.install(app)
    CSRFProtect(app)
    app.register_blueprint(desk.pages)
    app.jinja_env.filters.update(display.FILTERS)
    app.add_url_rule("/health", view_func=health)
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, _error_page)
    app.register_error_handler(ServiceMissing, _outage_page)
    return app


def health() -> dict[str, str]:
    with transaction() as connection:
        deployment.current(connection)
    return {"status": "ok"}


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if response.mimetype == "text/html":
        response.cache_control.private = response.cache_control.no_cache = True
    return response


def _error_page(error: HTTPException) -> tuple[str, int]:
    stale = isinstance(error, CSRFError)
    message = "This form is out of date. Go back, copy what you typed, and reload." if stale else error.description
    return render_template("error.html", heading=error.name, message=message), error.code or 500


def _outage_page(_: ServiceMissing) -> tuple[str, int]:
    message = "The desk cannot reach its database. Reload this page in a moment."
    return render_template("error.html", heading="Unavailable", message=message), 503
