"""What the chart renders, and what it refuses."""

import http.client
import json
import re

import pytest
import yaml

from tests.deploy.chart import CHART, DAILY, EVERYTHING, ON, PROCESS, helm, in_bytes, pod_of, render, template
from tests.deploy.programs import output, refusal
from tests.server import ROOT, SECRET
from yatzy import __version__
from yatzy.server.master import GRACE_SECONDS
from yatzy.solver.build import memory_needed

GUIDE = (ROOT / "docs/kubernetes.md").read_text(encoding="utf-8")


def variables(values):
    (container,) = pod_of(render(DAILY | values))["containers"]
    return {each["name"]: each.get("valueFrom", each.get("value")) for each in container["env"]}


def memory(values):
    """The request and the limit, which the table builders and the server share."""
    pod = pod_of(render(DAILY | values))
    (server,) = pod["containers"]
    assert all(builder["resources"] == server["resources"] for builder in pod.get("initContainers", []))
    return tuple(server["resources"].get(kind, {}).get("memory") for kind in ("requests", "limits"))


@pytest.fixture
def serving(image):
    """Bytes, for one worker under load and the image's chance table."""
    (table,) = image.path(image.env["YATZY_PREBUILT_DIR"]).rglob("*.chances")
    return PROCESS + table.stat().st_size


def routed(ingress, path):
    """As Kubernetes defines the path types, with the widest usual reading of ImplementationSpecific."""
    return any(
        {
            "Exact": path == each["path"],
            "Prefix": f"{path}/".startswith(each["path"].rstrip("/") + "/"),
            "ImplementationSpecific": path.startswith(each["path"]),
        }[each["pathType"]]
        for rule in ingress["spec"]["rules"]
        for each in rule["http"]["paths"]
    )


@pytest.mark.parametrize("values", [DAILY, EVERYTHING], ids=["default", "everything"])
def test_lint(values):
    assert "0 chart(s) failed" in output(helm("lint", "--strict", CHART, values=values))


def test_the_chart_is_for_this_version():
    assert yaml.safe_load((CHART / "Chart.yaml").read_text())["appVersion"] == __version__


def test_everything_optional_is_off_by_default():
    assert render(DAILY).keys() == {
        "Deployment/yatzy",
        "Service/yatzy",
        "Secret/yatzy-daily",
        "Pod/yatzy-test",
    }
    assert "initContainers" not in pod_of(render(DAILY))


@pytest.mark.parametrize("example", re.findall(r"```yaml\n(.*?)```", GUIDE, re.DOTALL))
def test_the_guide_s_values_have_an_effect(example):
    assert render(DAILY | yaml.safe_load(example)) != render(DAILY)


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"daily": {}}, "Set daily.secret"),
        ({"daily": {"secret": "æ" * 31}}, "daily.secret must be 32"),
        ({"daily": {"secret": f"{SECRET}\n{SECRET}"}}, "daily.secret must be 32 printable"),
        ({"daily": {"secret": SECRET, "existingSecret": "mine"}}, "not both"),
        ({"operator": {"token": "short"}}, "operator.token must be 32"),
        ({"replicas": 3}, "replicas"),
        ({"maxi": {"enabled": "yes"}}, "enabled"),
        ({"maxi": {"rulesets": ["--all"]}}, "rulesets"),
        ({"chanceTables": {"rulesets": ["--force"]}}, "rulesets"),
        ({"chanceTables": {"rulesets": ["yahtzee", "yahtzee"]}}, "rulesets"),
        ({"chanceTables": {"memoryEach": "1 GB"}}, "memoryEach"),
        ({"houseRules": {"../Family": "extends = 'yatzy'"}}, "Family"),
        ({"corsOrigins": ["example.com"]}, "corsOrigins"),
        ({"resources": {"limits": {"memory": "1 GB"}}}, "memory"),
        ({"autoscaling": ON | {"minReplicas": 11}}, "above autoscaling.maxReplicas"),
        ({"extraEnv": [{"name": "YATZY_DAILY_SECRET", "value": SECRET}]}, "cannot set YATZY_DAILY_SECRET"),
        ({"ingress": ON | {"annotations": {"nginx.ingress.kubernetes.io/use-regex": "true"}}}, "/metrics"),
        ({"ingress": ON | {"annotations": {"nginx.ingress.kubernetes.io/rewrite-target": "/"}}}, "/metrics"),
    ],
)
def test_bad_values_are_refused_with_the_cause(values, cause):
    assert cause in refusal(template(DAILY | values))


