"""A rule set whose table is absent."""

import pytest

from tests.api.games import advised_game, computer_game

MAXI = {"ruleset": "maxi-yatzy"}
POSITION = {"dice": [1, 3, 3, 4, 6, 6], "rolls_left": 2}


def test_without_a_table_exact_values_are_null(api):
    rules = api.get("/v1/rulesets/maxi-yatzy")
    assert (rules["expected_score"], rules["strategies"]) == (None, ["classic", "greedy"])
    assert api.post("/v1/scorecard", **MAXI)["expected_score"] is None
    advice = api.post("/v1/advice", **MAXI, **POSITION, strategy="classic")
    assert (advice["best"]["expected_score"], advice["best"]["loss"], advice["options"]) == (None, None, [])
    assert api.post("/v1/advice/batch", **MAXI, positions=[POSITION], strategy="classic")["results"] == [
        advice
    ]


@pytest.mark.parametrize("strategy", ["classic", "greedy"])
def test_without_a_table_games_are_played_simulated_and_verified(api, strategy):
    seed = api.get("/v1/daily/2026-01-15", **MAXI)["seed"]
    turns, end = computer_game(api, "maxi-yatzy", seed, strategy)
    assert advised_game(api, "maxi-yatzy", seed, strategy)[0] == turns
    for path in "/v1/reviews", "/v1/daily/2026-01-15/verify":
        review = api.post(path, **MAXI, turns=turns)
        assert review["totals"] == end["totals"]
        assert [review[key] for key in ("luck", "loss", "gift", "accuracy")] == [None] * 4
    assert api.post("/v1/simulations", **MAXI, games=5, players=[{"strategy": strategy}])["games"] == 5


@pytest.mark.parametrize("strategy", [None, "optimal", "casual"])
def test_nothing_falls_back_silently(api, strategy):
    choice = {"strategy": strategy}
    for path, pointer, fields in [
        ("/v1/advice", "/strategy", POSITION | choice),
        ("/v1/advice", "/explain", POSITION | {"strategy": "classic", "explain": True}),
        ("/v1/advice/batch", "/strategy", {"positions": [POSITION]} | choice),
        ("/v1/computer-turn", "/strategy", choice),
        ("/v1/simulations", "/players/0/strategy", {"players": [choice]}),
    ]:
        detail = api.refuses(path, "strategy-unavailable", pointer, **MAXI, **fields)
        assert "classic, greedy" in detail
        assert "yatzy tables build maxi-yatzy" in detail
