import gc
import subprocess
import sys
import weakref

import pytest

import yatzy
from tests.server import environment
from tests.solver.values import FIVE_DICE

IMPORTING = """
import os, sys, threading
import yatzy
assert "numba" not in sys.modules
from yatzy import *
assert threading.active_count() == 1 and not os.listdir(os.environ["YATZY_DATA_DIR"])
import numba
cache = numba.config.CACHE_DIR
print(load("yacht").expected_score())
assert threading.active_count() == 1 and numba.config.CACHE_DIR == cache
assert not {"flask", "gevent", "gunicorn", "werkzeug"} & sys.modules.keys()
"""


def test_importing_starts_nothing_and_loading_stores_no_table(tmp_path):
    command = [sys.executable, "-c", IMPORTING]
    result = subprocess.run(command, env=environment(tmp_path), capture_output=True, text=True, timeout=180)
    assert result.stderr == ""
    assert float(result.stdout) == pytest.approx(FIVE_DICE["yacht"], abs=0.001)
    assert list(tmp_path.iterdir()) == []


def test_a_stored_table_is_used(monkeypatch):
    monkeypatch.setattr("yatzy.solver.build.solve", None)
    assert yatzy.load().expected_score() == 248.44


def test_a_rule_set_too_large_to_solve_now_has_the_strategies_that_need_no_table():
    engine = yatzy.load("maxi-yatzy")
    assert (engine.strategies, engine.expected_score()) == (("classic", "greedy"), None)


def test_a_file_may_extend_a_house_rule_or_a_file_beside_it(tmp_path, monkeypatch):
    (tmp_path / "house").mkdir()
    (tmp_path / "house/base.toml").write_text('extends = "yacht"\nrolls = 1')  # the club's, and nobody else's
    (tmp_path / "house/club.toml").write_text('extends = "base"')
    (tmp_path / "Base.toml").write_text('extends = "club"\nrolls = 2')
    (tmp_path / "Ours.TOML").write_text('extends = "base"\r\nrolls = 3\r\n', encoding="utf-8-sig")
    (tmp_path / "pyproject.toml").write_text("[project]")
    monkeypatch.setenv("YATZY_RULESETS_DIR", str(tmp_path / "house"))
    monkeypatch.chdir(tmp_path)
    values = [yatzy.load(name).expected_score() for name in ("club", "Base.toml", tmp_path / "Ours.TOML")]
    assert values[0] < values[1] < values[2] == yatzy.load("yacht").expected_score()


@pytest.mark.parametrize(
    ("given", "text", "code", "cause"),
    [
        ("yatsy", None, "unknown-ruleset", "Did you mean 'yatzy'"),
        ("absent.toml", None, "unknown-ruleset", "no rule file 'absent.toml'"),
        (".", None, "unknown-ruleset", "no rule file"),
        (5, None, "invalid-request", "id, the path"),
        ("ours.toml", 'extends = "yatzy"\nrols = 4', "invalid-request", "ours.toml: rols: .*'rolls'"),
        ("ours.toml", "dice = ", "invalid-request", "not valid TOML"),
        ("ours.txt", 'extends = "yatzy"', "invalid-request", "name the file ID.toml"),
        ("yatzy_1AAAAAAAA", None, "unknown-ruleset", "cut short or mistyped"),
        ({"extends": "yatzy", "rols": 4}, None, "invalid-request", "rols: .*'rolls'"),
    ],
)
def test_what_cannot_be_loaded_is_refused_with_the_cause(tmp_path, monkeypatch, given, text, code, cause):
    monkeypatch.chdir(tmp_path)
    if text:
        (tmp_path / given).write_text(text)
    with pytest.raises(yatzy.Refusal, match=cause) as raised:
        yatzy.load(given)
    assert raised.value.code == code


def test_a_dict_gives_a_custom_rule_set_whose_id_loads_too():
    engine = yatzy.load({"extends": "yatzy", "order": "bottom-up"})
    again = yatzy.load(engine.ruleset)
    assert again.expected_score(engine.scorecard()) == pytest.approx(122.558527, abs=0.001)
    assert again.revision == engine.revision != yatzy.load("yatzy-forced").revision


def test_what_may_be_a_slip_is_a_warning(tmp_path):
    (tmp_path / "ours.toml").write_text('extends = "yacht"\ncategories.extra.points = "all"')
    with pytest.warns(UserWarning, match="Added as a new category"):
        yatzy.load(tmp_path / "ours.toml")


def test_dropping_an_engine_frees_all_that_was_derived_from_its_rules(tmp_path):
    (tmp_path / "ours.toml").write_text('extends = "yacht"\ndeclared_by = "opponent"')
    engine = yatzy.load(tmp_path / "ours.toml")
    for strategy in engine.strategies:
        engine.advise([1, 2, 3, 4, 4], 2, declared="fours", strategy=strategy, explain=True)
        engine.review([engine.computer_turn(strategy=strategy)])
        engine.simulate(10, [yatzy.Player(strategy)])
    computer = engine.computer
    parts = (
        engine.rules,
        computer.compiled.record,
        computer.table.values.base,
        computer.strategy("classic").table.start.base,
    )
    watched = [*map(weakref.ref, parts)]
    del engine, computer, parts
    gc.collect()
    assert [each() for each in watched] == [None] * 4
