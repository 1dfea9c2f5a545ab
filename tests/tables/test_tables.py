"""Tables on disk, as start-up and `yatzy tables` find, mend and refuse them."""

import re
import shutil
import signal

import pytest

from tests.operation.processes import (
    ADVICE,
    UNPRIVILEGED,
    before_publishing,
    events,
    finish,
    flip_a_bit,
    json_lines,
    limit,
    read_only,
    read_until,
    refusal,
    run,
    started,
    table_of,
    yatzy,
)
from tests.server import Server, free_port

FULL_DISK = limit("FSIZE", 500_000)  # writes then fail part of the way, with EFBIG in place of ENOSPC


def value(server, ruleset):
    return server.get(f"/v1/rulesets/{ruleset}").json()["expected_score"]


def built(server):
    return {match[1] for event in events(server) if (match := re.match(r"Built the table of (\S+)", event))}


def files(data_dir):
    return {path.name: path.read_bytes() for path in (data_dir / "tables").iterdir()}


def states(listing):
    return dict(re.split(r"\s\s+", line)[:2] for line in listing.stdout.splitlines()[1:])


def test_first_start_builds_the_small_tables_and_no_request_builds_more(tmp_path, data_dir, engines):
    with Server(tmp_path, workers=2) as server:
        assert built(server) == {name for name in engines if not name.startswith("maxi")}
        assert value(server, "yatzy") == 248.44
        position = {"ruleset": "maxi-yatzy-no-saving", "dice": [1, 2, 3, 4, 5, 5], "rolls_left": 2}
        problem = server.post("/v1/advice", position).json()
        assert problem["code"] == "strategy-unavailable"
        assert "yatzy tables build maxi-yatzy-no-saving" in problem["detail"]
        assert server.post("/v1/advice", position | {"strategy": "classic"}).ok
    assert files(tmp_path) == files(data_dir)


def test_unsound_tables_are_listed_and_rebuilt(own_data_dir, data_dir):
    def table(ruleset):
        return table_of(own_data_dir, ruleset)

    flip_a_bit(table("yatzy"))
    table("kniffel").write_bytes(table("kniffel").read_bytes()[:-1])
    table("yatzy-forced").write_bytes(b"")
    table("yatzy-forced-42").write_bytes(table("yatzy-forced-42").read_bytes() + b"\0")
    shutil.copy(table("yahtzee-free-joker"), table("yahtzee"))  # sound, and as long, but for other rules
    table("yacht").rename(table("yacht").with_name("yacht.0123456789abcdef.table"))
    table("yatzy-half-forced").unlink()
    faults = dict.fromkeys(["yatzy", "kniffel", "yatzy-forced", "yatzy-forced-42", "yahtzee"], "damaged")
    faults |= {"yacht": "stale", "yatzy-half-forced": "missing"}

    listed = states(run("tables", "list", data_dir=own_data_dir))
    assert {name: state for name, state in listed.items() if state not in ("ready", "on request")} == faults
    assert listed["maxi-yatzy"] == "on request"
    with Server(own_data_dir) as server:
        assert built(server) == faults.keys()
        assert f"{table('yatzy')} is damaged and is not used. Building it again." in events(server)
        assert value(server, "yahtzee") == 254.5877
    assert files(own_data_dir) == files(data_dir)


def test_editing_a_house_rule_rebuilds_its_table(own_data_dir, house):
    rule = house / "mine.toml"
    rule.write_text('extends = "yacht"')
    assert "166.9551" in run("tables", "build", "mine", data_dir=own_data_dir, rulesets_dir=house).stdout
    old = table_of(own_data_dir, "mine")
    rule.write_text('extends = "yacht"\ncategories.yacht.points = 500')
    with Server(own_data_dir, rulesets_dir=house) as server:
        assert built(server) == {"mine"}
        assert value(server, "mine") > 200
    assert table_of(own_data_dir, "mine") != old


@pytest.mark.parametrize(("harm", "fault"), [(flip_a_bit, "damaged"), (lambda t: t.unlink(), "missing")])
def test_a_read_only_directory_stops_start_up_and_names_the_file(own_data_dir, harm, fault):
    harm(table := table_of(own_data_dir, "yatzy"))
    with read_only(table.parent):
        result = run("serve", data_dir=own_data_dir, after=UNPRIVILEGED, port=free_port())
    assert f"{table} is {fault}" in refusal(result)


def test_prebuilt_tables_are_used_beside_house_rules(own_data_dir, tmp_path, house):
    (house / "mine.toml").write_text('extends = "yacht"')
    flip_a_bit(table_of(own_data_dir, "yacht"))
    volume, serve = tmp_path / "volume", yatzy("serve", after=UNPRIVILEGED)
    with (
        read_only(own_data_dir, own_data_dir / "tables"),
        Server(volume, serve, prebuilt_dir=own_data_dir, rulesets_dir=house) as server,
    ):
        assert built(server) == {"mine", "yacht"} == {name.partition(".")[0] for name in files(volume)}
        assert [value(server, name) for name in ("yatzy", "yacht", "mine")] == [248.44, 166.9551, 166.9551]


