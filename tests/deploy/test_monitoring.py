"""The alerts and the dashboard, against a real Prometheus that scrapes the real server."""

import contextlib
import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
import yaml

from tests.deploy.chart import CHART, EVERYTHING, render
from tests.deploy.programs import daemon, eventually, run
from tests.server import ROOT, Server, free_port

ALERTS = CHART / "files/alerts.yaml"
ALERT_TESTS = Path(__file__).with_name("alerts.test.yaml")
RULES = {rule["alert"]: rule["expr"] for rule in yaml.safe_load(ALERTS.read_text())["groups"][0]["rules"]}
DASHBOARD = json.loads((CHART / "files/dashboard.json").read_text())
PANELS = {
    f"{panel['title']} {target['refId']}": target["expr"]
    for panel in DASHBOARD["panels"]
    for target in panel["targets"]
}
QUERIES = RULES | PANELS
GUIDE = (ROOT / "docs/monitoring.md").read_text(encoding="utf-8")


def expand(query):
    """Fill in Grafana's variables."""
    return query.replace("$namespace", "games").replace("$job", "yatzy").replace("$__rate_interval", "10m")


def use(server):
    """Traffic of every kind that is counted."""
    assert server.post("/v1/advice", {"dice": [1, 2, 3, 3, 6], "rolls_left": 2}).ok
    assert server.post("/v1/advice", {"dice": [7]}).status_code == 422

    def simulate(_):
        with requests.Session() as session:
            session.trust_env = False
            return session.post(
                f"{server.url}/v1/simulations", json={"games": 100_000}, timeout=60
            ).status_code

    with ThreadPoolExecutor(8) as pool:
        eventually(lambda: 429 in list(pool.map(simulate, range(8))), "a simulation to be shed")


class Prometheus:
    def __init__(self, port, server):
        self._url, self._session = f"http://127.0.0.1:{port}", server.session

    def is_ready(self):
        with contextlib.suppress(requests.ConnectionError):
            return self._session.get(f"{self._url}/-/ready", timeout=60).ok

    def ask(self, path, **parameters):
        answer = self._session.get(f"{self._url}/api/v1/{path}", params=parameters, timeout=60).json()
        assert answer["status"] == "success", answer
        return answer["data"]

    def query(self, query):
        return self.ask("query", query=expand(query))["result"]


@pytest.fixture(scope="module")
def scraped(data_dir):
    with Server(data_dir, workers=2) as server:
        yield server


@pytest.fixture(scope="module")
def prometheus(scraped, tmp_path_factory):
    """With the chart's own rules, and the labels that its ServiceMonitor would give."""
    directory, port, manifests = tmp_path_factory.mktemp("prometheus"), free_port(), render(EVERYTHING)
    job = {
        "job_name": manifests["Service/yatzy"]["metadata"]["name"],
        "metrics_path": manifests["ServiceMonitor/yatzy"]["spec"]["endpoints"][0]["path"],
        "static_configs": [{"targets": [f"127.0.0.1:{scraped.port}"], "labels": {"namespace": "games"}}],
    }
    intervals = {"scrape_interval": "1s", "evaluation_interval": "1s"}
    config = {"global": intervals, "rule_files": ["rules.yaml"], "scrape_configs": [job]}
    (directory / "rules.yaml").write_text(yaml.safe_dump(manifests["PrometheusRule/yatzy"]["spec"]))
    (directory / "config.yaml").write_text(yaml.safe_dump(config))
    options = (
        "--config.file=config.yaml",
        "--storage.tsdb.path=data",
        f"--web.listen-address=127.0.0.1:{port}",
    )
    with daemon(directory, "prometheus", *options):
        prometheus = Prometheus(port, scraped)
        eventually(prometheus.is_ready, f"Prometheus in {directory}")
        # A rate needs two scrapes with an increase between them.
        for _ in range(2):
            use(scraped)
            now = prometheus.ask("query", query="time()")["result"][1]
            eventually(lambda now=now: prometheus.query(f"timestamp(yatzy_build_info) > {now}"), "a scrape")
        yield prometheus


