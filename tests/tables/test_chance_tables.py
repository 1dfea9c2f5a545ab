"""Chance tables on disk. Those of `yacht` and the ordered games are small enough to build in a moment."""

import json
import re

import pytest

from tests.operation.processes import (
    ADVICE,
    UNPRIVILEGED,
    events,
    flip_a_bit,
    json_lines,
    logged,
    metric,
    read_only,
    refusal,
    run,
    yatzy,
)
from tests.server import Server, free_port

GOAL = ADVICE | {"ruleset": "yacht", "target": 170}


def with_tables(server):
    return {rules["id"] for rules in server.get("/v1/rulesets").json()["rulesets"] if rules["chance_table"]}


def file_of(data_dir, ruleset):
    (path,) = (data_dir / "tables").glob(f"{ruleset}.*.chances")
    return path


def test_start_up_builds_those_that_are_listed_and_serves_all_that_are_there(own_data_dir):
    (report,) = json_lines(
        run("tables", "build", "yacht", "--chances", "--json", data_dir=own_data_dir).stdout
    )
    path = file_of(own_data_dir, "yacht")
    assert (report["bytes"], report["solve_seconds"] > 0) == (path.stat().st_size, True)
    sound = path.read_bytes()
    with Server(own_data_dir, chance_tables="yatzy-forced, yatzy-half-forced") as server:
        assert with_tables(server) == {"yacht", "yatzy-forced", "yatzy-half-forced"}
        assert len([event for event in events(server) if event.startswith("Built the chance table")]) == 2
        assert server.post("/v1/advice", GOAL).json()["exact"]

    flip_a_bit(path)
    listing = run("tables", "list", "--chances", data_dir=own_data_dir, chance_tables="kniffel").stdout
    states = dict(re.split(r"\s\s+", line)[:2] for line in listing.splitlines())
    expected = {"yacht": "damaged", "yatzy-forced": "ready", "kniffel": "missing", "yahtzee": "on request"}
    assert states.items() >= (expected | {"maxi-yatzy": "too large"}).items()
    assert run("tables", "build", "--chances", data_dir=own_data_dir, chance_tables="yacht").returncode == 0
    assert path.read_bytes() == sound


def test_one_that_cannot_be_built_or_is_damaged_does_not_stop_the_server(own_data_dir):
    damaged = (
        own_data_dir / "tables" / next((own_data_dir / "tables").glob("yacht.*")).with_suffix(".chances").name
    )
    damaged.write_bytes(b"\xff" * 99)
    with (
        read_only(own_data_dir / "tables"),
        Server(own_data_dir, yatzy("serve", after=UNPRIVILEGED), chance_tables=None) as server,
    ):
        assert with_tables(server) == set()
        assert server.post("/v1/advice", GOAL).json()["exact"] is False
        assert "cannot be written" in next(
            event for event in events(server) if "only in its last turns" in event
        )
        assert f"{damaged} is damaged and is not used. Run `yatzy tables build yacht --chances`." in events(
            server
        )


def test_one_that_changes_while_it_is_mapped_is_given_up(own_data_dir):
    mapped = "import yatzy.loading.table_file as files; files.COPIED_BYTES = 0"
    with Server(own_data_dir, yatzy("serve", after=mapped), chance_tables="yacht") as server:
        assert server.post("/v1/advice", GOAL).json()["exact"]
        file_of(own_data_dir, "yacht").write_bytes(b"")
        assert server.post("/v1/advice", GOAL).json()["exact"] is False
        assert metric(server, "yatzy_chance_table_ready") == 0
        assert "yatzy tables build yacht --chances" in logged(server, level="error")[0]["event"]


@pytest.mark.parametrize(
    ("command", "listed", "cause"),
    [
        (
            "tables build maxi-yatzy-no-saving --chances",
            None,
            "would take up to 22.7 GB, and the limit is 4 GB",
        ),
        ("serve", "maxi-yatzy-no-saving", "would take up to 22.7 GB"),
        (
            "serve",
            "yatzy,yahtze",
            "YATZY_CHANCE_TABLES is not valid: Unknown rule set 'yahtze'. Did you mean",
        ),
    ],
)
def test_refusals(data_dir, command, listed, cause):
    assert cause in refusal(run(*command.split(), data_dir=data_dir, chance_tables=listed, port=free_port()))


def test_the_command_simulates_goals_as_the_service_does(server, data_dir):
    command = "simulate --strategy optimal --goal win --strategy classic --goal target"
    command += " --target 250 --games 50 --seed s"
    players = [{"goal": "win"}, {"strategy": "classic", "goal": "target"}]
    served = server.post("/v1/simulations", {"games": 50, "seed": "s", "target": 250, "players": players})
    assert json.loads(run(*command.split(), "--json", data_dir=data_dir).stdout) == served.json()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--goal win", "needs a second --strategy"),
        ("--goal winn", "Did you mean 'win'?"),
        ("--goal target", "needs --target"),
        ("--goal mean --goal win", "once for each --strategy"),
    ],
)
def test_a_goal_that_makes_no_sense_is_bad_usage(data_dir, options, cause):
    result = run("simulate", *options.split(), data_dir=data_dir)
    assert (result.returncode, cause in result.stderr) == (2, True)