def test_existing_secrets_are_used_and_not_copied():
    values = {name: {"existingSecret": "mine"} for name in ("daily", "operator")}
    assert not [name for name in render(values) if name.startswith("Secret/")]
    env = variables(values)
    assert env["YATZY_DAILY_SECRET"] == {"secretKeyRef": {"name": "mine", "key": "daily-secret"}}
    assert env["YATZY_OPERATOR_TOKEN"] == {"secretKeyRef": {"name": "mine", "key": "operator-token"}}


def test_secrets_appear_only_in_secrets():
    others = json.dumps([each for each in render(EVERYTHING).values() if each["kind"] != "Secret"])
    assert SECRET not in others
    assert EVERYTHING["operator"]["token"] not in others


@pytest.mark.parametrize(("limit", "source"), [(4, "limits.cpu"), (None, "requests.cpu")])
def test_workers_and_threads_never_follow_the_node(limit, source):
    env = variables({"resources": {"limits": {"cpu": limit}}})
    assert env["YATZY_WORKERS"] == env["YATZY_THREADS"]
    assert env["YATZY_WORKERS"]["resourceFieldRef"]["resource"] == source


def test_extra_settings_win():
    env = variables({"corsOrigins": [], "extraEnv": [{"name": "YATZY_WORKERS", "value": "7"}]})
    assert (env["YATZY_WORKERS"], env["YATZY_CORS_ORIGINS"]) == ("7", "none")


def test_a_stopping_pod_has_time_for_its_pause_and_its_requests():
    assert (
        pod_of(render(DAILY | {"preStopSeconds": 40}))["terminationGracePeriodSeconds"] > 40 + GRACE_SECONDS
    )


def test_the_default_request_covers_serving(serving):
    request, limit = map(in_bytes, memory({}))
    assert serving < request < limit


def test_the_limit_covers_the_build_of_any_five_dice_chance_table(loader):
    _, limit = memory({"chanceTables": {"rulesets": ["yahtzee"]}})
    needs = [each.memory_needed for each in loader.chances.values() if each.compiled.rules.dice == 5]
    assert PROCESS + max(needs) < in_bytes(limit)


@pytest.mark.parametrize(
    ("chances", "others", "expected"),
    [
        ({}, {}, ("1024Mi", "1536Mi")),
        ({"rulesets": ["yahtzee", "kniffel", "family"]}, {}, ("1664Mi", "1792Mi")),
        ({"memoryEach": "1G", "buildMemory": "4Gi"}, {}, ("1658Mi", "4096Mi")),
        ({}, {"maxi": ON}, ("2176Mi", "4416Mi")),
        ({}, {"resources": {"limits": {"memory": 2**31}}}, ("1024Mi", "2368Mi")),
        ({}, {"resources": {"limits": None}}, ("1024Mi", None)),
    ],
)
def test_chance_tables_add_their_memory(chances, others, expected):
    assert memory({"chanceTables": {"rulesets": ["yahtzee"]} | chances} | others) == expected


def test_chance_tables_need_no_claim_and_extend_the_rollout_s_deadline():
    default, listed = render(DAILY), render(DAILY | {"chanceTables": {"rulesets": ["yahtzee", "kniffel"]}})
    assert listed.keys() == default.keys()
    assert {"name": "tables", "emptyDir": {}} in pod_of(listed)["volumes"]
    before, after = (
        each["Deployment/yatzy"]["spec"]["progressDeadlineSeconds"] for each in (default, listed)
    )
    assert after == before + 2 * 600


