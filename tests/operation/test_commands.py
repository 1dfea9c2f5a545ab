"""The command line, with good and bad input."""

import json
import re
import signal
import socket

import pytest
from click.testing import CliRunner

from tests.operation.processes import finish, json_lines, read_until, refusal, run, started
from tests.server import TOKEN
from yatzy import __version__
from yatzy.cli import commands

DAYS = "daily", "--from", "2028-02-28", "--to", "2028-03-01"


def test_version_and_help():
    assert CliRunner().invoke(commands.yatzy, ["--version"]).output == f"yatzy, version {__version__}\n"
    text = CliRunner().invoke(commands.yatzy, ["-h"]).output
    assert re.findall(r"^  (\w+)  ", text, re.MULTILINE) == [
        "daily",
        "openapi",
        "serve",
        "simulate",
        "tables",
    ]


@pytest.mark.parametrize(
    ("arguments", "culprit"),
    [
        ("roll", "roll"),
        ("serve --prot 1", "--port"),
        ("tables build yatzy --all", "--all"),
        ("simulate --games 0", "--games"),
        ("simulate --games 1.5", "--games"),
        ("simulate --target -1", "--target"),
        ("simulate --seed a/b", "--seed"),
        ("simulate --seed ''", "--seed"),
        ("simulate --strategy optimum", "Did you mean 'optimal'"),
        ("simulate" + " --strategy greedy" * 5, "--strategy"),
        ("daily --from 2027-01-01", "--to"),
        ("daily --from 2027-02-30 --to 2027-03-01", "--from"),
        ("daily --from 2027-01-02 --to 2027-01-01", "--to"),
        ("daily --from 2027-01-01 --to 2027-01-01 --series a:b", "--series"),
    ],
)
def test_bad_usage_names_the_culprit(arguments, culprit):
    result = CliRunner().invoke(commands.yatzy, arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert culprit in result.stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (("tables", "build", "yatzi"), "Did you mean 'yatzy'?"),
        ((*DAYS, "--ruleset", "knifel"), "Did you mean 'kniffel'?"),
        (("simulate", "--ruleset", "maxi-yatzy"), "`yatzy tables build maxi-yatzy`"),
    ],
)
def test_an_unusable_rule_set_is_refused_with_advice(data_dir, arguments, advice):
    assert advice in refusal(run(*arguments, data_dir=data_dir))


def test_a_port_in_use_is_refused_before_any_work(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = refusal(run("serve", "--port", port, data_dir=tmp_path))
    assert f"port {port}" in line
    assert "already in use" in line
    assert not list(tmp_path.iterdir())


def test_simulate_equals_the_endpoint(data_dir, server):
    options = "--ruleset kniffel --strategy classic --strategy optimal --games 3000 --seed a --target 250"
    result = run("simulate", *options.split(), "--json", data_dir=data_dir, threads=3)
    body = {"ruleset": "kniffel", "games": 3000, "seed": "a", "target": 250}
    players = [{"strategy": "classic"}, {"strategy": "optimal"}]
    assert json.loads(result.stdout) == server.post("/v1/simulations", body | {"players": players}).json()


def test_simulate_shows_progress_and_a_histogram(data_dir, server):
    result = run("simulate", "--games", 2000, data_dir=data_dir)
    assert "100%" in result.stderr
    seed = re.match(r"2,000 games of yatzy, seed (\S+)", result.stdout)[1]
    (player,) = server.post("/v1/simulations", {"games": 2000, "seed": seed}).json()["players"]
    assert f"optimal: mean {player['mean']:.2f}" in result.stdout
    rows = re.findall(r"^ *(\d+)-(\d+) +([\d.]+%) ?(#*)$", result.stdout, re.MULTILINE)
    for low, high, share, _ in rows:
        games = sum(row["games"] for row in player["histogram"] if int(low) <= row["score"] <= int(high))
        assert share == f"{games / 2000:.1%}"
    assert max(len(bar) for *_, bar in rows) == 50


def test_daily_equals_the_endpoint(data_dir, server):
    result = run(*DAYS, "--ruleset", "yacht", "--series", "private-cup", data_dir=data_dir)
    query = {"params": {"ruleset": "yacht", "series": "private-cup"}}
    assert json_lines(result.stdout) == [
        server.get(f"/v1/daily/2028-{day}", headers={"Authorization": f"Bearer {TOKEN}"}, **query).json()
        for day in ("02-28", "02-29", "03-01")
    ]
    assert result.stderr == ""


def test_openapi_equals_the_endpoint_and_needs_no_data(tmp_path, server):
    assert run("openapi", data_dir=tmp_path).stdout.encode() == server.get("/openapi.json").content
    assert not list(tmp_path.iterdir())


def test_ctrl_c_ends_a_simulation_quietly(data_dir):
    with started("simulate", "--games", 10**12, data_dir=data_dir) as process:
        read_until(process.stderr, "games/s")
        read_until(process.stderr, "games/s")  # the second showing: work is under way
        process.send_signal(signal.SIGINT)
        result = finish(process)
    assert (result.returncode, result.stdout) == (130, "")
    assert "Traceback" not in result.stderr


def test_a_closed_pipe_ends_a_command_quietly(data_dir):
    with started(
        "daily", "--from", "0001-01-01", "--to", "9999-12-31", data_dir=data_dir, PYTHONUNBUFFERED=None
    ) as process:
        assert json.loads(process.stdout.readline())["date"] == "0001-01-01"
        process.stdout.close()
        assert process.wait(60) == 1
        assert process.stderr.read() == ""
