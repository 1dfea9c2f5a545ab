"""The chart's containers in the image, with the settings and volumes that a kubelet would give them."""

import base64
import math
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.deploy.chart import EVERYTHING, NAME, pod_of, render
from tests.deploy.programs import eventually, output, refusal
from tests.server import TOKEN

MAXI = "maxi-yatzy-no-saving"
VALUES = EVERYTHING | {
    "maxi": {"enabled": True, "rulesets": [MAXI]},
    "resources": {"limits": {"cpu": "2500m"}},
    "corsOrigins": ["https://a.example.com", "https://b.example.com"],
}


class Pod:
    def __init__(self, manifests, directory, claim):
        self.manifests, self.spec, self.volumes = manifests, pod_of(manifests), {}
        for volume in self.spec["volumes"]:
            path = claim if "persistentVolumeClaim" in volume else directory / volume["name"]
            self.volumes[volume["name"]] = path
            path.mkdir(parents=True, exist_ok=True)
            path.chmod(0o777)
            if "configMap" in volume:
                for name, text in manifests[f"ConfigMap/{volume['configMap']['name']}"]["data"].items():
                    (path / name).write_bytes(text.encode())

    def _value(self, container, variable):
        match variable:
            case {"value": value}:
                return value
            case {"valueFrom": {"secretKeyRef": {"name": name, "key": key}}}:
                return base64.b64decode(self.manifests[f"Secret/{name}"]["data"][key]).decode()
            case {"valueFrom": {"resourceFieldRef": {"resource": "limits.cpu", "divisor": "1"}}}:
                return math.ceil(int(container["resources"]["limits"]["cpu"].removesuffix("m")) / 1000)
        raise NotImplementedError(variable)

    def options(self, kind):
        (container,) = self.spec[kind]
        mounts = {"volumes": {}, "readonly": {}}
        for mount in container["volumeMounts"]:
            access = "readonly" if mount.get("readOnly") else "volumes"
            mounts[access][mount["mountPath"]] = self.volumes[mount["name"]]
        return mounts | {
            "command": container.get("command", []) + container.get("args", []),
            "env": {variable["name"]: self._value(container, variable) for variable in container["env"]},
        }


@pytest.fixture(scope="module")
def pods(tmp_path_factory):
    manifests, directory = render(VALUES), tmp_path_factory.mktemp("pods")
    return [Pod(manifests, directory / name, directory / "claim") for name in ("first", "second")]


@pytest.fixture(scope="module")
def builds(image, pods):
    """What the init containers of two pods print when they start together."""
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda pod: output(image.run(**pod.options("initContainers"))), pods))


@pytest.fixture(scope="module")
def running(image, pods, builds):
    """The pod that built the table, and so has its kernels already."""
    pod = pods["solved" in builds[1]]
    with image.serve(**pod.options("containers")) as server:
        yield server


def test_one_pod_builds_a_large_table_and_the_other_finds_it(builds):
    assert sorted(("solved in" in text, "already built" in text) for text in builds) == [
        (False, True),
        (True, False),
    ]


def test_built_in_house_and_maxi_tables_are_served_together(running, pods):
    for ruleset, dice in ("yatzy", 5), ("family", 5), (MAXI, 6):
        body = {"ruleset": ruleset, "dice": [1, 2, 3, 3, 6, 6][:dice], "rolls_left": 2}
        advice = eventually(lambda body=body: running.post("/v1/advice", body), f"advice for {ruleset}")
        assert advice.json()["best"]["expected_score"] > 200
    assert {path.name.split(".")[0] for path in pods[0].volumes["tables"].glob("*.table")} == {"family", MAXI}


def test_values_reach_the_service(running):
    assert running.get("/v1/rulesets/family").json()["name"] == NAME
    assert running.get("/v1/daily/2999-01-01", headers={"Authorization": f"Bearer {TOKEN}"}).ok
    for origin, allowed in ("https://b.example.com", True), ("https://c.example.com", False):
        headers = running.get("/v1/rulesets", headers={"Origin": origin}).headers
        assert ("Access-Control-Allow-Origin" in headers) == allowed
    eventually(lambda: len(running.master.children()) == 3, "a worker for each CPU of the limit")


def test_the_probes_and_the_pause_work(image, running, pods):
    (container,) = pods[0].spec["containers"]
    assert container["ports"] == [{"name": "http", "containerPort": int(image.env["YATZY_PORT"])}]
    assert "{runAsUser}:{runAsGroup}".format(**pods[0].spec["securityContext"]) == image.user
    for probe in "startupProbe", "readinessProbe", "livenessProbe":
        assert running.get(container[probe]["httpGet"]["path"]).status_code == 200
    (container,) = pod_of(render(VALUES | {"preStopSeconds": 0}))["containers"]
    output(image.run(container["lifecycle"]["preStop"]["exec"]["command"]))


def test_helm_test_passes_and_fails_on_a_missing_table(image, running, pods):
    (container,) = pods[0].manifests["Pod/yatzy-test"]["spec"]["containers"]
    assert container["args"] == ["http://yatzy:80", "family", MAXI]
    command = [*container["command"], running.url]
    assert f"{MAXI}: expected score" in output(image.run([*command, "family", MAXI]))
    assert "maxi-yatzy has no table" in refusal(image.run([*command, "maxi-yatzy"]))
