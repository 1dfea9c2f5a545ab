"""Installs and upgrades against a real API server that enforces the restricted Pod Security profile."""

import base64
import json
import secrets
import shutil

import pytest
import yaml

from tests.deploy.chart import CHART, DAILY, EVERYTHING, HOUSE_RULE, ON, pod_of, render
from tests.deploy.cluster import control_plane
from tests.deploy.programs import eventually, output, refusal
from tests.server import SECRET, TOKEN

OTHER = SECRET[::-1]
CHANGE = "changes the dice of every date"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("cluster")) as default:
        yield default


@pytest.fixture
def namespace(cluster):
    return cluster.restricted(f"test-{secrets.token_hex(4)}")


def pods(namespace, count):
    def admitted():
        items = namespace.get("pods")["items"]
        return len(items) >= count and items

    return eventually(admitted, f"{count} pods")


def pod_template(namespace):
    return namespace.get("deployment/yatzy")["spec"]["template"]


def daily_secret(namespace):
    (container,) = pod_template(namespace)["spec"]["containers"]
    (source,) = (each["valueFrom"] for each in container["env"] if each["name"] == "YATZY_DAILY_SECRET")
    name, key = source["secretKeyRef"]["name"], source["secretKeyRef"]["key"]
    return base64.b64decode(namespace.get("secret", name)["data"][key]).decode()


def existing(namespace, name, secret):
    output(namespace.kubectl("create", "secret", "generic", name, f"--from-literal=daily-secret={secret}"))
    return {"daily": {"existingSecret": name}}


def test_pod_security_is_enforced(namespace):
    """Without this, the other tests could pass in a cluster that admits anything."""
    output(namespace.deploy(DAILY | {"podSecurityContext": {"runAsNonRoot": False}}))
    eventually(lambda: "violates PodSecurity" in json.dumps(namespace.get("replicasets")), "a refusal")
    assert not namespace.get("pods")["items"]


def test_a_default_install_gets_its_pods_admitted(namespace):
    result = namespace.deploy(DAILY)
    assert "STATUS: deployed" in output(result)
    assert "PodSecurity" not in result.stderr
    assert "too low" not in result.stdout
    assert [pod["spec"]["enableServiceLinks"] for pod in pods(namespace, 2)] == [False, False]
    output(namespace.create(yaml.safe_load(output(namespace.helm("get", "hooks", "yatzy")))))
    selector = ",".join(map("=".join, namespace.get("service/yatzy")["spec"]["selector"].items()))
    assert len(pods(namespace, 3)) - len(namespace.get("pods", "--selector", selector)["items"]) == 1


