"""Whatever happens to a table's file, before a start or after it, no wrong value is served."""

import os
import shutil

import numpy as np
import pytest

from tests.operation.processes import ADVICE, events, flip_a_bit, logged, metric, run, table_of, workers
from tests.server import Server
from yatzy.errors import Refusal
from yatzy.loading import store, table_file
from yatzy.play.computer import Computer
from yatzy.play.declarations import declare_positions
from yatzy.play.engine import Engine
from yatzy.play.explanation import follow_keeps
from yatzy.play.games import play_turns
from yatzy.play.rating import rate_positions

# Few dice and one roll make its 20 categories quick to solve.
LARGE = "\n".join(
    [
        "dice = 4\nrolls = 1\nupper_bonus = { threshold = 36, points = 50 }\n[categories]",
        *(f"upper{face}.face = {face}" for face in range(1, 7)),
        *(f"four{n}.groups = [4]" for n in range(14)),
    ]
)


def overwrite(path):
    with path.open("r+b") as file:
        file.write(bytes(path.stat().st_size))


def backdate(path):
    """As restoring a damaged backup does."""
    before = path.stat()
    flip_a_bit(path)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


HARMS = {"cut": lambda path: os.truncate(path, 100), "overwritten": overwrite, "backdated": backdate}


@pytest.fixture(scope="module")
def built(data_dir, tmp_path_factory):
    """House rules, and a data directory with their large tables."""
    root = tmp_path_factory.mktemp("large")
    (house := root / "rules").mkdir()
    for name in "sound", *HARMS:
        (house / f"{name}.toml").write_text(LARGE)
    settings = {"data_dir": shutil.copytree(data_dir, root / "data"), "rulesets_dir": house}
    assert run("tables", "build", "sound", *HARMS, **settings).returncode == 0
    return root


@pytest.fixture
def settings(built, tmp_path):
    root = shutil.copytree(built, tmp_path / "copy")
    yield {"data_dir": root / "data", "rulesets_dir": root / "rules"}
    shutil.rmtree(root)


def advise(server, ruleset):
    return server.post("/v1/advice", {"ruleset": ruleset, "dice": [1, 2, 3, 4], "rolls_left": 0}).json()


def test_large_tables_are_checked_before_the_server_is_ready(settings):
    paths = {name: table_of(settings["data_dir"], name) for name in HARMS}
    for name, harm in HARMS.items():
        harm(paths[name])
    with Server(**settings) as server:
        assert advise(server, "sound")["best"]["expected_score"] > 0
        assert metric(server, "yatzy_table_ready", ruleset="sound") == 1
        for name, path in paths.items():
            assert advise(server, name)["code"] == "strategy-unavailable"
            assert f"{path} is damaged and is not used. Run `yatzy tables build {name}`." in events(server)
            assert metric(server, "yatzy_table_ready", ruleset=name) == 0


def test_a_small_table_outlasts_its_file_and_a_large_one_is_given_up(settings):
    def table(name):
        return table_of(settings["data_dir"], name)

    with Server(**settings) as server:
        (worker,) = workers(server)
        assert [each.perms for each in worker.memory_maps(False) if each.path == str(table("sound"))] == [
            "r--s"
        ]
        for (name, harm), small in zip(HARMS.items(), ("yatzy", "yahtzee", "yacht"), strict=True):
            before = server.post("/v1/advice", ADVICE | {"ruleset": small}).json()
            assert "best" in advise(server, name)
            harm(table(small))
            harm(table(name))
            assert server.post("/v1/advice", ADVICE | {"ruleset": small}).json() == before
            assert advise(server, name)["code"] == "strategy-unavailable"
            assert server.get(f"/v1/rulesets/{name}").json()["expected_score"] is None
            assert metric(server, "yatzy_table_ready", ruleset=name) == 0
            remedy = f"Run `yatzy tables build {name}` and restart."
            logged(server, event=f"{table(name)} was changed while in use, and is no longer served. {remedy}")
        assert workers(server) == {worker}

        sound = advise(server, "sound")
        table("sound").chmod(0o444)
        table("sound").unlink()
        worker.kill()
        server.session.close()
        assert advise(server, "sound") == sound
        assert advise(server, "cut")["code"] == "strategy-unavailable"


def test_a_build_leaves_alone_the_tables_that_a_server_has_mapped(settings):
    old = table_of(settings["data_dir"], "sound")
    inode = old.stat().st_ino
    with Server(**settings) as server:
        assert run("tables", "build", "sound", "--force", **settings).returncode == 0
        (settings["rulesets_dir"] / "sound.toml").write_text(LARGE.replace("points = 50", "points = 60"))
        assert run("tables", "build", "sound", **settings).returncode == 0
        assert old.stat().st_ino == inode
        assert "best" in advise(server, "sound")
    (settings["rulesets_dir"] / "sound.toml").rename(new := settings["data_dir"] / "new.toml")
    (settings["rulesets_dir"] / "sound.toml").write_text(LARGE)
    assert run("tables", "list", **settings).returncode == 0  # the old rules leave the new table alone
    new.replace(settings["rulesets_dir"] / "sound.toml")
    assert "already built" in run("tables", "build", "sound", **settings).stdout
    assert table_of(settings["data_dir"], "sound") != old


@pytest.mark.parametrize(
    ("kernel", "work"),
    [
        (rate_positions, lambda engine: engine.advise([1] * 5, 1, declared="ones", strategy="classic")),
        (follow_keeps, lambda engine: engine.advise([1] * 5, 1, declared="ones", explain=True)),
        (declare_positions, lambda engine: engine.declaration(dice=[1] * 5)),
        (play_turns, lambda engine: engine.computer_turn()),
    ],
)
def test_work_during_which_the_file_changes_is_refused(loader, own_data_dir, monkeypatch, kernel, work):
    monkeypatch.setattr(table_file, "COPIED_BYTES", 0)
    compiled, run_kernel = loader.rulesets["yatzy-sabotage"], kernel.run
    file = store.Store(own_data_dir / "tables").find(loader.means["yatzy-sabotage"])

    def interrupted(record, workspace, table, *arguments):
        if np.shares_memory(table.values, file.table.values):
            flip_a_bit(file.path)
        return run_kernel(record, workspace, table, *arguments)

    monkeypatch.setattr(kernel, "run", interrupted)
    with pytest.raises(Refusal, match="needs the table"):
        work(Engine(Computer(compiled, file.kept)))
