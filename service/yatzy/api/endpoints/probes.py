"""What Kubernetes and Prometheus ask."""

from flask import Response, current_app
from flask_smorest import Blueprint
from marshmallow import Schema, fields
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

from yatzy.api.delivery import Content, uncacheable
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

    The port opens only once every table has been checked and loaded.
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
    return Content(generate_latest(service.metrics), CONTENT_TYPE_PLAIN_0_0_4).send()