def test_every_option_can_be_turned_on_and_off_by_upgrade(namespace):
    kinds = "hpa,pdb,ingress,networkpolicy,pvc,servicemonitor,prometheusrule,configmap"
    output(namespace.deploy(DAILY))
    output(namespace.deploy(EVERYTHING))
    eventually(lambda: any("initContainers" in pod["spec"] for pod in pods(namespace, 1)), "a new pod")
    found = {item["kind"]: item for item in namespace.get(kinds)["items"]}
    assert len(found) == len(kinds.split(","))
    labels, service = pod_template(namespace)["metadata"]["labels"], namespace.get("service/yatzy")
    assert found["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"].items() <= labels.items()
    assert found["NetworkPolicy"]["spec"]["podSelector"]["matchLabels"].items() <= labels.items()
    monitor = found["ServiceMonitor"]["spec"]
    assert monitor["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
    assert monitor["endpoints"][0]["port"] == service["spec"]["ports"][0]["name"]
    manifest = output(namespace.helm("get", "manifest", "yatzy"))
    output(
        namespace.kubectl("apply", "--dry-run=server", "--validate=strict", "--filename=-", input=manifest)
    )
    output(namespace.deploy(DAILY))
    assert all("deletionTimestamp" in item["metadata"] for item in namespace.get(kinds)["items"])


@pytest.fixture
def node(namespace):
    """Values that put a Maxi release on a node of its own with 6 GiB, and on a volume that is ready."""
    name, room = namespace.name, {"cpu": "2", "memory": "6Gi", "pods": "10"}
    labels, size = {"kubernetes.io/hostname": name}, {"storage": "5Gi"}
    once, bound = {"accessModes": ["ReadWriteOnce"]}, {"pv.kubernetes.io/bind-completed": "yes"}
    for kind, metadata, rest in (
        ("Node", {"labels": labels}, {"status": {"capacity": room}}),
        ("PersistentVolume", {}, {"spec": once | {"capacity": size, "hostPath": {"path": "/tables"}}}),
        (
            "PersistentVolumeClaim",
            {"annotations": bound},
            {"spec": once | {"volumeName": name, "resources": {"requests": size}}},
        ),
    ):
        output(
            namespace.create({"apiVersion": "v1", "kind": kind, "metadata": {"name": name} | metadata} | rest)
        )
    return DAILY | {
        "maxi": ON | {"persistence": {"existingClaim": name}},
        "nodeSelector": labels,
        "tolerations": [{"key": "node.kubernetes.io/not-ready", "operator": "Exists"}],
    }


def verdicts(namespace, count):
    """What the scheduler says of each pod, once it has seen `count` of them."""

    def heard():
        said = [pod["status"].get("conditions") for pod in pods(namespace, count)]
        return all(said) and sorted(conditions[0].get("message", "Scheduled") for conditions in said)

    return eventually(heard, "the scheduler")


def test_maxi_upgrades_on_one_node_of_6_gib(namespace, node):
    output(namespace.deploy(node))
    assert verdicts(namespace, 2) == ["Scheduled"] * 2
    output(namespace.deploy(node | {"image": {"tag": "next"}}))
    assert verdicts(namespace, 3) == ["Scheduled"] * 3


def test_that_node_has_no_room_if_each_pod_reserves_a_build_s_memory(namespace, node):
    output(namespace.deploy(node, "--set=maxi.memoryRequest=4Gi"))
    refused, scheduled = verdicts(namespace, 2)
    assert "Insufficient memory" in refused
    assert scheduled == "Scheduled"


def test_reused_values_that_lack_a_memory_request_get_the_default(namespace, tmp_path):
    earlier = shutil.copytree(CHART, tmp_path / "chart")
    values = yaml.safe_load((earlier / "values.yaml").read_text())
    default = values["maxi"].pop("memoryRequest")
    (earlier / "values.yaml").write_text(yaml.safe_dump(values))
    output(namespace.helm("install", "yatzy", earlier, values=DAILY | {"maxi": ON}))
    output(namespace.deploy(None, "--reuse-values"))
    (container,) = pod_template(namespace)["spec"]["containers"]
    assert container["resources"]["requests"]["memory"] == default


def test_reused_values_from_before_chance_tables_get_a_note_and_can_list_one(namespace, tmp_path):
    earlier = shutil.copytree(CHART, tmp_path / "chart")
    values = yaml.safe_load((earlier / "values.yaml").read_text())
    del values["chanceTables"]
    values["resources"]["requests"]["memory"], values["resources"]["limits"]["memory"] = "384Mi", "512Mi"
    (earlier / "values.yaml").write_text(yaml.safe_dump(values))
    output(namespace.helm("install", "yatzy", earlier, values=DAILY))
    assert "limit of 512Mi is too low" in output(namespace.deploy(None, "--reuse-values"))
    output(namespace.deploy(None, "--reuse-values", "--set=chanceTables.rulesets={yahtzee}"))
    (builder,) = pod_template(namespace)["spec"]["initContainers"]
    listed = DAILY | {"chanceTables": {"rulesets": ["yahtzee"]}, "resources": values["resources"]}
    (expected,) = pod_of(render(listed))["initContainers"]
    for kind in "requests", "limits":
        assert builder["resources"][kind]["memory"] == expected["resources"][kind]["memory"]


def test_an_upgrade_leaves_the_autoscaler_s_count_alone(namespace):
    output(namespace.deploy(EVERYTHING))
    output(namespace.kubectl("scale", "deployment/yatzy", "--replicas=5"))
    output(namespace.deploy(EVERYTHING | {"image": {"tag": "next"}}))
    assert namespace.get("deployment/yatzy")["spec"]["replicas"] == 5


def test_an_upgrade_keeps_the_daily_secret_and_the_pods(namespace):
    output(namespace.deploy(DAILY))
    before = pod_template(namespace)
    for values in DAILY, {"replicaCount": 3}, {"daily": {"secret": f"{SECRET}\n"}}:
        output(namespace.deploy(values))
        assert (daily_secret(namespace), pod_template(namespace)) == (SECRET, before)


def test_an_upgrade_cannot_change_the_daily_secret(namespace):
    output(namespace.deploy(DAILY))
    absent = {"daily": {"existingSecret": "absent"}}
    for values in {"daily": {"secret": OTHER}}, existing(namespace, "other", OTHER), absent:
        message = refusal(namespace.deploy(values))
        assert CHANGE in message
        assert SECRET not in message
    patch = json.dumps({"stringData": {"daily-secret": OTHER}})
    assert "immutable" in refusal(namespace.kubectl("patch", "secret/yatzy-daily", "--patch", patch))
    assert daily_secret(namespace) == SECRET


def test_the_daily_secret_can_move_but_not_change_on_the_way(namespace):
    output(namespace.deploy(existing(namespace, "first", SECRET)))
    assert CHANGE in refusal(namespace.deploy({"daily": {"secret": OTHER}}))
    assert "Set daily.secret" in refusal(namespace.deploy({"replicaCount": 3}))
    for values in existing(namespace, "second", SECRET), DAILY, {"daily": {"existingSecret": "yatzy-daily"}}:
        output(namespace.deploy(values))
        assert daily_secret(namespace) == SECRET


def test_the_daily_secret_outlives_the_release(namespace):
    output(namespace.deploy(DAILY))
    output(namespace.helm("uninstall", "yatzy"))
    assert CHANGE in refusal(namespace.deploy({"daily": {"secret": OTHER}}))
    output(namespace.deploy({}))
    assert daily_secret(namespace) == SECRET


def test_a_deleted_daily_secret_can_be_restored_but_not_changed(namespace):
    output(namespace.deploy(DAILY))
    output(namespace.kubectl("delete", "secret/yatzy-daily"))
    assert CHANGE in refusal(namespace.deploy({"daily": {"secret": OTHER}}))
    output(namespace.deploy(DAILY))
    assert daily_secret(namespace) == SECRET


def test_the_daily_secret_is_replaced_as_the_guide_says(namespace):
    output(namespace.deploy(DAILY))
    existing(namespace, "yatzy-daily-2", OTHER)
    output(namespace.kubectl("delete", "secret/yatzy-daily"))
    output(namespace.deploy(None, "--reuse-values", "--set=daily.secret=,daily.existingSecret=yatzy-daily-2"))
    assert daily_secret(namespace) == OTHER


@pytest.mark.parametrize(
    "change",
    [{"houseRules": {"family": HOUSE_RULE.replace("35", "36")}}, {"operator": {"token": TOKEN[::-1]}}],
    ids=["house rule", "operator token"],
)
def test_a_change_rolls_the_pods(namespace, change):
    output(namespace.deploy(EVERYTHING))
    pods(namespace, 1)
    output(namespace.deploy(EVERYTHING | change))
    assert len({pod["metadata"]["labels"]["pod-template-hash"] for pod in pods(namespace, 2)}) == 2


@pytest.mark.parametrize(
    "text", [HOUSE_RULE, "\ufeff" + HOUSE_RULE.replace("\n", "\r\n"), f"  # \u00a0\u2028\t\n{HOUSE_RULE}\n\n"]
)
def test_a_house_rule_arrives_byte_for_byte(namespace, tmp_path, text):
    (tmp_path / "family.toml").write_bytes(text.encode())
    output(namespace.deploy(DAILY, "--set-file", f"houseRules.family={tmp_path / 'family.toml'}"))
    assert namespace.get("configmap/yatzy-rules")["data"] == {"family.toml": text}
