"""The chart's containers in the image, with the settings and volumes that a kubelet would give them."""

import base64
import math
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.deploy.chart import DAILY, EVERYTHING, NAME, PROCESS, in_bytes, pod_of, render
from tests.deploy.programs import eventually, output, refusal
from tests.server import TOKEN

MAXI = "maxi-yatzy-no-saving"
VALUES = EVERYTHING | {
    "chanceTables": {"rulesets": ["short"]},
    "houseRules": EVERYTHING["houseRules"]
    | {"short": "extends = 'yatzy-forced'\nname = { en = 'Short' }\nremove = ['chance']"},
    "maxi": {"enabled": True, "rulesets": [MAXI]},
    "resources": {"limits": {"cpu": "2500m"}},
    "corsOrigins": ["https://a.example.com", "https://b.example.com"],
}


class Pod:
    def __init__(self, manifests, directory, claim=None):
        self.manifests, self.spec, self.volumes = manifests, pod_of(manifests), {}
        self.directory = directory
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
                return math.ceil(float(str(container["resources"]["limits"]["cpu"]).replace("m", "e-3")))
        raise NotImplementedError(variable)

    def options(self, name):
        (container,) = (
            each for each in self.spec["initContainers"] + self.spec["containers"] if each["name"] == name
        )
        # Nothing enforces the memory limit, but a build sees it.
        (cgroup := self.directory / name).mkdir(exist_ok=True)
        cgroup.chmod(0o755)
        (cgroup / "memory.max").write_text(str(in_bytes(container["resources"]["limits"]["memory"])))
        (cgroup / "memory.stat").write_text(f"anon {PROCESS}")
        mounts = {"volumes": {}, "readonly": {"/sys/fs/cgroup": cgroup}}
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
    """What each init container of two pods prints when they start together."""
    with ThreadPoolExecutor() as pool:
        return {
            name: list(pool.map(lambda pod, name=name: output(image.run(**pod.options(name))), pods))
            for name in (each["name"] for each in pods[0].spec["initContainers"])
        }


@pytest.fixture(scope="module")
def running(image, pods, builds):
    """The pod that built the table, and so has its kernels already."""
    pod = pods["solved" in builds["tables"][1]]
    with image.serve(**pod.options("yatzy")) as server:
        yield server


@pytest.mark.parametrize("name", ["tables", "chance-tables"])
def test_one_pod_builds_a_table_and_the_other_finds_it(builds, name):
    assert sorted(("solved in" in text, "already built" in text) for text in builds[name]) == [
        (False, True),
        (True, False),
    ]


def test_built_in_house_and_maxi_tables_are_served_together(running, pods):
    for ruleset, dice in ("yatzy", 5), ("family", 5), (MAXI, 6):
        body = {"ruleset": ruleset, "dice": [1, 2, 3, 3, 6, 6][:dice], "rolls_left": 2}
        advice = eventually(lambda body=body: running.post("/v1/advice", body), f"advice for {ruleset}")
        assert advice.json()["best"]["expected_score"] > 200
    assert {path.name.split(".")[0] for path in pods[0].volumes["tables"].glob("*.table")} == {
        "family",
        "short",
        MAXI,
    }


def chance_tables(server):
    return {each["id"] for each in server.get("/v1/rulesets").json()["rulesets"] if each["chance_table"]}


def test_a_house_rule_s_chance_table_is_served_beside_the_image_s(running):
    assert chance_tables(running) == {"yatzy", "short"}


def test_listing_yahtzee_is_enough_to_serve_its_chance_table(image, tmp_path):
    pod = Pod(render(DAILY | {"chanceTables": {"rulesets": ["yahtzee"]}}), tmp_path)
    assert "yahtzee: chance table" in output(image.run(**pod.options("chance-tables")))
    with image.serve(**pod.options("yatzy")) as server:
        assert chance_tables(server) == {"yatzy", "yahtzee"}
        resident = server.master.memory_info().rss  # it has read every table
    assert resident < in_bytes(pod.spec["containers"][0]["resources"]["requests"]["memory"])
    shutil.rmtree(pod.volumes["tables"])


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"rulesets": ["yacht", "maxi-yatzy"]}, r"maxi-yatzy would take up to [\d.]+ GB"),
        ({"rulesets": ["yahtzee"], "buildMemory": "1Gi"}, r"yahtzee needs [\d,]+ MB of free memory"),
        ({"rulesets": ["yatzee"]}, "Did you mean"),
    ],
    ids=["too large", "short of memory", "unknown"],
)
def test_a_chance_table_that_cannot_be_built_stops_the_pod(image, tmp_path, values, cause):
    pod = Pod(render(DAILY | {"chanceTables": values}), tmp_path)
    assert re.search(cause, refusal(image.run(**pod.options("chance-tables"))))
    assert not list(tmp_path.rglob("*.chances"))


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
    assert container["args"] == ["http://yatzy:80", "family", "short", MAXI, "--chances=short"]
    command = [*container["command"], running.url]
    report = output(image.run([*command, *container["args"][1:]]))
    assert f"{MAXI}: expected score" in report
    assert "short: chance table" in report
    assert "family has no chance table" in refusal(image.run([*command, "--chances=family"]))
    assert "maxi-yatzy has no table" in refusal(image.run([*command, "maxi-yatzy"]))
