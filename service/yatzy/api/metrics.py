"""Prometheus metrics. Every label has a fixed set of values, whatever clients send.

prometheus-client decides at import whether workers share counts, so the server imports this module late.
"""

import os
from collections.abc import Iterator
from functools import cache
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from yatzy import __version__
from yatzy.play.engine import READY, Engines
from yatzy.solver.store import file_name, file_size

_OWN = CollectorRegistry()
_METHODS = {"GET", "HEAD", "POST", "OPTIONS"}
_SECONDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)

REQUESTS = Counter("yatzy_http_requests", "Requests answered.", ["route", "method", "status"], registry=_OWN)
LATENCY = Histogram(
    "yatzy_http_request_duration_seconds",
    "Time in the application.",
    ["route"],
    buckets=_SECONDS,
    registry=_OWN,
)
ERRORS = Counter("yatzy_http_errors", "Problems returned, by their code.", ["route", "code"], registry=_OWN)
USES = Counter("yatzy_uses", "Uses of a rule set and strategy.", ["ruleset", "strategy"], registry=_OWN)
SHED = Counter("yatzy_shed", "Heavy jobs refused with 429.", ["work"], registry=_OWN)


@cache
def _child(metric: Counter | Histogram, *labels: str) -> Any:
    """`labels` takes a lock and checks its arguments, which is too slow to do for each request."""
    return metric.labels(*labels)


def count_request(route: str, method: str, status: str, problem: str | None, seconds: float) -> None:
    _child(REQUESTS, route, method if method in _METHODS else "other", status).inc()
    _child(LATENCY, route).observe(seconds)
    if problem:
        _child(ERRORS, route, problem).inc()


def count_use(ruleset: str, strategy: str) -> None:
    _child(USES, ruleset, strategy).inc()


class _Facts(Collector):
    """What is the same in every worker, read at the time of the scrape."""

    def __init__(self, engines: Engines, key_id: str) -> None:
        self._engines, self._key_id = engines, key_id

    def collect(self) -> Iterator[Metric]:
        build = GaugeMetricFamily(
            "yatzy_build_info",
            "The version, and the daily secret's fingerprint.",
            labels=["version", "key_id"],
        )
        build.add_metric([__version__, self._key_id], 1)
        ready = GaugeMetricFamily(
            "yatzy_table_ready", "1 if the table is served, else 0.", labels=["ruleset"]
        )
        size = GaugeMetricFamily(
            "yatzy_table_bytes", "The size of each table that is served.", labels=["ruleset", "file"]
        )
        for name, engine in self._engines.items():
            ready.add_metric([name], engine.state == READY)
            if engine.state == READY:
                size.add_metric([name, file_name(engine.rules)], file_size(engine.rules))
        yield from (build, ready, size)


def exposition(engines: Engines, key_id: str) -> bytes:
    registry = CollectorRegistry()
    shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
    registry.register(MultiProcessCollector(None) if shared else _OWN)  # type: ignore[no-untyped-call]
    registry.register(_Facts(engines, key_id))
    return generate_latest(registry)
