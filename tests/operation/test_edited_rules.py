"""House rules across a restart, and custom rule sets between real servers and commands."""

import json

from tests.operation.processes import ADVICE, events
from tests.server import Server, run_yatzy

PATHS = (
    "/v1/rulesets/crag",
    "/v1/rulesets/crag/points",
    "/v1/dice?ruleset=crag&seed=a",
    "/v1/daily/today?ruleset=crag",
)


def test_an_edit_is_noticed_at_once_and_ids_outlive_it_unless_they_extend_the_file(own_data_dir, house):
    (house / "crag.toml").write_text('extends = "yacht"')
    with Server(own_data_dir, rulesets_dir=house) as server:
        assert any("replaces the built-in crag" in event for event in events(server))
        before = {path: server.get(path) for path in PATHS}
        own, other = (
            server.post("/v1/rulesets", {"extends": name, "rolls": 4}).json()["id"]
            for name in ("crag", "yacht")
        )
        advice = server.post("/v1/advice", ADVICE | {"ruleset": other}).json()
        daily = server.get(f"/v1/daily/2026-12-24?ruleset={other}").json()
        for path, first in before.items():
            assert first.headers["Cache-Control"] == "no-cache"
            assert server.get(path, headers={"If-None-Match": first.headers["ETag"]}).status_code == 304

    (house / "crag.toml").write_text('extends = "yacht"\ncategories.yacht.points = 60')
    with Server(own_data_dir, rulesets_dir=house) as server:
        after = [server.get(path, headers={"If-None-Match": before[path].headers["ETag"]}) for path in PATHS]
        (old,), (new,) = (
            {each.json()["revision"] for each in answers} for answers in (before.values(), after)
        )
        assert old != new
        assert server.post("/v1/advice", ADVICE | {"ruleset": other}).json() == advice
        problem = server.post("/v1/advice", ADVICE | {"ruleset": own}).json()
        assert (problem["code"], "have changed" in problem["detail"]) == ("unknown-ruleset", True)

    printed = run_yatzy(
        "daily", "--ruleset", other, "--from=2026-12-24", "--to=2026-12-24", data_dir=own_data_dir
    )
    assert json.loads(printed.stdout) == daily
