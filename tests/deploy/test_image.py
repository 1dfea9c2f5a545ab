"""The image, as an unprivileged user on a read-only root."""

import json
import os
import shutil

import pytest

from tests.deploy.chart import HOUSE_RULE
from tests.deploy.image import DOCKERFILE
from tests.deploy.programs import output, refusal
from tests.server import SECRET

DAILY = {"YATZY_DAILY_SECRET": SECRET}
WRITABLE = ["find", "/", "(", "-path", "/proc", "-o", "-path", "/dev", ")", "-prune", "-o", "-writable"]


@pytest.fixture(scope="module")
def data(image, tmp_path_factory):
    return image.new_volume(tmp_path_factory.mktemp("first") / "volume")


@pytest.fixture(scope="module")
def container(image, data, tmp_path_factory):
    """A first start, with a house rule and a limit of half a CPU."""
    rules, cgroup = tmp_path_factory.mktemp("rules"), tmp_path_factory.mktemp("cgroup")
    (rules / "family.toml").write_text(HOUSE_RULE, encoding="utf-8")
    (cgroup / "cpu.max").write_text("50000 100000\n")
    for directory in rules, cgroup:
        directory.chmod(0o755)
    with image.serve(
        env=DAILY | {"YATZY_RULESETS_DIR": "/rules"},
        volumes={"/data": data},
        readonly={"/rules": rules, "/sys/fs/cgroup": cgroup},
    ) as server:
        yield server


def test_it_runs_unprivileged_and_can_write_only_to_the_volume(image, volume):
    assert output(image.run(["id", "-u"])) == "10001\n"
    places = image.run([*WRITABLE, "-type", "d", "-print"], volumes={"/data": volume})
    assert places.stdout == "/data\n"


def test_it_listens_on_every_address_at_the_exposed_port(image):
    """The tests themselves move it to loopback."""
    assert (image.env["YATZY_HOST"], image.env["YATZY_PORT"]) == ("0.0.0.0", image.config["EXPOSE"])


def test_the_build_leaves_its_source_and_tools_behind(image):
    assert not image.path("/src").exists()
    assert not list(image.path("/opt").rglob("*.nbc"))
    assert not image.path("/opt/yatzy/venv/bin/pip").exists()


def test_it_never_invents_a_daily_secret(image, volume):
    assert "YATZY_DAILY_SECRET must be set" in refusal(image.run(volumes={"/data": volume}))
    assert not list(volume.iterdir())


def test_a_first_start_builds_only_the_house_rule(container, data):
    rulesets = container.get("/v1/rulesets").json()["rulesets"]
    solved = {each["id"]: each["expected_score"] for each in rulesets if each["expected_score"]}
    assert solved.keys() == {each["id"] for each in rulesets if each["dice"] <= 5}
    assert solved["family"] < solved["yatzy"] == pytest.approx(248.44, abs=0.001)
    assert [path.name.split(".")[0] for path in (data / "tables").iterdir()] == ["family"]


def test_yatzy_s_chance_table_is_served_without_a_build(container, data):
    rulesets = container.get("/v1/rulesets").json()["rulesets"]
    assert [each["id"] for each in rulesets if each["chance_table"]] == ["yatzy"]
    advice = container.post("/v1/advice", {"dice": [1, 2, 3, 3, 6], "rolls_left": 2, "target": 250}).json()
    assert advice["exact"]
    assert 0 < advice["best"]["chance"] < 1
    assert "chance table" not in container.log
    assert not list(data.rglob("*.chances"))


@pytest.mark.parametrize(
    ("argument", "expected"), [("none", set()), ("yacht,yatzy-forced", {"yacht", "yatzy-forced"})]
)
def test_a_build_argument_picks_the_chance_tables(image, data, container, volume, argument, expected):
    """The step is run again in the finished image, as a second build would take a minute."""
    instructions = [text for instruction, text in DOCKERFILE if instruction in ("ARG", "RUN")]
    step = instructions[instructions.index("YATZY_CHANCE_TABLES=yatzy") + 1]
    volumes = {"/opt/yatzy/prebuilt": volume, "/data": data}
    step = step.replace("/src/kernels", "/data/kernels")  # which `container` has compiled
    output(image.run(["sh", "-c", step], {"YATZY_CHANCE_TABLES": argument}, volumes))
    with image.serve(env=DAILY, volumes=volumes) as server:
        rulesets = server.get("/v1/rulesets").json()["rulesets"]
    assert {each["id"] for each in rulesets if each["chance_table"]} == expected


@pytest.mark.parametrize(
    "path", ["/", "/docs", "/docs/swagger/swagger-ui.css", "/openapi.json", "/metrics", "/v1/daily/today"]
)
def test_the_installed_package_is_whole(container, path):
    assert container.get(path).status_code == 200


def test_workers_follow_the_cpu_limit(container):
    assert len(container.master.children()) == 1


def test_the_health_check_tells_a_live_server_from_none(image, container):
    command = json.loads(image.config["HEALTHCHECK"].partition(" CMD ")[2])
    output(image.run(command, {"YATZY_PORT": container.port}))
    assert "refused" in refusal(image.run(command))


def test_a_restart_reuses_the_volume_and_leaves_no_litter(image, container, data, volume):
    shutil.copytree(data / "kernels", volume / "kernels")
    for path in volume.rglob("*"):
        os.chown(path, volume.stat().st_uid, volume.stat().st_gid)
    with image.serve(env=DAILY, volumes={"/data": volume}) as server:
        assert server.get("/v1/daily/2026-01-01").json() == container.get("/v1/daily/2026-01-01").json()
        assert "Compiling" in container.log
        assert "Compiling" not in server.log
    assert [path.name for path in volume.iterdir()] == ["kernels"]
