"""Prometheus metrics. Every label has a fixed set of values, whatever clients send."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping
from http import HTTPStatus
from itertools import accumulate

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from yatzy import __version__
from yatzy.errors import Code
from yatzy.loading.recipes import MeanRecipe
from yatzy.loading.table_file import CHECKSUM_BYTES
from yatzy.monitoring import logs
from yatzy.monitoring.counts import Counts
from yatzy.play.engine import Engine
from yatzy.play.strategies import SKILL, STRATEGIES
from yatzy.rules.ruleset import RuleSet

UNMATCHED = "unmatched"
CUSTOM = "(custom)"  # for all the rule sets that come in requests. No file can have this id.
_METHODS = ("GET", "HEAD", "POST", "OPTIONS")
_SECONDS = (0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)
_BUCKETS = [*(str(float(seconds)) for seconds in _SECONDS), "+Inf"]


class Metrics(Collector):
    def __init__(self, routes: Collection[str], engines: Mapping[str, Engine], key_id: str) -> None:
        self._engines, self._key_id = engines, key_id
        routes = sorted({*routes, UNMATCHED})
        statuses = [str(status.value) for status in HTTPStatus]
        self._requests = Counts(route=routes, method=(*_METHODS, "other"), status=statuses)
        self._errors = Counts(route=routes, code=Code)
        self._durations, self._seconds = Counts(route=routes, le=_BUCKETS), Counts(route=routes)
        self._uses = Counts(ruleset=(*engines, CUSTOM), strategy=(*STRATEGIES, SKILL, "none"))
        self.shed = Counts(work=("simulation", "batch", "endgame", "ruleset", "transfer"))
        self.custom_solves = Counts()

    def count_use(self, rules: RuleSet, strategy: str) -> None:
        self._uses.add(CUSTOM if rules.origin == "request" else rules.id, strategy)

    def count_request(
        self, route: str, method: str, status: str, problem: Code | None, seconds: float
    ) -> None:
        self._requests.add(route, method if method in _METHODS else "other", status)
        self._durations.add(route, _BUCKETS[bisect_left(_SECONDS, seconds)])
        self._seconds.add(route, amount=seconds)
        if problem:
            self._errors.add(route, problem)

    def collect(self) -> Iterator[Metric]:
        yield _counter("yatzy_http_requests", "Requests answered.", self._requests)
        yield _counter("yatzy_http_errors", "Problems returned, by their code.", self._errors)
        yield _counter("yatzy_uses", "Uses of a rule set and strategy.", self._uses)
        yield _counter("yatzy_shed", "Work that a busy worker turned away.", self.shed)
        solves = sum(self.custom_solves.totals().values())
        yield CounterMetricFamily("yatzy_custom_solves", "Custom rule sets that workers have solved.", solves)
        dropped = sum(logs.DROPPED.totals().values())
        yield CounterMetricFamily("yatzy_log_lines_dropped", "Log lines that stderr did not take.", dropped)
        yield self._latency()
        yield from self._facts()

    def _latency(self) -> Metric:
        histogram = HistogramMetricFamily(
            "yatzy_http_request_duration_seconds", "Time in the application.", labels=["route"]
        )
        durations, seconds = self._durations.totals(), self._seconds.totals()
        for route in dict.fromkeys(route for route, _ in durations):
            within = accumulate(durations.get((route, bucket), 0) for bucket in _BUCKETS)
            histogram.add_metric([route], list(zip(_BUCKETS, within, strict=True)), seconds.get((route,), 0))
        return histogram

    def _facts(self) -> Iterator[Metric]:
        """What is the same in every worker."""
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
        chances = GaugeMetricFamily(
            "yatzy_chance_table_ready", "1 if the chance table is served, else 0.", labels=["ruleset"]
        )
        for name, engine in self._engines.items():
            computer = engine.computer
            ready.add_metric([name], served := computer.table is not None)
            chances.add_metric([name], computer.chance_table is not None)
            if served:
                recipe = MeanRecipe(computer.compiled)
                size.add_metric([name, recipe.file_name], recipe.most_bytes + CHECKSUM_BYTES)
        yield from (build, ready, chances, size)


def _counter(name: str, description: str, counts: Counts) -> Metric:
    counter = CounterMetricFamily(name, description, labels=counts.labels)
    for values, total in counts.totals().items():
        counter.add_metric(values, total)
    return counter
