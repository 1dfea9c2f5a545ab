"""Generala's served hands and poker dice's duel, where more than one player matters."""

from collections import Counter
from itertools import product

import pytest

DUEL = 0.462579  # the first of two perfect players of poker dice, with a tie as a half
FIVE_ALIKE = 6 / 6**5


def test_the_first_player_of_poker_dice_is_at_a_disadvantage(api):
    before = api.post("/v1/scorecard", ruleset="poker-dice", opponents=[{}])
    rolls = Counter(tuple(sorted(dice)) for dice in product(range(1, 7), repeat=5))
    positions = [{"dice": dice, "rolls_left": 2, "opponents": [{}]} for dice in rolls]
    results = api.post("/v1/advice/batch", ruleset="poker-dice", positions=positions)["results"]
    after = sum(ways * advice["chance"] for ways, advice in zip(rolls.values(), results, strict=True)) / 6**5
    assert (before["chance"], after) == pytest.approx((DUEL, DUEL), abs=1e-5)


def test_the_second_knows_what_to_beat_and_the_chances_add_up(api):
    first = {"ruleset": "poker-dice", "scores": {"hand": 180}}
    second = api.post("/v1/scorecard", opponents=[first])
    assert second["exact"]
    assert second["chance"] + api.post("/v1/scorecard", scorecard=first, opponents=[{}])[
        "chance"
    ] == pytest.approx(1)


def test_a_served_generala_wins_a_simulated_match_at_once(api):
    def match(**first):
        hopeless = {"scores": dict.fromkeys(ids[1:], 0)}
        ahead = {"scores": dict.fromkeys(ids, 0) | {"generala": 50}}
        players = [{"scorecard": hopeless, **first}, {"scorecard": ahead}]
        result = api.post("/v1/simulations", ruleset="generala", players=players, games=50_000, seed="a")
        assert result["tie_rate"] == 0
        return result["players"][0]["win_rate"]

    ids = [category["id"] for category in api.get("/v1/rulesets/generala")["categories"]]
    assert match() == pytest.approx(FIVE_ALIKE, abs=4 * (FIVE_ALIKE / 50_000) ** 0.5)
    assert match(dice=[2] * 5, rolls_left=2) == 1
    assert match(dice=[2] * 5, rolls_left=1) == match(dice=[2, 2, 2, 2, 1], rolls_left=2) == 0


def test_the_first_to_be_served_it_wins(api):
    players = [{"dice": [face] * 5, "rolls_left": 2} for face in (1, 6)]
    result = api.post("/v1/simulations", ruleset="generala", players=players, games=100)
    assert [player["win_rate"] for player in result["players"]] == [1, 0]
