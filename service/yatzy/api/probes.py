"""What Kubernetes and Prometheus ask."""

from flask import Response, current_app
from flask_smorest import Blueprint
from marshmallow import Schema, fields
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from yatzy.api import metrics
from yatzy.api.resource import uncacheable
from yatzy.api.service import Service
from yatzy.api.shapes import given

resource = Blueprint("probes", __name__, description="For operators.")


class ProbeStatus(Schema):
    """A probe's answer."""

    status = fields.String(**given("`ok` or `ready`."))


@resource.get("/healthz")
@resource.doc(operationId="checkHealth")
@resource.response(200, ProbeStatus)
def check_health() -> Response:
    """Check that the service is alive

    Answers whenever a worker can take a request.
    """
    return uncacheable({"status": "ok"})


@resource.get("/readyz")
@resource.doc(operationId="checkReadiness")
@resource.response(200, ProbeStatus)
def check_readiness() -> Response:
    """Check that the service is ready

    The port opens only once the start-up tables are loaded. A large table that is still being checked
    holds back its own rule set alone.
    """
    return uncacheable({"status": "ready"})


@resource.get("/metrics")
@resource.doc(operationId="getMetrics")
@resource.response(200, {"type": "string"}, content_type="text/plain")
def get_metrics() -> Response:
    """Get metrics

    Prometheus text, summed over this server's workers.
    """
    service: Service = current_app.extensions["yatzy"]
    return Response(
        metrics.exposition(service.engines, service.dealer.key_id), content_type=CONTENT_TYPE_PLAIN_0_0_4
    )
