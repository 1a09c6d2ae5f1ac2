"""The Flask application."""

import hashlib
import logging
from importlib.metadata import version

from apiflask import APIFlask
from flask import Flask, Response
from flask_wtf import CSRFProtect

from claimdesk.settings import Settings, load_settings
from claimdesk_dashboard import access, display, errors
from claimdesk_dashboard.api import claims as claims_api
from claimdesk_dashboard.api import documents as documents_api
from claimdesk_dashboard.api import stories as stories_api
from claimdesk_dashboard.api import system as system_api
from claimdesk_dashboard.context import EXTENSION, Desk, transaction
from claimdesk_dashboard.corpus_search import CorpusSearch
from claimdesk_dashboard.views import (
    accounts,
    actions,
    alerts,
    channels,
    checking,
    claim,
    document,
    downloads,
    emphasis,
    manage,
    overview,
    public,
    queue,
    research,
    reviewing,
    sites,
    story,
    trends,
    watches,
)
from claimdesk_db.accounts import sessions
from claimdesk_db.database import Database
from claimdesk_db.jobs import deployment
from claimdesk_db.jobs.wakeups import Waker
from claimdesk_db.services import Services

MAX_REQUEST_BYTES = 10_000_000
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self'; img-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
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
    app = APIFlask(__name__, "Claimdesk", version("claimdesk"), spec_path=access.DESCRIPTION, docs_path=None)
    app.logger = logging.getLogger("claimdesk.dashboard")
    app.extensions[EXTENSION] = Desk(settings, database, Waker(services.redis_url), CorpusSearch(settings))
    app.config.update(
        SECRET_KEY=secret,
        # Browsers share cookies between ports, so two desks on one host need two names.
        SESSION_COOKIE_NAME=f"claimdesk-{hashlib.sha256(secret.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=(settings.public_url or "").startswith("https:"),
        PERMANENT_SESSION_LIFETIME=sessions.LIFETIME,
        MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_REQUEST_BYTES,
        # A review may take longer to write than the default hour.
        WTF_CSRF_TIME_LIMIT=None,
        # A proxy may rewrite the host that this check compares. The token does the protecting.
        WTF_CSRF_SSL_STRICT=False,
    )
    access.install(app)
    errors.install(app)
    csrf = CSRFProtect(app)
    daily = (queue, story, trends, claim, actions, reviewing, research, checking, document, alerts, watches)
    for module in (accounts, *daily, overview, downloads, manage, emphasis, sites, channels, public):
        app.register_blueprint(module.pages)
    for module in (documents_api, claims_api, stories_api, system_api):
        app.register_blueprint(csrf.exempt(module.routes))
    system_api.describe(app)
    app.jinja_env.filters.update(display.FILTERS)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.add_url_rule("/health", view_func=app.doc(hide=True)(health))
    app.after_request(_with_headers)
    return app


def health() -> dict[str, str]:
    with transaction() as connection:
        deployment.current(connection)
    return {"status": "ok"}


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    if not response.cache_control:
        response.cache_control.private = response.cache_control.no_cache = True
    return response