def test_promtool_accepts_the_rules_and_their_tests_pass():
    assert f"{len(RULES)} rules found" in run("promtool", "check", "rules", ALERTS)
    assert "SUCCESS" in run("promtool", "test", "rules", ALERT_TESTS)


def test_every_alert_is_tested_both_firing_and_silent():
    cases = [
        case for test in yaml.safe_load(ALERT_TESTS.read_text())["tests"] for case in test["alert_rule_test"]
    ]
    tested = {(case["alertname"], bool(case.get("exp_alerts"))) for case in cases}
    assert tested == {(name, firing) for name in RULES for firing in (True, False)}


def test_promtool_accepts_the_metrics(prometheus, scraped):
    assert run("promtool", "check", "metrics", input=scraped.get("/metrics").text) == ""


def test_prometheus_counts_what_was_sent(prometheus):
    for query in (
        'yatzy_http_requests_total{route="/v1/advice", method="POST", status="200"}',
        'yatzy_http_errors_total{route="/v1/advice", code="invalid-request"}',
    ):
        assert [series["value"][1] for series in prometheus.query(query)] == ["2"]


@pytest.mark.parametrize("query", QUERIES.values(), ids=QUERIES)
def test_a_query_names_only_metrics_and_labels_that_exist(prometheus, query):
    selectors = re.findall(r"(\w+)\{(.*?)\}", query)
    assert [name for name, _ in selectors] == re.findall(r"\b(?:yatzy_\w+|up)\b", query) != []
    grouped = set(re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", query))))
    for name, matchers in selectors:
        # A sound server gives no 5xx, so its 4xx stand in.
        series = prometheus.query(f"{name}{{{matchers.replace('5..', '4..')}}}")
        assert series, name
        assert grouped | set(re.findall(r'(\w+)[=!~]+"', matchers)) <= series[0]["metric"].keys()


@pytest.mark.parametrize("query", PANELS.values(), ids=PANELS)
def test_a_panel_has_a_number_to_show(prometheus, query):
    assert any(series["value"][1] != "NaN" for series in prometheus.query(query))


def test_the_dashboard_s_variables_have_choices(prometheus):
    choices = {}
    for variable in DASHBOARD["templating"]["list"][1:]:
        selector, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
        choices[variable["name"]] = prometheus.ask(f"label/{label}/values", **{"match[]": expand(selector)})
    assert choices == {"namespace": ["games"], "job": ["yatzy"]}


def test_the_chart_ships_the_dashboard_unchanged():
    assert json.loads(render(EVERYTHING)["ConfigMap/yatzy-dashboard"]["data"]["yatzy.json"]) == DASHBOARD


def test_the_chart_s_rules_watch_its_release_alone_and_evaluate(prometheus):
    (group,) = prometheus.ask("rules")["groups"]
    assert {rule["name"]: rule["health"] for rule in group["rules"]} == dict.fromkeys(RULES, "ok")
    for rule in group["rules"]:
        assert all('namespace="games"' in matchers for matchers in re.findall(r"\{.*?\}", rule["query"]))
    assert not prometheus.query(group["rules"][list(RULES).index("YatzyDown")]["query"])


def test_the_guide_lists_every_metric_and_alert(prometheus, scraped):
    metrics = set(re.findall(r"^# TYPE (\w+)", scraped.get("/metrics").text, re.MULTILINE))
    assert set(re.findall(r"^\| `([yY]atzy\w+)`", GUIDE, re.MULTILINE)) == metrics | RULES.keys()


def test_the_guide_s_prometheus_settings_are_valid(tmp_path):
    (config,) = re.findall(r"```yaml\n(.*?)```", GUIDE, re.DOTALL)
    (tmp_path / "helm").symlink_to(ROOT / "helm")
    (tmp_path / "prometheus.yml").write_text(config)
    assert f"{len(RULES)} rules found" in run("promtool", "check", "config", tmp_path / "prometheus.yml")