def test_with_maxi_the_request_covers_serving_and_the_limit_any_build(loader, serving):
    request, limit = map(in_bytes, memory({"maxi": ON}))
    assert serving + loader.means["maxi-yatzy"].most_bytes < request
    assert serving + max(memory_needed(each.layout) for each in loader.rulesets.values()) < min(
        limit, 2 * request
    )
    assert serving + sum(recipe.most_bytes for recipe in loader.means.values()) < limit


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"memory": "1Gi"}, ("1Gi", "1Gi")),
        ({"memory": "1.9G"}, ("1.9G", "1.9G")),
        ({"memory": "1.9Gi"}, ("1856Mi", "1.9Gi")),
        ({"memory": 10**9}, (10**9, 10**9)),
        ({"memory": 10**10}, ("1856Mi", 10**10)),
        ({"memory": "8Gi", "memoryRequest": "3200Mi"}, ("3200Mi", "8Gi")),
    ],
)
def test_the_request_never_exceeds_the_limit(values, expected):
    assert memory({"maxi": ON | values}) == expected


def test_a_start_has_time_to_check_every_large_table_on_a_slow_volume(loader):
    reading = sum(recipe.most_bytes for recipe in loader.means.values() if recipe.is_large) / 5e6
    manifests = render(DAILY | {"maxi": ON, "startupSeconds": 100})
    probe = pod_of(manifests)["containers"][0]["startupProbe"]
    allowed = probe["periodSeconds"] * probe["failureThreshold"]
    assert 100 + reading < allowed < manifests["Deployment/yatzy"]["spec"]["progressDeadlineSeconds"]


def test_the_guide_builds_for_the_cluster_s_platform():
    (command,) = re.findall("^docker build .*", GUIDE, re.MULTILINE)
    assert "--platform linux/amd64" in command


def test_pods_share_a_node_only_when_their_volume_needs_it():
    own = {"topologyKey": "zone", "labelSelector": {}}
    required = "requiredDuringSchedulingIgnoredDuringExecution"
    pod = pod_of(render(DAILY | {"maxi": ON, "affinity": {"podAffinity": {required: [own]}}}))
    terms = pod["affinity"]["podAffinity"][required]
    assert [term["topologyKey"] for term in terms] == ["zone", "kubernetes.io/hostname"]
    shared = {"persistence": {"accessMode": "ReadWriteMany", "existingClaim": "mine"}}
    manifests = render(DAILY | {"maxi": ON | shared})
    assert "affinity" not in pod_of(manifests)
    assert "PersistentVolumeClaim/yatzy-tables" not in manifests
    assert {"name": "tables", "persistentVolumeClaim": {"claimName": "mine"}} in pod_of(manifests)["volumes"]


@pytest.mark.parametrize("release", ["123", "a.b", "x" * 53])
def test_any_release_name_gives_valid_names(release):
    for manifest in render(EVERYTHING, release=release).values():
        assert re.fullmatch("[a-z][a-z0-9-]{0,62}", manifest["metadata"]["name"])
        assert manifest["metadata"]["labels"]["app.kubernetes.io/instance"] == release


@pytest.mark.parametrize("hosts", [[], ["yatzy.example.com"]])
def test_the_ingress_routes_everything_but_metrics_and_probes(client, hosts):
    ingress = render(DAILY | {"ingress": ON | {"hosts": hosts}})["Ingress/yatzy"]
    paths = {rule.rule for rule in client.application.url_map.iter_rules()}
    assert {path for path in paths if not routed(ingress, path)} == {"/metrics", "/healthz", "/readyz"}


@pytest.mark.parametrize("prefix", ["/v1", "/docs", "/web", "/openapi.json"])
@pytest.mark.parametrize("rest", ["/metrics", "/../metrics", "/%2e%2e/metrics", "/..%2fmetrics"])
def test_no_routed_path_leads_to_metrics(server, prefix, rest):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)  # requests would resolve the dots
    connection.request("GET", prefix + rest)
    with connection.getresponse() as response:
        assert response.status == 404
    connection.close()