def test_build_shows_progress_skips_sound_tables_and_can_be_forced(tmp_path):
    first = run("tables", "build", "yatzy", "--json", data_dir=tmp_path)
    (line,) = json_lines(first.stdout)
    assert line.pop("solve_seconds") > 0
    table = table_of(tmp_path, "yatzy")
    assert line == {"ruleset": "yatzy", "expected_score": 248.44, "bytes": table.stat().st_size}
    assert re.search(r"yatzy: 100%.* remaining", first.stderr)
    inode = table.stat().st_ino
    again = run("tables", "build", "yatzy", "yacht", data_dir=tmp_path).stdout.splitlines()
    assert ["already built" in line for line in again] == [True, False]
    assert table.stat().st_ino == inode
    assert "solved in" in run("tables", "build", "yatzy", "--force", data_dir=tmp_path).stdout
    assert table.stat().st_ino != inode


def test_a_second_builder_leaves_the_first_ones_work_alone(tmp_path, data_dir):
    pause = before_publishing("print('written', flush=True); signal.sigwait([signal.SIGUSR1])")
    pause += "signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])"
    with started("tables", "build", "yatzy", data_dir=tmp_path, after=pause) as first:
        read_until(first.stdout, "written")
        assert run("tables", "build", "yatzy", data_dir=tmp_path).returncode == 0
        assert len(files(tmp_path)) == 2
        first.send_signal(signal.SIGUSR1)
        assert finish(first).returncode == 0
    table = table_of(data_dir, "yatzy")
    assert files(tmp_path) == {table.name: table.read_bytes()}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_build_that_is_stopped_while_solving_leaves_nothing(tmp_path, stop):
    with started("tables", "build", "maxi-yatzy-no-saving", data_dir=tmp_path) as process:
        read_until(process.stderr, "remaining")
        read_until(process.stderr, "remaining")  # the second showing: work is under way
        process.send_signal(stop)
        result = finish(process)
    assert result.returncode == (-stop if stop == signal.SIGKILL else 128 + stop)
    assert "Traceback" not in result.stderr
    assert "100%" not in result.stderr
    assert files(tmp_path) == {}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_build_that_is_stopped_while_writing_keeps_the_old_table(own_data_dir, data_dir, stop):
    interrupt = before_publishing(f"signal.raise_signal({stop})")
    result = run("tables", "build", "yacht", "--force", data_dir=own_data_dir, after=interrupt)
    assert result.returncode == 128 + stop
    assert files(own_data_dir) == files(data_dir)


def test_a_kill_while_writing_leaves_a_service_that_starts_and_clears_up(own_data_dir, data_dir):
    table_of(own_data_dir, "yacht").unlink()
    kill = before_publishing("signal.raise_signal(signal.SIGKILL)")
    assert run("serve", data_dir=own_data_dir, after=kill, port=free_port()).returncode == -signal.SIGKILL
    (left,) = (own_data_dir / "tables").glob("yacht.*")
    assert left.suffix == ".partial"
    with Server(own_data_dir) as server:
        assert value(server, "yacht") == 166.9551
    assert files(own_data_dir) == files(data_dir)


def test_a_full_disk_fails_the_command_and_leaves_a_service_that_starts(own_data_dir, server):
    (table := table_of(own_data_dir, "yatzy")).unlink()
    before = files(own_data_dir)
    result = run("tables", "build", data_dir=own_data_dir, after=FULL_DISK)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith(f"yatzy: {table} cannot be written")
    assert files(own_data_dir) == before
    with Server(own_data_dir, yatzy("serve", after=FULL_DISK)) as cramped:
        assert "kept in memory" in cramped.log
        assert cramped.post("/v1/advice", ADVICE).json() == server.post("/v1/advice", ADVICE).json()
    assert files(own_data_dir) == before


@pytest.mark.parametrize(
    ("scene", "resource"),
    [
        (
            "import shutil; u = shutil.disk_usage('.'); shutil.disk_usage = lambda _: u._replace(free=1)",
            "disk",
        ),
        (
            "import psutil, yatzy.loading.loader; "
            + limit("AS", "psutil.Process().memory_info().vms + 10**8"),
            "memory",
        ),
    ],
    ids=["disk", "memory"],
)
def test_a_build_that_cannot_fit_is_refused_before_it_starts(tmp_path, scene, resource):
    line = refusal(run("tables", "build", "maxi-yatzy-no-saving", data_dir=tmp_path, after=scene))
    assert re.search(rf"maxi-yatzy-no-saving needs \d+ MB of free {resource}.*, and there is \d+ MB", line)
    assert files(tmp_path) == {}
