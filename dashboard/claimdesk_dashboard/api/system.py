"""The ratings, exports, Prometheus metrics, and what the description says of the whole API."""

import re
from typing import Any

import orjson
from apiflask import APIBlueprint, APIFlask
from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from claimdesk_dashboard.api import models
from claimdesk_dashboard.context import transaction
from claimdesk_dashboard.metrics import Gauges
from claimdesk_dashboard.views import downloads
from claimdesk_db.desk import newsroom

routes = APIBlueprint("system_api", __name__, tag="System")

_NESTED_MODEL = re.compile(r"(#/components/schemas/)\w+\.")


def describe(app: APIFlask) -> None:
    app.config.update(OPENAPI_VERSION="3.1.0", AUTO_OPERATION_ID=True)
    app.security_schemes = {"token": {"type": "http", "scheme": "bearer"}}
    app.spec_processor(_tidied)


def _tidied(spec: dict[str, Any] | str) -> dict[str, Any]:
    """APIFlask copies a nested model under each model that holds it, and generators of clients refuse the twins."""
    tidy: dict[str, Any] = orjson.loads(_NESTED_MODEL.sub(r"\1", orjson.dumps(spec).decode()))
    schemas = tidy["components"]["schemas"]
    tidy["components"]["schemas"] = {name.rpartition(".")[2]: schema for name, schema in schemas.items()}
    for path in tidy["paths"].values():
        for operation in path.values():
            operation["operationId"] = operation["operationId"].partition("_api_")[2]  # the view's own name
    return tidy | {"security": [{"token": []}]}


@routes.get("/api/v1/ratings")
@routes.output(models.Ratings)
def list_ratings() -> dict[str, Any]:
    """The desk's rating scale, in its order"""
    with transaction() as connection:
        scale = newsroom.read(connection).ratings
    return {"ratings": [{"name": name, "means": means} for name, means in scale.items()]}


@routes.get("/api/v1/exports/<name>")
def read_export(name: str) -> Response:
    """Stream an export

    The names are csv, jsonl, claimreview, verdict-labels and claim-labels.
    """
    return downloads.export(name)


@routes.get("/metrics")
def read_metrics() -> Response:
    """Prometheus metrics"""
    return Response(generate_latest(Gauges()), content_type=CONTENT_TYPE_PLAIN_0_0_4)
