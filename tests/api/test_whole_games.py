"""Against the real server, whose two workers share nothing but their tables."""

import pytest

from tests.api.contract import Api
from tests.api.games import advised_game, computer_game
from tests.server import Server
from tests.solver.odd import ODD
from tests.solver.values import SMALL

POCKET = """
name = "Lommespil på tre"
dice = 3
saving = true
upper_bonus = { threshold = 22, points = 10 }

[categories]
fives = { face = 5 }
sixes = { face = 6 }
triple = { groups = [3], points = 25 }
chance = { points = "all" }
"""


def play_both_ways(api, ruleset, strategy):
    seed = f"{ruleset}:{strategy}"
    turns, end = advised_game(api, ruleset, seed, strategy)
    computers_turns, computers_end = computer_game(api, ruleset, seed, strategy)
    assert turns == computers_turns
    assert end.items() <= computers_end.items()
    review = api.post("/v1/reviews", ruleset=ruleset, turns=turns, seed=seed)
    assert (review["complete"], review["totals"]) == (True, end["totals"])


@pytest.mark.parametrize(
    ("ruleset", "strategy"),
    [
        *[(name, "optimal") for name in SMALL],
        ("yatzy", "classic"),
        ("yatzy", "casual"),
        ("yatzy", "greedy"),
        ("generala", "casual"),
    ],
)
def test_following_advice_plays_the_computers_game(server, ruleset, strategy):
    play_both_ways(Api(server), ruleset, strategy)


def test_house_rules_work_through_every_endpoint(own_data_dir, tmp_path):
    odd = {name: ODD[name][0] for name in ("served-joker", "listed-sabotage")}
    for name, text in (odd | {"pocket": POCKET}).items():
        (tmp_path / f"{name}.toml").write_text(text, encoding="utf-8")
    with Server(own_data_dir, rulesets_dir=tmp_path) as server:
        api = Api(server)
        for name in odd:
            play_both_ways(api, name, "optimal")
        rules = api.get("/v1/rulesets/pocket")
        assert rules["name"] == "Lommespil på tre"
        assert len(api.get("/v1/rulesets/pocket/points")["rolls"]) == 56
        (player,) = api.post("/v1/simulations", ruleset="pocket", seed="example")["players"]
        assert player["mean"] == pytest.approx(rules["expected_score"], abs=4 * player["standard_error"])
        day = api.get("/v1/daily/today", ruleset="pocket")
        for strategy in "optimal", "classic", "casual", "greedy":
            play_both_ways(api, "pocket", strategy)
            turns, _ = advised_game(api, "pocket", day["seed"], strategy)
            verified = api.post(f"/v1/daily/{day['date']}/verify", ruleset="pocket", turns=turns)
            assert verified["totals"]["total"] == day["par"][strategy]
