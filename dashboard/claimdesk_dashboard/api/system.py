"""Exports, Prometheus metrics, and what the description says of the whole API."""

from typing import Any, cast

from apiflask import APIBlueprint, APIFlask
from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from claimdesk_dashboard.metrics import Gauges
from claimdesk_dashboard.views import downloads

routes = APIBlueprint("system_api", __name__, tag="System")


def describe(app: APIFlask) -> None:
    app.config.update(OPENAPI_VERSION="3.1.0", AUTO_OPERATION_ID=True)
    app.security_schemes = {"token": {"type": "http", "scheme": "bearer"}}
    app.spec_processor(lambda spec: dict(cast(dict[str, Any], spec), security=[{"token": []}]))


@routes.get("/api/v1/exports/<name>")
def export(name: str) -> Response:
    """Stream an export

    The names are csv, jsonl, claimreview, verdict-labels and claim-labels.
    """
    return downloads.export(name)


@routes.get("/metrics")
def metrics() -> Response:
    """Prometheus metrics"""
    return Response(generate_latest(Gauges()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
